"""Turn what the tables show to be due into jobs, and rescue abandoned ones.

The tables are the truth and a job is only a prompt to look at them, so a job that is lost or
repeated does no harm.
"""

import logging
from collections.abc import Sequence
from typing import NamedTuple

from vidmine_db.db import Connection, queries, scalar
from vidmine_db.db.connection import untimed_transaction
from vidmine_db.db.locks import Lock, lock_until_commit
from vidmine_db.pipeline.read.stages import READ, due_parts
from vidmine_db.pipeline.stages import MINING
from vidmine_db.workers.queue import SHARED_QUEUE, defer

log = logging.getLogger(__name__)

WAVE = 2000  # Jobs of reading after which the later stages catch up, so that results appear.
GRACE_S = 2.0  # How long a worker may take between fetching a job and locking it.
MOST_DEATHS = 25  # A part that keeps killing its worker, for want of memory say, is given up.


def plan(conn: Connection, *, reading_first: bool = False) -> bool:
    """Queue the first stage that has work due, and tell whether any job is now live.

    A stage waits until no other has a live job. Reading goes in waves: after each, all that it
    led to is mined before the next begins, but for what can wait. With `reading_first`, files are
    queued at once.
    """
    with untimed_transaction(conn):
        lock_until_commit(conn, Lock.PLAN)
        jobs = conn.execute(queries("queue")["jobs"]).fetchall()
        queued = {(stage, part) for stage, part, _ in jobs}
        busy = [stage for stage, _, live in jobs if live]
        if busy and not reading_first:
            return True
        pending = {READ: due_parts(conn)} | {stage.name: stage.pending(conn) for stage in MINING}
        due = {
            stage: [part for part in parts if (stage, part) not in queued]
            for stage, parts in pending.items()
        }
        now = (it for it in MINING if not (due[READ] and due[it.name] and it.can_wait(conn)))
        mining = [] if busy else [stage.name for stage in now]
        order = [READ, *mining] if reading_first else [*mining, READ]
        if chosen := next((stage for stage in order if due[stage]), None):
            count = max(0, WAVE - busy.count(READ)) if chosen == READ else len(due[chosen])
            defer(conn, chosen, due[chosen][:count])
            del due[chosen][:count]
        backlogs = [list(due), [len(parts) for parts in due.values()]]
        conn.execute(queries("workers")["record_backlogs"], backlogs)
    return bool(busy or chosen)


class Withdrawn(NamedTuple):
    """A job that has left the queue, and how many of its stage were waiting, itself included."""

    stage: str
    part: str
    waiting: int


def withdraw(conn: Connection, stages: list[str]) -> Withdrawn | None:
    """Take the next job for the caller to do, if it is of these stages and there is no worker."""
    with untimed_transaction(conn):
        plan(conn)
        conn.execute(queries("queue")["use_schema"])
        row = conn.execute(queries("queue")["withdraw"], [stages]).fetchone()
    return Withdrawn(*row) if row else None


def claim(conn: Connection, video_ids: Sequence[int], queue: str) -> None:
    """Queue files for one worker alone, unless another has claimed them."""
    with untimed_transaction(conn):
        lock_until_commit(conn, Lock.PLAN)
        jobs = conn.execute(queries("queue")["jobs"])
        taken = {part for stage, part, _ in jobs if stage == READ}
        defer(conn, READ, [part for part in map(str, video_ids) if part not in taken], queue)


def rescue(conn: Connection, *, stopped: bool = False) -> None:
    """Put back the jobs of workers that have died, or that were `stopped` just now."""
    sql = queries("queue")
    with untimed_transaction(conn):
        conn.execute(sql["use_schema"])
        for job_id, stage in conn.execute(sql["abandoned"], [0 if stopped else GRACE_S]).fetchall():
            # Only the decoder touches a file, so a worker's death is never the file's doing.
            counts = not stopped and stage != READ
            if counts and _record_death(conn, job_id) >= MOST_DEATHS:
                conn.execute(sql["give_up"], [job_id])
            else:
                conn.execute(sql["requeue"], [job_id])
                log.info("Put back a job of stage %s, whose worker has gone", stage)
        conn.execute(sql["drop_orphans"], [SHARED_QUEUE])


def _record_death(conn: Connection, job_id: int) -> int:
    reason = "each worker that took it died, perhaps for want of memory"
    trouble = {"job": job_id, "errors": 0, "deaths": 1, "reason": reason}
    ((_, deaths),) = conn.execute(queries("workers")["record_trouble"], trouble)
    return int(deaths)


def forget_failed_jobs(conn: Connection) -> int:
    """Let the parts that were given up be planned again, and count them."""
    with untimed_transaction(conn):
        conn.execute(queries("queue")["use_schema"])
        return int(scalar(conn, queries("queue")["forget_failed_jobs"]))
