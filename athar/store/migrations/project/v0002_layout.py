"""Pages' folios, turns and sources; lines that Athar found; the log of changes to a page's layout."""

from alembic import op

revision = "0002"
down_revision = "0001"

_CHANGES = """
ALTER TABLE pages ADD COLUMN folio TEXT NOT NULL DEFAULT '';
ALTER TABLE pages ADD COLUMN folio_given BOOLEAN NOT NULL DEFAULT 0;
ALTER TABLE pages ADD COLUMN label TEXT NOT NULL DEFAULT '';
ALTER TABLE pages ADD COLUMN turns INTEGER NOT NULL DEFAULT 0;
ALTER TABLE pages ADD COLUMN aside BOOLEAN NOT NULL DEFAULT 0;
ALTER TABLE pages ADD COLUMN searched BOOLEAN NOT NULL DEFAULT 0;
ALTER TABLE pages ADD COLUMN source TEXT NOT NULL DEFAULT '';

ALTER TABLE lines ADD COLUMN oriented BOOLEAN NOT NULL DEFAULT 0;
ALTER TABLE lines ADD COLUMN found BOOLEAN NOT NULL DEFAULT 0;
CREATE INDEX lineage_by_parent ON lineage (parent_id);

CREATE TABLE layout_edits (
    number INTEGER NOT NULL PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    page_id TEXT NOT NULL REFERENCES pages (id),
    kind TEXT NOT NULL,
    reviewer TEXT NOT NULL,
    time TEXT NOT NULL,
    turns INTEGER NOT NULL,
    earlier TEXT NOT NULL,
    later TEXT NOT NULL,
    undoes TEXT REFERENCES layout_edits (id),
    last_decision INTEGER NOT NULL
);
CREATE INDEX layout_edits_by_page ON layout_edits (page_id)
"""


def upgrade() -> None:
    for statement in _CHANGES.split(";"):
        op.execute(statement)
    for event in ("UPDATE", "DELETE"):
        op.execute(
            f"CREATE TRIGGER layout_edits_no_{event.lower()} BEFORE {event} ON layout_edits "
            "BEGIN SELECT RAISE(ABORT, 'evidence and decisions are added, never changed'); END"
        )
