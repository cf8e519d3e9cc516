"""Runs by taught models, and the list of their readings that a newer reading may replace."""

from alembic import op

revision = "0004"
down_revision = "0003"

_CHANGES = """
ALTER TABLE runs ADD COLUMN taught BOOLEAN NOT NULL DEFAULT 0;
CREATE TABLE replaceable_readings (number INTEGER NOT NULL PRIMARY KEY REFERENCES readings (number));
DROP TRIGGER readings_no_delete;
DROP TRIGGER runs_no_delete
"""
# A reading is listed only as it is added, so the readings of an upgraded project never are.
_IS_NEW_TAUGHT_REREADING = """EXISTS (
    SELECT 1 FROM readings AS added JOIN runs ON runs.number = added.run
    WHERE added.number = NEW.number AND runs.taught AND added.number = (SELECT max(number) FROM readings)
        AND EXISTS (SELECT 1 FROM readings WHERE line_id = added.line_id AND number < added.number)
)"""
_IS_REPLACED = """(
    EXISTS (SELECT 1 FROM replaceable_readings WHERE number = OLD.number)
    AND EXISTS (SELECT 1 FROM readings WHERE line_id = OLD.line_id AND number > OLD.number)
)"""
_IS_EMPTY_TAUGHT_RUN = "(OLD.taught AND NOT EXISTS (SELECT 1 FROM readings WHERE run = OLD.number))"
# Each of these events is a person's work on the lines named, whose latest readings then stay for ever.
_WORK = (
    ("decisions_keep_reading", "INSERT ON decisions", "NEW.line_id"),
    ("new_drafts_keep_reading", "INSERT ON drafts", "NEW.line_id"),
    ("changed_drafts_keep_reading", "UPDATE ON drafts", "NEW.line_id"),
    ("removed_drafts_keep_reading", "DELETE ON drafts", "OLD.line_id"),
    ("lineage_keeps_readings", "INSERT ON lineage", "NEW.line_id, NEW.parent_id"),
)


def _forbid(name: str, event: str, when: str = "1") -> None:
    op.execute(
        f"CREATE TRIGGER {name} BEFORE {event} WHEN {when} "
        "BEGIN SELECT RAISE(ABORT, 'evidence and decisions are added, never changed'); END"
    )


def upgrade() -> None:
    for statement in _CHANGES.split(";"):
        op.execute(statement)
    _forbid("readings_no_delete", "DELETE ON readings", f"NOT {_IS_REPLACED}")
    _forbid("runs_no_delete", "DELETE ON runs", f"NOT {_IS_EMPTY_TAUGHT_RUN}")
    _forbid("replaceable_readings_only_new", "INSERT ON replaceable_readings", f"NOT {_IS_NEW_TAUGHT_REREADING}")
    _forbid("replaceable_readings_no_update", "UPDATE ON replaceable_readings")
    op.execute(
        f"CREATE TRIGGER readings_list_replaceable AFTER INSERT ON readings WHEN {_IS_NEW_TAUGHT_REREADING} "
        "BEGIN INSERT INTO replaceable_readings VALUES (NEW.number); END"
    )
    op.execute(
        "CREATE TRIGGER readings_unlist_deleted AFTER DELETE ON readings "
        "BEGIN DELETE FROM replaceable_readings WHERE number = OLD.number; END"
    )
    for name, event, line_ids in _WORK:
        op.execute(
            f"CREATE TRIGGER {name} AFTER {event} BEGIN DELETE FROM replaceable_readings "
            f"WHERE number IN (SELECT reading FROM lines WHERE id IN ({line_ids})); END"
        )
