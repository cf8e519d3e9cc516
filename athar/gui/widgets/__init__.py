"""These widgets and display functions are shared by several parts of the window."""
