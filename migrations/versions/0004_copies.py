"""Signatures, inverted lists, keyframe pairs and links."""

revision = "0004"
down_revision = "0003"

SCHEMA = "vidmine_data"


def upgrade() -> None:
    pass
