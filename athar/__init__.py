"""Athar: from photographs of Arabic manuscripts to editions. The Python API is `athar.workflows`."""

__version__ = "0.3.0"
