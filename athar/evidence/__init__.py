"""This package computes suggestions, parallels, search hits, collations and training labels from readings and texts.

It uses no files and no database.
"""
