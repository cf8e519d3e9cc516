"""The outlines of each page's regions, and what a change of layout did to them; changes that were made again."""

from alembic import op

revision = "0005"
down_revision = "0004"

_CHANGES = """
CREATE TABLE region_outlines (
    number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    page_id TEXT NOT NULL UNIQUE REFERENCES pages (id),
    outlines TEXT NOT NULL
);
ALTER TABLE layout_edits ADD COLUMN earlier_outlines TEXT NOT NULL DEFAULT '[]';
ALTER TABLE layout_edits ADD COLUMN later_outlines TEXT NOT NULL DEFAULT '[]';
ALTER TABLE layout_edits ADD COLUMN redoes TEXT REFERENCES layout_edits (id)
"""


def upgrade() -> None:
    for statement in _CHANGES.split(";"):
        op.execute(statement)
