"""These modules train, calibrate and evaluate general models from the command line."""
