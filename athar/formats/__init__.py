"""This package reads and writes file formats, with a module for each format. It never touches the database."""
