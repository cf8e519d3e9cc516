"""The project's SQLite database. The only package with SQL."""
