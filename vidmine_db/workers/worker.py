"""One worker: it drains the queue, plans what comes next, and rides out the database's absence."""

import asyncio
import gc
import itertools
import json
import logging
import os
import socket
import sys
import time
from typing import Any

import psycopg

from vidmine_db.db import Connection, queries, scalar
from vidmine_db.db.connection import (
    first_line,
    is_outage,
    open_connection,
    parse_url,
    timeouts_off,
)
from vidmine_db.db.locks import Lock, lock_until_released, release_all
from vidmine_db.db.versions import require_current, version_of
from vidmine_db.errors import VidmineError
from vidmine_db.media.access import here
from vidmine_db.media.children import exit_with_parent
from vidmine_db.media.decoder import DecoderBrokenError
from vidmine_db.media.mounts import Mounts
from vidmine_db.pipeline.read.stages import READ, Reader
from vidmine_db.pipeline.stages import MINING
from vidmine_db.workers import planner, queue
from vidmine_db.workers.session import prepare_for_jobs

log = logging.getLogger("vidmine_db")

MOST_ERRORS = 3  # Tries of a job that fails for another reason than the database's state.
PAUSE_S = 1.0  # Between tries to connect, and between an idle worker's checks for abandoned jobs.
REPLAN_S = 10.0  # How often an idle worker looks for work that nobody has queued.
CLAIMS = 16  # How many unseen files a worker takes at once; others may see them too.

KEEPALIVES = {"keepalives_idle": 10, "keepalives_interval": 5, "keepalives_count": 3}


class Worker:
    """Does jobs until it is killed, which is safe at any moment."""

    def __init__(self, url: str, mounts: Mounts, patience_s: float | None) -> None:
        """Give up after `patience_s` of an outage, or with None never."""
        self.name = f"{socket.gethostname()[:36]}:{os.getpid()}"
        self._parameters: dict[str, Any] = KEEPALIVES | parse_url(url)
        self._patience_s = patience_s
        here.mounts = mounts
        self._reader = Reader(mounts, here.decoder, self.name)
        self._stages = {stage.name: stage for stage in (self._reader.stage, *MINING)}
        self._queues = [queue.SHARED_QUEUE, self.name]
        self._outage_began: float | None = None
        self._claimed_up_to, self._next_claim = 0, 0.0

    def run(self) -> None:
        """Work, and raise VidmineError only for what waiting cannot mend."""
        while True:
            try:
                with self._connect() as self._conn:
                    untimed = timeouts_off(self._conn, "SESSION")
                    asyncio.run(
                        queue.serve(self._parameters, untimed, self._queues, self._idle, self._do)
                    )
            except Exception as error:
                self._endure(error)

    def _connect(self) -> Connection:
        named = self._parameters | {"application_name": f"vidmine worker {self.name}"}
        conn = open_connection(psycopg.conninfo.make_conninfo(**named))
        prepare_for_jobs(conn)
        conn.execute(queries("queue")["listen"])
        return conn

    def _endure(self, error: BaseException) -> None:
        if not is_outage(error):
            raise error
        reason = first_line(error)
        if self._outage_began is None:
            self._outage_began = time.monotonic()
            # A deadlock is routine: the next try goes through.
            routine = isinstance(error, psycopg.errors.DeadlockDetected)
            log.log(logging.INFO if routine else logging.WARNING, "Trying again: %s", reason)
        if self._patience_s and time.monotonic() - self._outage_began > self._patience_s:
            raise VidmineError(f"The database kept failing, and nothing is lost: {reason}")
        time.sleep(PAUSE_S)

    def _idle(self) -> None:
        release_all(self._conn)
        self._wait_for_jobs()

    def _wait_for_jobs(self) -> None:
        conn, next_plan = self._conn, 0.0
        while True:
            planner.rescue(conn)
            if time.monotonic() >= next_plan:
                require_current(version_of(conn))
                if not planner.plan(conn):
                    self._outage_began = None
                next_plan = time.monotonic() + REPLAN_S
            self._claim_unseen_files()
            if scalar(conn, queries("queue")["can_fetch"], [self._queues]):
                return
            list(conn.notifies(timeout=PAUSE_S, stop_after=1))

    def _claim_unseen_files(self) -> None:
        if (began := time.monotonic()) < self._next_claim:
            return
        visible = self._reader.visible_among_unseen(self._conn, self._claimed_up_to)
        if video_ids := list(itertools.islice(visible, CLAIMS)):
            planner.claim(self._conn, video_ids, self.name)
            self._claimed_up_to = video_ids[-1]
        else:
            # Looking takes at most a twentieth of the time, however many files there are.
            self._next_claim = began + max(3 * PAUSE_S, 20 * (time.monotonic() - began))
            self._claimed_up_to = 0

    def _do(self, job_id: int, stage: str, part: str) -> None:
        conn, sql = self._conn, queries("workers")
        # The last job's lock goes only now, when the queue has surely marked it as finished.
        release_all(conn)
        lock_until_released(conn, Lock.JOB, [job_id])
        require_current(version_of(conn))
        planner.rescue(conn)
        began = time.monotonic()
        try:
            self._stages[stage].advance(conn, part)
        except DecoderBrokenError as error:
            raise VidmineError(f"This worker cannot decode: {error}") from error
        except Exception as error:
            if is_outage(error):
                raise
            reason = f"{type(error).__name__}: {first_line(error)}"
            trouble = {"job": job_id, "errors": 1, "deaths": 0, "reason": reason}
            ((errors, _),) = conn.execute(sql["record_trouble"], trouble)
            if errors < MOST_ERRORS:
                log.info("Will try stage %s, part %s again: %s", stage, part, reason)
                raise queue.JobError(reason) from error
            debug = bool(os.environ.get("VIDMINE_DEBUG"))
            log.error("Gave up stage %s, part %s: %s", stage, part, reason, exc_info=debug)
            raise queue.GivenUpError from error
        seconds = time.monotonic() - began
        conn.execute(sql["record_finish"], {"job": job_id, "stage": stage, "seconds": seconds})
        self._outage_began = None
        what = f"videos {part}" if stage == READ else f"part {part}"
        log.info("Finished stage %s, %s, in %.1f s", stage, what, seconds)


class _ToParent(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(json.dumps([record.levelno, self.format(record)]), flush=True)


def main() -> None:
    """Be a worker's process. Orders come as a line of JSON, which keeps a password out of `ps`."""
    orders = json.loads(sys.stdin.readline() or sys.exit())
    exit_with_parent()
    # Stages make millions of small objects and few cycles. At Python's 700, looking for those
    # takes a tenth of the text stages' time.
    gc.set_threshold(50_000)
    # The libraries would repeat, with tracebacks, the failures that the worker reports itself.
    logging.getLogger().addHandler(logging.NullHandler())
    log.setLevel(logging.INFO)
    log.addHandler(_ToParent())
    try:
        Worker(**orders).run()
    except (VidmineError, psycopg.Error) as error:
        log.critical("%s", error, exc_info=bool(os.environ.get("VIDMINE_DEBUG")))
        sys.exit(1)


if __name__ == "__main__":
    main()
