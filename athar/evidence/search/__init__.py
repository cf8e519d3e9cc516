"""These modules find a query in text and in ink."""
