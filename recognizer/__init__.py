"""Pixels to readings. Knows nothing of Qt, SQL or projects."""
