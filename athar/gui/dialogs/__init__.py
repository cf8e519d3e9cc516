"""These modules hold the window's dialogs."""
