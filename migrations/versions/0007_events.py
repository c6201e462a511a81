"""Events and topics."""

revision = "0007"
down_revision = "0006"

SCHEMA = "vidmine_data"


def upgrade() -> None:
    pass
