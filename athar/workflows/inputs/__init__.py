"""These modules turn the files and links that a user offers into pages and texts."""
