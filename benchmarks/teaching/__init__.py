"""These benchmarks measure what lessons gain and what they must keep, and fit a self-taught model's confidence."""
