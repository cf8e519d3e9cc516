"""These modules find the lines of a page image, turn them the right way up, and give them regions and an order."""
