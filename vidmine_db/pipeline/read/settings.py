"""What one file may cost the decoder."""

from vidmine_db.db import Connection
from vidmine_db.media.decoder import Limits
from vidmine_db.pipeline.settings import Setting, between

STALL_SECONDS = Setting(
    "decode.stall_seconds",
    120.0,
    between(1.0, 86_400.0),
    "How long the decoder may go without progress on a file before it is stopped.",
)
MEMORY_MB = Setting(
    "decode.memory_mb",
    2048,
    between(512, 1_000_000),
    "The most memory that decoding a file may take. Only Linux enforces it.",
)


def limits(conn: Connection) -> Limits:
    """Both, as the decoder takes them."""
    return Limits(STALL_SECONDS.get(conn), MEMORY_MB.get(conn))
