"""Run this machine's workers: until the queue is empty, or for good."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

import psycopg

from vidmine_db.db.connection import UnreachableError, open_connection
from vidmine_db.db.session import Session
from vidmine_db.jobs import planner, reading
from vidmine_db.jobs.crew import Crew
from vidmine_db.jobs.progress import Gauge, Progress
from vidmine_db.mounts import Mounts

PATIENCE_S = 60.0  # How long `run` waits for a database that is down or full.
LOOK_EVERY_S = 0.25
LOCKS_GO_S = 0.05  # The server needs a moment to see that a killed worker has gone.


@contextmanager
def _crew(url: str, size: int, mounts: Mounts, patience_s: float | None) -> Iterator[Crew]:
    try:
        with Crew(size, url, mounts, patience_s) as crew:
            yield crew
    except KeyboardInterrupt:
        time.sleep(LOCKS_GO_S)
        # Any job that this misses is rescued by the next worker.
        with suppress(psycopg.Error, UnreachableError), open_connection(url) as conn:
            planner.rescue(conn, stopped=True)
        raise


def work_until_done(
    session: Session, workers: int, on_progress: Callable[[Progress], None] | None
) -> None:
    """Return when no stage has anything due. No worker starts if that is so already."""
    if not planner.plan(session.conn):
        return
    gauge = Gauge()
    with _crew(session.url, workers, {}, PATIENCE_S) as crew:
        while True:
            crew.check()
            # The workers report an outage, and give up if it lasts.
            with suppress(psycopg.OperationalError, UnreachableError):
                progress = gauge.look(session.conn)
                if not progress and not planner.plan(session.conn):
                    return
                if progress and on_progress:
                    on_progress(progress)
            time.sleep(LOOK_EVERY_S)


def catch_up(session: Session) -> None:
    """Work out what a small change leads to, unless that means waiting for files to be read."""
    if not reading.remaining(session.conn)[0]:
        work_until_done(session, 1, None)


def work_for_good(url: str, workers: int, mounts: Mounts) -> NoReturn:
    """Work until interrupted, waiting out any absence of the database."""
    with _crew(url, workers, mounts, None) as crew:
        while True:
            crew.check()
            time.sleep(LOOK_EVERY_S)
