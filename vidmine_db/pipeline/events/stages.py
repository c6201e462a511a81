"""The stage that detects events and tracks topics. Its work is imported only when there is some."""

from vidmine_db.db import Connection, queries, scalar
from vidmine_db.pipeline.events.settings import Recipe
from vidmine_db.pipeline.stage import Stage


def _due(conn: Connection) -> list[str]:
    # Each step goes on from the queue and pool that the last one left, so there is one part.
    return ["next"] if scalar(conn, queries("events")["due"], [str(Recipe.current(conn))]) else []


def _run(conn: Connection, part: str) -> None:
    from vidmine_db.pipeline.events.step import take_step

    take_step(conn)


EVENTS = Stage("events", _due, _run)
