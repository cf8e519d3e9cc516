"""Pages, lines, evidence, decisions and drafts."""

from alembic import op

revision = "0001"
down_revision = None

_TABLES = """
CREATE TABLE settings (key TEXT NOT NULL PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE pages (
    id TEXT NOT NULL PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    position INTEGER NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    image TEXT,
    image_file TEXT,
    stem TEXT NOT NULL
);

CREATE TABLE lines (
    id TEXT NOT NULL PRIMARY KEY,
    page_id TEXT NOT NULL REFERENCES pages (id),
    name TEXT NOT NULL,
    position INTEGER NOT NULL,
    polygon BLOB NOT NULL,
    baseline BLOB NOT NULL,
    region TEXT NOT NULL,
    block TEXT NOT NULL,
    direction TEXT NOT NULL,
    retired BOOLEAN NOT NULL DEFAULT 0,
    second_look BOOLEAN NOT NULL DEFAULT 0,
    status TEXT NOT NULL DEFAULT 'unreviewed',
    reading INTEGER,
    confidence FLOAT
);
CREATE INDEX lines_by_page ON lines (page_id, retired, position, status, second_look, confidence);
CREATE INDEX lines_by_doubt ON lines (coalesce(confidence, 2), id)
    WHERE retired IS 0 AND (status = 'unreviewed' OR second_look);
CREATE UNIQUE INDEX lines_by_name ON lines (page_id, name) WHERE NOT retired;

CREATE TABLE lineage (
    number INTEGER NOT NULL PRIMARY KEY,
    line_id TEXT NOT NULL REFERENCES lines (id),
    parent_id TEXT NOT NULL REFERENCES lines (id)
);
CREATE INDEX lineage_by_line ON lineage (line_id);

CREATE TABLE runs (
    number INTEGER NOT NULL PRIMARY KEY,
    model TEXT NOT NULL,
    digest TEXT NOT NULL,
    alphabet TEXT NOT NULL,
    direction TEXT NOT NULL,
    calibration TEXT NOT NULL,
    time TEXT NOT NULL
);

CREATE TABLE readings (
    number INTEGER NOT NULL PRIMARY KEY,
    line_id TEXT NOT NULL REFERENCES lines (id),
    run INTEGER NOT NULL REFERENCES runs (number),
    visual TEXT NOT NULL,
    confidence FLOAT NOT NULL,
    angle FLOAT NOT NULL,
    start FLOAT NOT NULL,
    step FLOAT NOT NULL,
    alternatives BLOB NOT NULL,
    posteriors BLOB NOT NULL
);
CREATE INDEX readings_by_line ON readings (line_id, run);

CREATE TABLE transcripts (
    number INTEGER NOT NULL PRIMARY KEY,
    line_id TEXT NOT NULL REFERENCES lines (id),
    text TEXT NOT NULL,
    origin TEXT NOT NULL,
    by_machine BOOLEAN NOT NULL,
    status TEXT NOT NULL,
    reviewer TEXT,
    time TEXT
);
CREATE INDEX transcripts_by_line ON transcripts (line_id);

CREATE TABLE decisions (
    number INTEGER NOT NULL PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    line_id TEXT NOT NULL REFERENCES lines (id),
    follows TEXT REFERENCES decisions (id),
    action TEXT NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('unreviewed', 'approved', 'doubtful', 'illegible')),
    text TEXT NOT NULL,
    reviewer TEXT NOT NULL,
    time TEXT NOT NULL,
    proposal TEXT,
    undoes TEXT REFERENCES decisions (id),
    draft TEXT
);
CREATE INDEX decisions_by_line ON decisions (line_id);
CREATE INDEX decisions_by_undone ON decisions (undoes);

CREATE TABLE drafts (line_id TEXT NOT NULL PRIMARY KEY REFERENCES lines (id), text TEXT NOT NULL)
"""


def _forbid(name: str, event: str, when: str = "1") -> None:
    op.execute(
        f"CREATE TRIGGER {name} BEFORE {event} WHEN {when} "
        "BEGIN SELECT RAISE(ABORT, 'evidence and decisions are added, never changed'); END"
    )


def upgrade() -> None:
    for statement in _TABLES.split(";"):
        op.execute(statement)
    for table in ("lineage", "runs", "readings", "transcripts", "decisions"):
        _forbid(f"{table}_no_update", f"UPDATE ON {table}")
        _forbid(f"{table}_no_delete", f"DELETE ON {table}")
        # INSERT OR REPLACE deletes without waking the trigger above.
        same = "number = NEW.number" + (" OR id = NEW.id" if table == "decisions" else "")
        _forbid(f"{table}_no_replace", f"INSERT ON {table}", f"EXISTS (SELECT 1 FROM {table} WHERE {same})")
    _forbid("lines_keep_geometry", "UPDATE OF id, page_id, polygon, baseline ON lines")
    _forbid("lines_no_delete", "DELETE ON lines")
    # A line carries its latest status and reading, so that counting and ordering read one table.
    op.execute(
        "CREATE TRIGGER decisions_set_status AFTER INSERT ON decisions BEGIN UPDATE lines SET status = NEW.status, "
        "second_look = second_look AND NEW.action != 'decide' WHERE id = NEW.line_id; END"
    )
    op.execute(
        "CREATE TRIGGER readings_set_latest AFTER INSERT ON readings BEGIN "
        "UPDATE lines SET reading = NEW.number, confidence = NEW.confidence WHERE id = NEW.line_id; END"
    )
