"""These modules give lessons in the background, read the lines again afterwards, and show how that is going."""
