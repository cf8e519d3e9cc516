"""These modules hold the state of the open project, and the commands for it as a whole."""
