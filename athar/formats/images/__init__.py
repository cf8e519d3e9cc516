"""These modules read page images from image files, PDFs and IIIF manifests, and cut line images."""
