"""A link's angle, its place in each frame and when it was found; and a speed may be negative."""

from vidmine_db.db.migrate import run_script

revision = "0015"
down_revision = "0014"

UPGRADE = """
ALTER TABLE vidmine_data.links
    ADD angle real NOT NULL DEFAULT 0, ADD box_a real[], ADD box_b real[], ADD found_at timestamptz,
    DROP CONSTRAINT links_transform,
    ADD CONSTRAINT links_transform CHECK (speed <> 0 AND turns BETWEEN 0 AND 3);
UPDATE vidmine_data.links SET angle = (ARRAY[90, 180, -90])[turns] WHERE turns <> 0;
"""


def upgrade() -> None:
    run_script(UPGRADE)
