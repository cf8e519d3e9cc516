"""These modules choose the stretches of a line that a model can safely learn from."""
