"""A step of the pipeline, as the scheduler sees it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

from vidmine_db.db import due
from vidmine_db.db.connection import Connection, scalar
from vidmine_db.db.sql_files import queries
from vidmine_db.pipeline.settings import Setting


class StalledError(Exception):
    """A part ended without an error, and yet came no nearer to being done."""


@dataclass(frozen=True)
class Stage:
    """Work that the tables show to be due, in parts that workers can do side by side."""

    name: str
    """One or two words for people, such as `link` or `neighbours`."""
    pending: Callable[[Connection], Sequence[str]]
    """Names the parts that are due. It is called often, only reads, and imports nothing heavy."""
    run: Callable[[Connection, str], None]
    """Does one part, and commits the result together with the mark that it is done.

    It may be killed at any point, repeated, or run while new input arrives.
    """

    settings: Sequence[Setting[Any]] = ()
    """Those that it depends on. Declaring one here is what makes it known to `vidmine settings`."""

    redo: Callable[[Connection, Collection[Setting[Any]]], None] | None = None
    """Marks as due the work that a change of these settings undoes, once they are adopted."""

    can_wait: Callable[[Connection], bool] = lambda conn: False
    """Whether its work is better left to pile up while there are more files to read."""

    def advance(self, conn: Connection, part: str) -> None:
        """Run a part as a worker does. One that gets nowhere fails, or it would recur for ever."""
        refresh_statistics(conn)
        before = _rows_written(conn)
        self.run(conn, part)
        refresh_statistics(conn)
        if before is not None and _rows_written(conn) == before and part in self.pending(conn):
            raise StalledError("it changed no row, and is still due")


def when_marked(stage: str) -> Callable[[Connection], list[str]]:
    """`pending` for a stage that one worker does, step by step, while it has any mark."""
    return lambda conn: ["next"] if due.earliest(conn, stage) else []


def refresh_statistics(conn: Connection) -> None:
    """Analyse the tables that have outgrown their statistics, by this transaction's rows too.

    PostgreSQL takes a table that was analysed when empty to hold one row, however much it grows,
    and then joins it in quadratic time. So a job that fills a table and then joins it calls this
    in between.
    """
    conn.execute(queries("workers")["refresh_statistics"])
    # Foreign keys and triggers keep the plans that they made when the tables were smaller.
    conn.execute("DISCARD PLANS")


def _rows_written(conn: Connection) -> int | None:
    conn.execute(queries("workers")["flush_counts"])
    written: int | None = scalar(conn, queries("workers")["rows_written"])
    return written
