"""The job queue. Only this module and the SQL files named `queue` know procrastinate."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import procrastinate
from procrastinate.exceptions import ConnectorException
from procrastinate.jobs import Job
from procrastinate.manager import JobManager
from psycopg import AsyncConnection

from vidmine_db.db import Connection, queries

TASK = "run_part"
SHARED_QUEUE = "vidmine"
RETRY_S = 1  # The pause before a failed job is tried again.


class JobError(Exception):
    """A try has failed, and has been counted against its job."""


class GivenUpError(JobError):
    """A job has failed too often to be tried again."""


class _UnlessGivenUp(procrastinate.BaseRetryStrategy):
    def get_retry_decision(
        self, *, exception: BaseException, job: Job
    ) -> procrastinate.RetryDecision | None:
        if isinstance(exception, GivenUpError):
            return None
        return procrastinate.RetryDecision(retry_in={"seconds": RETRY_S})


def defer(conn: Connection, stage: str, parts: Sequence[str], queue: str = SHARED_QUEUE) -> None:
    """Make a job of each part, in the caller's transaction."""
    job = Job(queue=queue, task_name=TASK, lock=None, queueing_lock=None)
    if jobs := [job.evolve(task_kwargs={"stage": stage, "part": part}) for part in parts]:
        conn.execute(queries("queue")["use_schema"])
        JobManager(procrastinate.SyncPsycopgConnector()).batch_defer_jobs(jobs, connection=conn)


async def serve(
    parameters: dict[str, Any],
    session_sql: str,
    queues: list[str],
    wait_for_jobs: Callable[[], None],
    do: Callable[[int, str, str], None],
) -> None:
    """Wait for jobs and `do` them, in turns, until either raises anything but a `JobError`.

    The queue has a connection of its own, opened with `parameters` and set up by `session_sql`.
    """
    loop, errors = asyncio.get_running_loop(), list[Exception]()

    async def configure(conn: AsyncConnection[Any]) -> None:
        await conn.execute(session_sql + queries("queue")["session"])

    def run_part(context: procrastinate.JobContext, /, stage: str, part: str) -> None:
        assert context.job.id
        try:
            do(context.job.id, stage, part)
        except Exception as error:
            if not isinstance(error, JobError):
                # The worker is in trouble, and not the job, so it fetches no more.
                errors.append(error)
                loop.call_soon_threadsafe(draining.cancel)
            raise

    connector = procrastinate.PsycopgConnector(
        kwargs=parameters | {"autocommit": True},
        configure=configure,
        min_size=1,
        max_size=1,
        timeout=3,
    )
    app = procrastinate.App(connector=connector)
    app.task(name=TASK, pass_context=True, retry=_UnlessGivenUp())(run_part)
    try:
        async with app.open_async():
            while not errors:
                wait_for_jobs()
                draining: asyncio.Task[None] = asyncio.create_task(_drain(app, queues))
                with suppress(asyncio.CancelledError):
                    await draining
            raise errors[0]
    except ConnectorException as error:
        raise error.__cause__ or error from None


async def _drain(app: procrastinate.App, queues: list[str]) -> None:
    await app.run_worker_async(
        queues=queues,
        wait=False,
        listen_notify=False,
        install_signal_handlers=False,
        delete_jobs="successful",
        # Locks show who is alive, because a heartbeat stops while compiled code holds the GIL.
        stalled_worker_timeout=3600,
    )
