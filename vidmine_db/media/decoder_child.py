"""The decoder's process: `python -m vidmine_db.media.decoder_child PIPE MEMORY_MB [SCHEME...]`."""

import errno
import sys
import time
from multiprocessing.connection import Connection
from pkgutil import resolve_name
from typing import Any

from vidmine_db.errors import UnreadableError
from vidmine_db.media.children import CAPS_MEMORY, exit_with_parent, limit_memory
from vidmine_db.media.decoder import Call

REPORT_EVERY_S = 0.25
# What the system says when a disk, a mount or the machine fails, whatever the file holds.
MACHINE_ERRORS = {errno.EIO, errno.ESTALE, errno.ETIMEDOUT, errno.ENOTCONN, errno.ENFILE}


def prepare(scheme: str) -> tuple[str, Any]:
    """Load and compile all that decoding needs, before any file can be blamed for it."""
    try:
        from vidmine_db.media.reader import rehearse

        rehearse(scheme)
    except Exception as error:
        return "broken", _describe(error)
    return "done", None


def answer(pipe: "Connection[Any, Any]", call: Call) -> tuple[str, Any]:
    """Call a function on a file, and report progress meanwhile."""
    path, function, arguments = call
    reported = time.monotonic()

    def progress(seconds: float = 0.0) -> None:
        nonlocal reported
        if time.monotonic() - reported > REPORT_EVERY_S:
            reported = time.monotonic()
            pipe.send(("progress", seconds))

    try:
        open(path, "rb").close()
    except OSError as error:
        return "error", error
    try:
        return "done", resolve_name(function)(path, *arguments, on_progress=progress)
    except Exception as error:
        return _blame(error)


def _blame(error: Exception) -> tuple[str, Any]:
    """Tell a bad file or mount ("error") from a broken install and from a "fault" to try again."""
    for cause in (error, error.__cause__):
        # FFmpeg reports some damage as EIO too, but with a class of its own.
        from_system = isinstance(cause, OSError) and type(cause).__module__ == "builtins"
        if from_system and getattr(cause, "errno", None) in MACHINE_ERRORS:
            return "error", cause
    if isinstance(error, UnreadableError):
        return "error", error
    if isinstance(error, ImportError) or type(error).__module__.startswith("numba."):
        return "broken", _describe(error)
    if isinstance(error, MemoryError):
        limit = "the setting decode.memory_mb allows" if CAPS_MEMORY else "the machine has"
        return "fault", f"decoding needed more memory than {limit}"
    return "fault", f"decoding failed ({_describe(error)})"


def _describe(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"


def serve(pipe: "Connection[Any, Any]", memory_mb: int, schemes: list[str]) -> None:
    """Prepare some schemes unasked, and then answer requests until the parent goes."""
    exit_with_parent()
    limit_memory(memory_mb)
    try:
        pipe.send("ready")
        for scheme in schemes:
            prepare(scheme)
        while True:
            request = pipe.recv()
            pipe.send(prepare(request) if isinstance(request, str) else answer(pipe, request))
    except (EOFError, ConnectionError):
        return


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])), int(sys.argv[2]), sys.argv[3:])
