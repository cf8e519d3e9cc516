"""These modules run work in the background and show its progress."""
