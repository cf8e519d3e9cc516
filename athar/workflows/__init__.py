"""The Python API. The window and the command line both call these modules and nothing below them."""
