"""Additions with a confidence, a person's word on keywords, and videos without a class."""

from vidmine_db.db.migrate import run_script

revision = "0022"
down_revision = "0021"

UPGRADE = """
CREATE TABLE vidmine_data.additions (
    video_id integer CONSTRAINT additions_video_id_fkey
        REFERENCES vidmine_data.videos ON DELETE CASCADE,
    stem text,
    keyword text NOT NULL,
    confidence real NOT NULL,
    keyword_ids integer[] NOT NULL,
    source_ids integer[] NOT NULL,
    CONSTRAINT additions_pkey PRIMARY KEY (video_id, stem)
);
CREATE TABLE vidmine_data.keyword_verdicts (
    video_id integer CONSTRAINT keyword_verdicts_video_id_fkey
        REFERENCES vidmine_data.videos ON DELETE CASCADE,
    stem text,
    keyword text NOT NULL,
    accepted boolean NOT NULL,
    tags text[] NOT NULL,
    CONSTRAINT keyword_verdicts_pkey PRIMARY KEY (video_id, stem)
);

CREATE TABLE vidmine_data.familiar_keywords (
    keyword_id integer CONSTRAINT familiar_keywords_pkey PRIMARY KEY,
    familiarity real NOT NULL
);
ALTER TABLE vidmine_data.predictions ADD withheld text;
ALTER TABLE vidmine_data.categories ADD one_channel boolean NOT NULL DEFAULT false;

-- Until it is trained again, a stored classifier knows the words that it has weights for.
INSERT INTO vidmine_data.familiar_keywords
SELECT id, 1 FROM vidmine_data.vocabulary, vidmine_data.classifiers
WHERE method <> 'linear' OR id IN (SELECT keyword_id FROM vidmine_data.keyword_class_weights);

INSERT INTO vidmine_data.due_marks (stage, item)
SELECT 'noise', number FROM vidmine_data.time_windows;
"""


def upgrade() -> None:
    run_script(UPGRADE)
