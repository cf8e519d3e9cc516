"""The window. Thin: it shows what the workflows give it, and calls them for every change."""
