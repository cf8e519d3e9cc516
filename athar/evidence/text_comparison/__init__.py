"""These modules compare two long texts, for alignment and for collation."""
