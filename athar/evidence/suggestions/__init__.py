"""These modules work out a line's word choices, suggestion and completions."""
