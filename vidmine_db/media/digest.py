"""Know a file by its content."""

import hashlib
from collections.abc import Callable

BLOCK_BYTES = 1 << 20


def file_digest(path: str | bytes, on_progress: Callable[[], None] | None = None) -> bytes:
    """The SHA-256 of the whole file."""
    digest = hashlib.sha256()
    with open(path, "rb") as file:
        while block := file.read(BLOCK_BYTES):
            digest.update(block)
            if on_progress:
                on_progress()
    return digest.digest()
