"""Models, icons and the demo's text."""
