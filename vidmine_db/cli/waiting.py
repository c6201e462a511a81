"""Show on a terminal that a command is at work, until it has something else to show."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

PATIENCE_S, EVERY_S = 0.7, 0.25
ERASE = "\r\x1b[K"

_over = threading.Event()
_counters: list[threading.Thread] = []


@contextmanager
def waiting() -> Iterator[None]:
    """Count the seconds on standard error, if they add up, until `stop_waiting` or the end."""
    if sys.stderr.isatty():
        _counters.append(threading.Thread(target=_count, args=[time.monotonic()], daemon=True))
        _counters[-1].start()
    try:
        yield
    finally:
        stop_waiting()


def stop_waiting() -> None:
    """Call this before writing anything. It erases the count."""
    if _counters:
        _over.set()
        _counters.pop().join()
        _over.clear()


def _count(began: float) -> None:
    if _over.wait(PATIENCE_S):
        return
    while not _over.is_set():
        print(f"{ERASE}Working… {time.monotonic() - began:.0f} s", end="", file=sys.stderr)
        sys.stderr.flush()
        _over.wait(EVERY_S)
    print(ERASE, end="", file=sys.stderr, flush=True)
