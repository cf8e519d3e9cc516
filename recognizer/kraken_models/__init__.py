"""These modules convert recognition models that were made with kraken, so that they can be run like Athar's own."""
