"""These modules turn marked lines into the running text of an edition."""
