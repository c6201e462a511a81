"""Events and topics have names, and a person can edit them."""

from vidmine_db.db.migrate import run_script

revision = "0020"
down_revision = "0019"

UPGRADE = """
ALTER TABLE vidmine_data.events ADD name text;
ALTER TABLE vidmine_data.topics ADD name text;
CREATE INDEX events_unnamed_idx ON vidmine_data.events (id) WHERE name IS NULL AND size > 2;
CREATE INDEX topics_unnamed_idx ON vidmine_data.topics (id) WHERE name IS NULL AND size > 2;

CREATE TABLE vidmine_data.edited_topics (
    id integer CONSTRAINT edited_topics_pkey PRIMARY KEY,
    name text
);
CREATE TABLE vidmine_data.edited_topic_videos (
    video_id integer CONSTRAINT edited_topic_videos_pkey PRIMARY KEY
        REFERENCES vidmine_data.videos ON DELETE CASCADE,
    topic_id integer NOT NULL REFERENCES vidmine_data.edited_topics ON DELETE CASCADE
);
CREATE INDEX edited_topic_videos_topic_id_idx ON vidmine_data.edited_topic_videos (topic_id);
CREATE TABLE vidmine_data.taken_out (
    video_id integer CONSTRAINT taken_out_pkey PRIMARY KEY
        REFERENCES vidmine_data.videos ON DELETE CASCADE
);

-- Topics were subjects and are now stories, so every event looks for its topic again.
INSERT INTO vidmine_data.due_marks (stage, item, at)
SELECT 'topics', id, first_at FROM vidmine_data.events;
"""


def upgrade() -> None:
    run_script(UPGRADE)
