"""Videos have a site, files of subtitles are remembered, and a problem has a count."""

from vidmine_db.db.migrate import run_script

revision = "0018"
down_revision = "0017"

UPGRADE = """
ALTER TABLE vidmine_data.videos ADD site text;

ALTER TABLE vidmine_data.problems ADD count integer NOT NULL DEFAULT 1;
UPDATE vidmine_data.problems SET count = replace(split_part(cause, ' ', 1), ',', '')::integer
WHERE line IS NULL AND cause ~ '^[0-9,]+ (more|of its ids) ';

CREATE TABLE vidmine_data.subtitle_files (
    video_id integer NOT NULL REFERENCES vidmine_data.videos ON DELETE CASCADE,
    source text NOT NULL,
    location bytea NOT NULL,
    size bigint NOT NULL,
    modified_ns bigint NOT NULL,
    PRIMARY KEY (video_id, source)
);
"""


def upgrade() -> None:
    run_script(UPGRADE)
