"""This package is the window. It shows what the workflows return, and calls them for every change."""
