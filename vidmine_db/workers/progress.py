"""Tell how far the work has come, and how long its present stage will take."""

import time
from dataclasses import dataclass

from vidmine_db.db import Connection, queries
from vidmine_db.pipeline.read import stages as reading


@dataclass(frozen=True)
class Progress:
    """The step that is running. It counts files while they are read, and jobs after that."""

    stage: str
    done: int
    total: int | None = None
    """Unknown while folders and metadata are being scanned."""
    seconds_left: float | None = None
    note: str | None = None
    """Something to tell the user once, such as why stored files are being read again."""


class Gauge:
    """Follows the queue. Reading is timed by bytes, since files differ so much in length."""

    def __init__(self) -> None:
        self._stage = ""
        self._total = 0
        self._first: tuple[float, int] | None = None
        self._weight = 0
        self._unread, self._next_count = (0, 0), 0.0

    def measure(self, conn: Connection) -> Progress | None:
        """Measure the present stage, or return None if no job is live."""
        row = conn.execute(queries("queue")["current_stage"]).fetchone()
        if not row:
            return None
        stage, jobs = row
        left, weight = self._count_unread(conn) if stage == reading.READ else (jobs, jobs)
        if stage != self._stage or weight > self._weight:
            self._stage, self._total, self._first = stage, left, None
        elif weight < self._weight and not self._first:
            # The rate is taken from the first result on, which leaves out the workers' start.
            self._first = time.monotonic(), weight
        self._weight = weight
        seconds_left = None
        if self._first and weight < self._first[1]:
            seconds_left = (time.monotonic() - self._first[0]) * weight / (self._first[1] - weight)
        return Progress(stage, max(0, self._total - left), self._total, seconds_left)

    def _count_unread(self, conn: Connection) -> tuple[int, int]:
        if (began := time.monotonic()) >= self._next_count:
            self._unread = reading.remaining(conn)
            # Counting takes at most a hundredth of the time, however large the collection.
            self._next_count = began + 100 * (time.monotonic() - began)
        return self._unread
