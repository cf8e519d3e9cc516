"""Pure functions from readings and texts to what the scholar is shown."""
