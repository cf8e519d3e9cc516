"""Recognition models made with kraken, converted once and then run like Athar's own."""
