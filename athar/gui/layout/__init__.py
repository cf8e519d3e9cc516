"""These modules make up the editor for a page's lines and regions."""
