"""These modules read the running text of a work from each format that can hold one."""
