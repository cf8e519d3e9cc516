"""From a page image to its lines, each the right way up, in its region and in reading order."""
