"""The words and names that are learnt from the collection."""

from vidmine_db.db.migrate import run_script

revision = "0016"
down_revision = "0015"

UPGRADE = """
CREATE TABLE vidmine_data.learnt_words (
    word text CONSTRAINT learnt_words_pkey PRIMARY KEY,
    uses integer NOT NULL,
    applied_to_all boolean NOT NULL
);
CREATE TABLE vidmine_data.lexicon (
    only_row boolean CONSTRAINT lexicon_pkey PRIMARY KEY
        CONSTRAINT lexicon_only_row CHECK (only_row),
    videos integer NOT NULL
);

INSERT INTO vidmine_data.due_marks (stage, item)
SELECT 'lexicon', number FROM vidmine_data.time_windows
UNION ALL SELECT 'words', id FROM vidmine_data.videos;
"""


def upgrade() -> None:
    run_script(UPGRADE)
