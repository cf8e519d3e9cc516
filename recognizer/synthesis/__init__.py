"""Manuscript-like images from fonts and text."""
