"""These modules find signs that a page's lines were found, typed or ordered wrongly."""
