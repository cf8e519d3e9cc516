"""Sources and their text."""

from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.execute("""
        CREATE TABLE sources (
            number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
            digest TEXT NOT NULL UNIQUE,
            title TEXT NOT NULL,
            author TEXT NOT NULL,
            file TEXT NOT NULL,
            origin TEXT NOT NULL,
            work TEXT NOT NULL,
            words INTEGER NOT NULL,
            letters INTEGER NOT NULL,
            segment TEXT NOT NULL,
            start INTEGER NOT NULL
        )""")
    op.execute("""
        CREATE TABLE passages (
            source INTEGER NOT NULL REFERENCES sources (number) ON DELETE CASCADE,
            start INTEGER NOT NULL,
            text TEXT NOT NULL,
            places TEXT NOT NULL,
            PRIMARY KEY (source, start)
        )""")
