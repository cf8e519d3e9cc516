"""These modules turn a line's CTC posteriors into text, and align text with them."""
