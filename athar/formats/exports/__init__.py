"""These modules write an edition as TEI, Word, PDF, plain text and JSON Lines."""
