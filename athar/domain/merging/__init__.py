"""These modules merge two copies of a page."""
