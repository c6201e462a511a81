"""Keywords, their sparse weights and the neighbour graph."""

revision = "0006"
down_revision = "0005"

SCHEMA = "vidmine_data"


def upgrade() -> None:
    pass
