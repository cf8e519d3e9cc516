"""Markup, steps of several entries and merges in the log; a second model's readings."""

from alembic import op

revision = "0003"
down_revision = "0002"

_CHANGES = """
ALTER TABLE decisions ADD COLUMN mark TEXT;
ALTER TABLE decisions ADD COLUMN batch TEXT;
ALTER TABLE decisions ADD COLUMN joins TEXT REFERENCES decisions (id);
CREATE INDEX decisions_by_mark ON decisions (json_extract(mark, '$.id')) WHERE mark IS NOT NULL;
CREATE INDEX readings_text ON readings (number, visual);
CREATE INDEX decisions_by_batch ON decisions (batch) WHERE batch IS NOT NULL;

CREATE TABLE second_readings (
    number INTEGER NOT NULL PRIMARY KEY,
    line_id TEXT NOT NULL REFERENCES lines (id),
    model TEXT NOT NULL,
    digest TEXT NOT NULL,
    text TEXT NOT NULL
);
CREATE UNIQUE INDEX second_readings_by_line ON second_readings (line_id, digest)
"""


def upgrade() -> None:
    for statement in _CHANGES.split(";"):
        op.execute(statement)
    for event in ("UPDATE", "DELETE"):
        op.execute(
            f"CREATE TRIGGER second_readings_no_{event.lower()} BEFORE {event} ON second_readings "
            "BEGIN SELECT RAISE(ABORT, 'evidence and decisions are added, never changed'); END"
        )
