"""One module for each file format, to and from domain objects. No database."""
