"""Stored words carry the kind of their text, and stored edges their own kind."""

from vidmine_db.db.migrate import run_script

revision = "0012"
down_revision = "0011"

UPGRADE = """
-- A field was twice the tag's place, or 0 for the title, plus 1 for an inner word. It gains the
-- kind (1 for the title, 2 for a tag) in its highest byte, and the title gets the place 1.
UPDATE vidmine_data.video_words SET fields = ARRAY(
    SELECT field + CASE WHEN field < 2 THEN (1 << 24) + 2 ELSE 2 << 24 END
    FROM unnest(fields) WITH ORDINALITY AS f (field, place) ORDER BY place);

-- All edges so far lead to neighbours by words, which are kind 4.
ALTER TABLE vidmine_data.neighbours ADD kind integer NOT NULL DEFAULT 4,
    DROP CONSTRAINT neighbours_pkey, ADD CONSTRAINT neighbours_pkey PRIMARY KEY (video_id, kind);
ALTER TABLE vidmine_data.neighbours ALTER kind DROP DEFAULT;

DROP FUNCTION IF EXISTS vidmine_data.recount_topics;
"""


def upgrade() -> None:
    run_script(UPGRADE)
