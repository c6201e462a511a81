"""The decoder's process: `python -m vidmine_db.jobs.decoder_child PIPE MEMORY_MB`."""

import sys
import time
from multiprocessing.connection import Connection
from typing import Any

from vidmine_db.copies import load_scheme
from vidmine_db.errors import UnreadableError
from vidmine_db.jobs.children import exit_with_parent, limit_memory
from vidmine_db.media import read_video
from vidmine_db.media.digest import file_digest

REPORT_EVERY_S = 0.25


def answer(pipe: "Connection[Any, Any]", path: bytes, scheme: str | None) -> tuple[str, Any]:
    """Hash a file or, given a scheme, decode it, and report progress meanwhile."""
    reported = time.monotonic()

    def progress(*_: object) -> None:
        nonlocal reported
        if time.monotonic() - reported > REPORT_EVERY_S:
            reported = time.monotonic()
            pipe.send(("progress", None))

    try:
        open(path, "rb").close()
    except OSError as error:
        return "error", error
    try:
        if scheme is None:
            return "done", file_digest(path, progress)
        return "done", read_video(path, load_scheme(scheme).extractor(), progress)
    except UnreadableError as error:
        return "error", error
    except MemoryError:
        return "fault", "decoding needed more memory than the setting decode.memory_mb allows"
    except Exception as error:
        return "fault", f"decoding failed ({type(error).__name__}: {error})"


def serve(pipe: "Connection[Any, Any]", memory_mb: int) -> None:
    """Answer requests until the parent goes."""
    exit_with_parent()
    limit_memory(memory_mb)
    try:
        pipe.send("ready")
        while True:
            pipe.send(answer(pipe, *pipe.recv()))
    except (EOFError, ConnectionError):
        return


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])), int(sys.argv[2]))
