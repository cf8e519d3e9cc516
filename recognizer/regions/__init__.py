"""These modules tell the body of a page from its margins, and fit the lines that were traced to those regions."""
