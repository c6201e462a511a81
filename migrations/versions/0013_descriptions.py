"""Videos keep their description, their other columns and their subtitles."""

from vidmine_db.db.migrate import run_script

revision = "0013"
down_revision = "0012"

UPGRADE = """
ALTER TABLE vidmine_data.videos
    ADD description text,
    ADD extra jsonb NOT NULL DEFAULT '{}',
    ADD added_at timestamptz NOT NULL DEFAULT now();
ALTER TABLE vidmine_data.videos
    ALTER tags SET STATISTICS 0, ALTER description SET STATISTICS 0, ALTER extra SET STATISTICS 0;
-- Compressing a description that fits in its page would double the cost of storing it.
ALTER TABLE vidmine_data.videos SET (toast_tuple_target = 8160);

CREATE TABLE vidmine_data.subtitles (
    video_id integer NOT NULL REFERENCES vidmine_data.videos ON DELETE CASCADE,
    source text NOT NULL,
    position integer NOT NULL,
    language text,
    start_seconds real NOT NULL,
    end_seconds real NOT NULL,
    line text NOT NULL,
    PRIMARY KEY (video_id, source, position)
);
"""


def upgrade() -> None:
    run_script(UPGRADE)
