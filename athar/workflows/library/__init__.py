"""These modules keep a library of known texts and find parallels in it."""
