"""These modules replace a page's lines and cut images from them."""
