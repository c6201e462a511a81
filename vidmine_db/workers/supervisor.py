"""Run this machine's workers: until the queue is empty, or for good."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import NoReturn, Protocol

import psycopg

from vidmine_db.db.connection import (
    Connection,
    UnreachableError,
    first_line,
    is_outage,
    open_connection,
    untimed_transaction,
)
from vidmine_db.db.embedded import server_at
from vidmine_db.errors import VidmineError
from vidmine_db.media.mounts import Mounts
from vidmine_db.pipeline.read import stages as reading
from vidmine_db.pipeline.stages import TEXT
from vidmine_db.workers import planner
from vidmine_db.workers.gauge import Gauge
from vidmine_db.workers.pool import worker_pool
from vidmine_db.workers.progress import OnProgress, Progress, shows_progress
from vidmine_db.workers.session import prepare_for_jobs

log = logging.getLogger(__name__)

PATIENCE_S = 60.0  # How long `run` waits for a database that is down or full.
PROGRESS_EVERY_S = 0.25
WATCH_EVERY_S = 1.0  # How often `worker` checks its processes and the embedded server.
LOCKS_GO_S = 0.05  # The server needs a moment to see that a killed worker has gone.


class Connected(Protocol):
    """A database's address, and a connection that is opened again after an outage."""

    url: str

    @property
    def conn(self) -> Connection: ...


@contextmanager
def _workers(
    url: str, size: int, mounts: Mounts, patience_s: float | None
) -> Iterator[Callable[[], None]]:
    try:
        with worker_pool(size, url, mounts, patience_s) as check:
            yield check
    except KeyboardInterrupt:
        time.sleep(LOCKS_GO_S)
        # Any job that this misses is rescued by the next worker.
        with suppress(psycopg.Error, UnreachableError), open_connection(url) as conn:
            planner.rescue(conn, stopped=True)
        raise


def _revive_embedded(url: str) -> None:
    if server := server_at(url):
        try:
            server.revive()
        except (VidmineError, OSError) as error:
            # A killed server's last processes can hold its memory for a while.
            log.warning("Trying again: %s", error)


@shows_progress
def work_until_done(session: Connected, workers: int, *, on_progress: OnProgress = None) -> None:
    """Return when no stage has anything due. No worker starts if that is so already."""
    if not planner.plan(session.conn):
        return
    if on_progress:
        for reason in reading.reasons_to_read_again(session.conn):
            on_progress(Progress(reading.READ, 0, note=reason))
    answered = time.monotonic()
    with _workers(session.url, workers, {}, PATIENCE_S) as check, closing(Gauge()) as gauge:
        while True:
            check()
            try:
                with untimed_transaction(conn := session.conn):
                    progress = gauge.measure(conn)
                if not progress and not planner.plan(conn):
                    return
            except (psycopg.Error, UnreachableError) as error:
                if not is_outage(error):
                    raise
                # The workers give up sooner, unless the outage is this connection's alone.
                if time.monotonic() - answered > 2 * PATIENCE_S:
                    raise VidmineError(f"The database kept failing: {first_line(error)}") from None
                _revive_embedded(session.url)
            else:
                answered = time.monotonic()
                if progress and on_progress:
                    on_progress(progress)
                    gauge.survey(PROGRESS_EVERY_S)
            time.sleep(PROGRESS_EVERY_S)


@shows_progress
def catch_up(session: Connected, *, here: bool = True, on_progress: OnProgress = None) -> None:
    """Work out what a small change leads to, unless that means waiting for files to be read.

    With `here`, this process does what it can itself: starting a worker often takes longer.
    """
    if reading.due_parts(session.conn):
        return
    if here:
        try:
            _work_on_text(session.url, on_progress)
        except Exception as error:
            # The part is still due. A worker tries it again, and records a lasting failure.
            log.info("Leaving the rest to a worker: %s", first_line(error))
    work_until_done(session, 1, on_progress=on_progress)


def _work_on_text(url: str, on_progress: OnProgress) -> None:
    """Do the jobs of the text stages, for as long as they come next and no worker is there."""
    stages = {stage.name: stage for stage in TEXT}
    with open_connection(url) as conn:
        prepare_for_jobs(conn)
        while job := planner.withdraw(conn, list(stages)):
            if on_progress:
                on_progress(Progress(job.stage, 0, job.waiting))
            stages[job.stage].advance(conn, job.part)


def work_for_good(url: str, workers: int, mounts: Mounts) -> NoReturn:
    """Work until interrupted, waiting out any absence of the database."""
    with _workers(url, workers, mounts, None) as check:
        while True:
            check()
            _revive_embedded(url)
            time.sleep(WATCH_EVERY_S)
