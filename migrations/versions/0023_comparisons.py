"""Comparisons of files, people's choices between them, and advice that may be to review."""

from vidmine_db.db.migrate import run_script

revision = "0023"
down_revision = "0022"

UPGRADE = """
CREATE TABLE vidmine_data.comparisons (
    content_a integer REFERENCES vidmine_data.contents ON DELETE CASCADE,
    content_b integer REFERENCES vidmine_data.contents ON DELETE CASCADE,
    start_seconds real NOT NULL,
    findings jsonb NOT NULL,
    lead real NOT NULL,
    failed boolean NOT NULL,
    PRIMARY KEY (content_a, content_b)
);
CREATE INDEX ON vidmine_data.comparisons (content_b);

CREATE TABLE vidmine_data.choices (
    kept_digest bytea,
    other_digest bytea,
    keep_both boolean NOT NULL,
    PRIMARY KEY (kept_digest, other_digest)
);

CREATE TABLE vidmine_data.file_notes (
    video_id integer PRIMARY KEY REFERENCES vidmine_data.videos ON DELETE CASCADE,
    note text NOT NULL
);

ALTER TABLE vidmine_data.advice ADD review boolean NOT NULL DEFAULT false,
    ADD compared boolean NOT NULL DEFAULT true, ADD differs_at real, ADD twin_id integer;

-- These traces served only the earlier advice.
ALTER TABLE vidmine_data.contents DROP sharpness, DROP loudness;

-- That advice rested on thumbnails, and its keeper may lie in a bin. None of it is trusted.
UPDATE vidmine_data.advice
SET keep = true, review = true, reason = 'not compared yet',
    compared = content_id = keeper_content_id
WHERE NOT keep;
INSERT INTO vidmine_data.due_marks (stage, item)
SELECT DISTINCT 'graphs', content_id FROM vidmine_data.advice;
"""


def upgrade() -> None:
    run_script(UPGRADE)
