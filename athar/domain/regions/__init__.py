"""These modules describe a page's regions: their stored outlines, their lines, and outlines made from lines."""
