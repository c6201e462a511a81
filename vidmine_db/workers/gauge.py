"""Tell how far the work has come, and how long its present stage will take."""

import time

from vidmine_db.db import Connection, queries
from vidmine_db.pipeline.read import stages as reading
from vidmine_db.workers.progress import Progress
from vidmine_db.workers.reading_progress import Forecast, Outlook, Survey

LOOK_EVERY_S = 0.5


class Gauge:
    """Follows the queue. Reading is timed by its footage, and other stages by their jobs."""

    def __init__(self) -> None:
        self._stage = ""
        self._total = self._jobs = 0
        self._first: tuple[float, int] | None = None
        self._survey, self._forecast = Survey(), Forecast()
        self._outlook: Outlook | None = None
        self._next_look = self._took = 0.0

    def measure(self, conn: Connection) -> Progress | None:
        """Measure the present stage, or return None if no job is live."""
        row = conn.execute(queries("queue")["current_stage"]).fetchone()
        if not row:
            return None
        stage, jobs, running = row
        if stage != self._stage or jobs > self._jobs:
            self._stage, self._total, self._first, self._next_look = stage, jobs, None, 0.0
        elif jobs < self._jobs and not self._first:
            # The rate is taken from the first result on, which leaves out the workers' start.
            self._first = time.monotonic(), jobs
        self._jobs = jobs
        if stage == reading.READ:
            return Progress(stage, **self._look(conn, running)._asdict())
        self._forecast.pause()
        seconds_left = None
        if self._first and jobs < self._first[1]:
            seconds_left = (time.monotonic() - self._first[0]) * jobs / (self._first[1] - jobs)
        return Progress(stage, self._total - jobs, self._total, seconds_left)

    def survey(self, seconds: float) -> None:
        """Spend up to so long on learning the lengths of unread files."""
        known = len(self._survey.extents)
        self._survey.go_on(seconds)
        if len(self._survey.extents) > 2 * known:
            self._next_look = 0.0

    def close(self) -> None:
        self._survey.close()

    def _look(self, conn: Connection, running: int) -> Outlook:
        if (now := time.monotonic()) >= self._next_look or not self._outlook:
            self._survey.add(files := reading.remaining(conn))
            self._outlook = self._forecast.look(now, files, self._survey.extents, running)
            # Looking takes about a hundredth of the time at most, however large the collection.
            # One slow look is more likely due to a busy machine, and must not freeze the figures.
            before, self._took = self._took, time.monotonic() - now
            self._next_look = now + max(LOOK_EVERY_S, 100 * min(before, self._took))
        return self._outlook
