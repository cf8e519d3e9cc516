"""These benchmarks measure the work of reviewing."""
