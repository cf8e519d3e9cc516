"""These widgets show the line under review, with its ink, its text and its evidence."""
