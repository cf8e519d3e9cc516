"""These modules read and write PAGE-XML and ALTO."""
