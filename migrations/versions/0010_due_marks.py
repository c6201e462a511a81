"""One table of marks for all that is due, and one of the settings that the stages follow."""

import sqlalchemy as sa
from alembic import op

from vidmine_db.db.migrate import run_script

revision = "0010"
down_revision = "0009"

SCHEMA = "vidmine_data"

MOVE = """
INSERT INTO vidmine_data.due_marks (stage, item, at)
SELECT 'graphs', content_id, NULL::timestamptz FROM vidmine_data.graph_changes
UNION ALL SELECT 'graphs.videos', video_id, NULL FROM vidmine_data.graph_changes WHERE video_id > 0
UNION ALL SELECT 'words', video_id, NULL FROM vidmine_data.unread_texts
UNION ALL SELECT step, time_window, NULL FROM vidmine_data.due_windows
UNION ALL SELECT 'events', video_id, published_at FROM vidmine_data.unplaced_videos
UNION ALL SELECT 'classes', video_id, NULL FROM vidmine_data.unclassified_videos;

-- Events recorded their settings as one line, and may not have caught up with a change yet.
WITH recorded (name, value) AS (
    SELECT unnest('{text.method,events.idle_days,events.similarity,topics.similarity}'::text[]),
           unnest(ARRAY[CASE words[1] WHEN 'True' THEN 'paper' END, nullif(words[2], '7'),
                        nullif(words[3], 'None'), nullif(words[4], 'None')])
    FROM vidmine_data.event_recipes, string_to_array(recipe, ' ') words)
INSERT INTO vidmine_data.adopted_settings
SELECT * FROM vidmine_data.settings WHERE name NOT IN (SELECT name FROM recorded)
UNION ALL SELECT * FROM recorded WHERE value IS NOT NULL;

DROP TABLE vidmine_data.graph_changes, vidmine_data.unread_texts, vidmine_data.due_windows,
    vidmine_data.unplaced_videos, vidmine_data.unclassified_videos, vidmine_data.event_recipes;

-- The triggers that filled those tables go with their functions.
DROP VIEW IF EXISTS vidmine_data.whereabouts;
DROP FUNCTION IF EXISTS vidmine_data.mark_paired_contents, vidmine_data.mark_contents_of_videos,
    vidmine_data.mark_contents_of_video, vidmine_data.mark_unread_texts,
    vidmine_data.mark_copies_due, vidmine_data.unplace_videos, vidmine_data.unplace_reworded_video,
    vidmine_data.unplace_edited_video, vidmine_data.wait_for_events, vidmine_data.unclassify_videos
CASCADE;
"""


def upgrade() -> None:
    op.create_table(
        "due_marks",
        sa.Column("stage", sa.Text(collation="C"), nullable=False),
        sa.Column("item", sa.Integer(), nullable=False),
        sa.Column("id", sa.BigInteger(), sa.Identity(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True)),
        sa.PrimaryKeyConstraint("stage", "item", "id", name=op.f("due_marks_pkey")),
        sa.Index("due_marks_stage_at_item_idx", "stage", "at", "item"),
        schema=SCHEMA,
    )
    op.create_table(
        "adopted_settings",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("adopted_settings_pkey")),
        schema=SCHEMA,
    )
    run_script(MOVE)
