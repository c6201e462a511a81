"""The pitch of a link of sound."""

from vidmine_db.db.migrate import run_script

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    run_script("ALTER TABLE vidmine_data.links ADD pitch real NOT NULL DEFAULT 0;")
