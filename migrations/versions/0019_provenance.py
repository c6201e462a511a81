"""Who showed each passage first, and which videos show several pieces of footage at once."""

from vidmine_db.db.migrate import run_script

revision = "0019"
down_revision = "0018"

UPGRADE = """
CREATE TABLE vidmine_data.provenance (
    video_id int REFERENCES vidmine_data.videos ON DELETE CASCADE,
    passage_id bigint,
    start_seconds real NOT NULL,
    end_seconds real NOT NULL,
    rank int,
    first_id int,
    speed real NOT NULL,
    mirrored boolean NOT NULL,
    angle real NOT NULL,
    edits text NOT NULL,
    PRIMARY KEY (video_id, passage_id));
CREATE INDEX ON vidmine_data.provenance (passage_id);

ALTER TABLE vidmine_data.video_edges
    ADD layered_a boolean NOT NULL DEFAULT false, ADD layered_b boolean NOT NULL DEFAULT false;

INSERT INTO vidmine_data.due_marks (stage, item)
SELECT DISTINCT 'graphs', v.content_id
FROM vidmine_data.sequences s JOIN vidmine_data.videos v ON v.id = s.video_id
WHERE v.content_id IS NOT NULL;
"""


def upgrade() -> None:
    run_script(UPGRADE)
