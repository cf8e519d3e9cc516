"""These modules do everything that Athar can do, with no user interface.

The window, the command line and the short API in `athar.api` all call them. Those three also use the dataclasses of
`athar.domain`, but reach the database, the file formats and `athar.evidence` only through this package.
"""
