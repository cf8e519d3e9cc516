"""These benchmarks measure how the lines of a page are found and put in order."""
