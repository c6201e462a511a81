"""The stage that detects events and tracks topics. Its work is imported only when there is some."""

from collections.abc import Collection
from typing import Any

from vidmine_db.db import Connection, due, queries, scalar
from vidmine_db.db.locks import Lock, lock_until_commit
from vidmine_db.pipeline.events.settings import EVENT_SIMILARITY, IDLE_DAYS, TOPIC_SIMILARITY
from vidmine_db.pipeline.keywords.settings import ALPHA, ITERATIONS, METHOD, REACH
from vidmine_db.pipeline.settings import Setting
from vidmine_db.pipeline.stage import Stage

_OWN: list[Setting[Any]] = [METHOD, IDLE_DAYS, EVENT_SIMILARITY, TOPIC_SIMILARITY]


def _has_unplaced(conn: Connection) -> bool:
    """Whether a video or an event waits for its place, or a group has lost a member."""
    marked = due.earliest(conn, "events") or due.earliest(conn, "topics")
    return bool(marked or scalar(conn, queries("events")["any_stale"]))


def _pending(conn: Connection) -> list[str]:
    # Each step goes on from the queue and pool that the last one left, so there is one part.
    waiting = _has_unplaced(conn) or scalar(conn, queries("events")["any_unnamed"])
    return ["next"] if waiting else []


def _run(conn: Connection, part: str) -> None:
    from vidmine_db.pipeline.events.naming import name_some
    from vidmine_db.pipeline.events.step import take_step
    from vidmine_db.pipeline.keywords.loading import by_index

    with conn.transaction():
        lock_until_commit(conn, Lock.EVENTS)
        by_index(conn)
        if _has_unplaced(conn):
            take_step(conn)
        if not _has_unplaced(conn):
            name_some(conn)


def _start_over(conn: Connection, changed: Collection[Setting[Any]]) -> None:
    # Only the paper's method takes its vectors as they were propagated.
    if METHOD.get(conn) == "paper" or any(setting in changed for setting in _OWN):
        lock_until_commit(conn, Lock.EVENTS)
        conn.execute(queries("events")["start_over"])


EVENTS = Stage("events", _pending, _run, [*_OWN, ALPHA, ITERATIONS, REACH], _start_over)
STAGES = [EVENTS]
