"""These modules find the passage that a line copies, and test it against the ink."""
