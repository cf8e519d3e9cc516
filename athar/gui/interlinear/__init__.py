"""This package draws lines of the manuscript with each word of their text under its own ink."""
