"""The tracks, chapters and tags inside files. A run takes those of the files already read."""

from vidmine_db.db.migrate import run_script

revision = "0014"
down_revision = "0013"

UPGRADE = """
CREATE TABLE vidmine_data.inventories (
    content_id integer PRIMARY KEY REFERENCES vidmine_data.contents ON DELETE CASCADE,
    bit_depth smallint NOT NULL,
    hdr text,
    tracks jsonb NOT NULL,
    chapters jsonb NOT NULL,
    tags jsonb NOT NULL
);
INSERT INTO vidmine_data.due_marks (stage, item) SELECT 'inventory', id FROM vidmine_data.contents;
"""


def upgrade() -> None:
    run_script(UPGRADE)
