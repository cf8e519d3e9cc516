"""These modules handle files on the user's computer: outputs, temporary files, preferences and the error log."""
