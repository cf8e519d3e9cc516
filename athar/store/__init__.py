"""This package stores projects and libraries in SQLite. No other package has SQL."""
