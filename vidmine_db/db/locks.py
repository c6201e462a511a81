"""PostgreSQL's advisory locks, by which workers and commands take turns."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum

from vidmine_db.db.connection import Connection


class Lock(IntEnum):
    """The first key of a lock, set far from other programs' small numbers.

    In `sql/internal`, a name such as `Lock.EVENTS` stands for its number.
    """

    MIGRATE = 0x76690001
    PLAN = 0x76690002
    JOB = 0x76690003
    DECODE = 0x76690004
    ADD = 0x76690005
    GRAPHS = 0x76690030
    LARGE_GROUP = 0x76690032
    VOCABULARY = 0x76690040
    WINDOW = 0x76690041
    SEARCH = 0x76690042
    EVENTS = 0x76690050
    CLASSES = 0x76690060
    SETTINGS = 0x76690101
    PARTITION = 0x76690102
    SHARD = 0x76690103


def lock_until_commit(conn: Connection, lock: Lock, key: int = 0, *, shared: bool = False) -> None:
    """Wait for a lock, and hold it to the end of the transaction."""
    _call(conn, "xact_lock_shared" if shared else "xact_lock", lock, [key])


def lock_until_released(conn: Connection, lock: Lock, keys: Sequence[int]) -> None:
    """Wait for some locks, and hold them until `release_all` or the end of the connection."""
    _call(conn, "lock", lock, keys)


def release_all(conn: Connection) -> None:
    """Release every lock that is held beyond a transaction."""
    conn.execute("SELECT pg_advisory_unlock_all()")


@contextmanager
def locked(conn: Connection, lock: Lock, keys: Sequence[int]) -> Iterator[None]:
    """Hold some locks over any number of transactions."""
    try:
        lock_until_released(conn, lock, keys)
        yield
    finally:
        if not conn.broken:
            _call(conn, "unlock", lock, keys)


def _call(conn: Connection, function: str, lock: Lock, keys: Sequence[int]) -> None:
    # Keys are always taken in ascending order, so that two jobs cannot wait for each other.
    query = f"SELECT pg_advisory_{function}(%s::int, key) FROM unnest(%s::int[]) key"
    conn.execute(query, [int(lock), sorted(keys)])
