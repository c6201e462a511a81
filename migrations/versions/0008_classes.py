"""Classifiers and their predictions."""

revision = "0008"
down_revision = "0007"

SCHEMA = "vidmine_data"


def upgrade() -> None:
    pass
