"""Show on a terminal that a command or a call is at work, whenever it has nothing else to show."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

PATIENCE_S, EVERY_S = 0.6, 0.2
ERASE = "\r\x1b[K"


class _Counter:
    """Counts the seconds of silence on standard error."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._writers, self._shown, self._silent_since = 0, False, time.monotonic()

    def add_writers(self, count: int) -> None:
        with self._lock:
            self._writers += count
            self._silent_since = time.monotonic()
            if self._shown:
                self._shown = False
                print(ERASE, end="", file=sys.stderr, flush=True)

    def count_until(self, over: threading.Event) -> None:
        while not over.wait(EVERY_S):
            with self._lock:
                seconds = time.monotonic() - self._silent_since
                if seconds >= PATIENCE_S and not self._writers:
                    self._shown = True
                    print(f"{ERASE}Working… {seconds:.0f} s", end="", file=sys.stderr, flush=True)


_counter = _Counter()
_counting = threading.Lock()


def is_watched() -> bool:
    """Whether standard error is a terminal. A service may have none at all."""
    return sys.stderr is not None and sys.stderr.isatty()


@contextmanager
def waiting() -> Iterator[None]:
    """Count each silence that lasts, until the end of the outermost such block."""
    if not (is_watched() and _counting.acquire(blocking=False)):
        yield
        return
    over = threading.Event()
    counting = threading.Thread(target=_counter.count_until, args=[over], daemon=True)
    _counter.add_writers(0)  # The silence starts now.
    counting.start()
    try:
        yield
    finally:
        over.set()
        counting.join()
        _counter.add_writers(0)
        _counting.release()


@contextmanager
def writing() -> Iterator[None]:
    """Do all writing within this. It erases the count, and holds it back."""
    _counter.add_writers(1)
    try:
        yield
    finally:
        _counter.add_writers(-1)
