"""These widgets show a line's parallel in the library, and take or note its words."""
