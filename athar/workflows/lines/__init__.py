"""These modules replace a page's lines, list the words on them, and cut pictures of those words."""
