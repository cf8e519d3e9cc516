"""This package holds the Alembic migrations. Revisions are numbered, and a released one is never edited."""
