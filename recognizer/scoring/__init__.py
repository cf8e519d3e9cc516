"""These modules score readings against ground truth."""
