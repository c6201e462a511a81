"""Marks that say which items a stage has yet to do.

An item is the number of a video, a content or a time window: each stage knows which. Triggers
make most marks (see `sql/internal/01_due.sql`), and a stage removes those that it has answered in
the transaction that stores its result. A mark is never updated, so a change that arrives while
its item is being worked on leaves a mark of its own.
"""

from collections.abc import Sequence
from typing import NamedTuple

from vidmine_db.db.connection import Connection, scalar
from vidmine_db.db.sql_files import queries


class Marks(NamedTuple):
    """Marks that a job has seen and not yet answered."""

    stage: str
    ids: list[int]
    items: list[int]
    """The distinct items that they name, in ascending order."""


def mark(conn: Connection, stage: str, items: Sequence[int]) -> None:
    """Make some items due."""
    conn.execute(queries("due")["mark"], [stage, items])


def earliest(conn: Connection, stage: str, most: int = 1) -> list[int]:
    """The items of the marks that `take` would remove next. Empty when nothing is due."""
    return [item for (item,) in conn.execute(queries("due")["earliest"], [stage, most])]


def ranges(conn: Connection, stage: str, size: int) -> list[int]:
    """The first number of each range of `size` items that has a mark."""
    rows = conn.execute(queries("due")["ranges"], {"stage": stage, "size": size})
    return [first for (first,) in rows]


def take(conn: Connection, stage: str, most: int | None = None) -> list[int]:
    """Remove the earliest marks in the caller's transaction, and give their distinct items."""
    return [item for (item,) in conn.execute(queries("due")["take"], [stage, most])]


def take_items(conn: Connection, stage: str, items: Sequence[int]) -> None:
    """Remove all marks of some items, in the caller's transaction."""
    conn.execute(queries("due")["take_items"], [stage, items])


def between(conn: Connection, stage: str, first: int, last: int) -> Marks:
    """Note the marks of a range of items, for a job that works before it opens a transaction."""
    ((ids, items),) = conn.execute(queries("due")["between"], [stage, first, last], binary=True)
    return Marks(stage, ids or [], items or [])


def answer(conn: Connection, marks: Marks) -> bool:
    """Remove marks that `between` noted, and tell whether no other job had removed any."""
    asked = [marks.stage, marks.items[0], marks.items[-1], marks.ids]
    return bool(scalar(conn, queries("due")["answer"], asked) == len(marks.ids))
