"""These modules hold the rules for files on the user's computer that lie outside a project."""
