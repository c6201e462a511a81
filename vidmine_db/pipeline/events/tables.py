"""Move videos, events and topics between their tables and arrays."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from psycopg.abc import Params

from vidmine_db.algorithms.arrays import Flags, Floats, Ints, Lists, look_up
from vidmine_db.algorithms.events.names import Words
from vidmine_db.algorithms.events.units import Units
from vidmine_db.algorithms.sparse import Matrix, narrowed, packed, unpacked
from vidmine_db.db import Connection, bulk, queries, scalar

SQL = queries("events")
DAY_SECONDS = 86400


@dataclass(frozen=True)
class Videos:
    """Videos in order of time, the undated ones last."""

    ids: Ints
    seconds: Floats
    # Hashes of the title and the day, and of the channel.
    twins: Ints
    channels: Ints
    # Whether it is a file of which nothing is known but its name.
    bare: Flags

    @classmethod
    def load(cls, conn: Connection, ids: Ints) -> "Videos":
        """Read those of the videos that exist."""
        return cls(*bulk.read(conn, SQL["videos"], [ids], int, float, int, int, bool))

    @property
    def days(self) -> Floats:
        """Since the epoch, or NaN."""
        return self.seconds / DAY_SECONDS

    def __add__(self, other: "Videos") -> "Videos":
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        both = Videos(*(np.concatenate(pair) for pair in pairs))
        return both[np.lexsort((both.twins, both.seconds))]

    def __getitem__(self, rows: Ints | Flags) -> "Videos":
        return Videos(*(column[rows] for column in vars(self).values()))


def load_groups(
    conn: Connection, name: str, params: Params, *extra: DTypeLike
) -> tuple[Ints, Units, list[NDArray[Any]]]:
    """Read stored events or topics: their ids, their units, and any further columns."""
    ids, vectors, sizes, first, last, *rest = bulk.read(
        conn, SQL[name], params, int, object, int, float, float, *extra
    )
    first, last = first / DAY_SECONDS, last / DAY_SECONDS
    units = Units(
        unpacked([vector or b"" for vector in vectors]),
        sizes,
        first,
        last,
        (first + last) / 2,
        (last - first) ** 2 / 12,
        np.ones(len(ids), bool),
    )
    return ids, units, rest


def load_words(conn: Connection, vectors: Matrix) -> tuple[Matrix, Words]:
    """Narrow vectors to the keywords that they use, and read what is known of those."""
    vectors, ids = narrowed(vectors)
    known, stems, videos, telling = bulk.read(conn, SQL["words"], [ids], int, object, int, bool)
    # A stored vector may hold a keyword that no video uses any more.
    spelled = [stem or "" for stem in look_up(known, stems, ids)]
    return vectors, Words(ids, spelled, look_up(known, videos, ids), look_up(known, telling, ids))


def collection_size(conn: Connection) -> int:
    """The number of videos among which keywords are counted."""
    return int(scalar(conn, SQL["collection_size"]))


def number(conn: Connection, table: str, ids: Ints) -> Ints:
    """Give a new id of `table` wherever `ids` has 0."""
    ids = ids.copy()
    ids[ids == 0] = bulk.read_ids(
        conn, SQL["new_ids"], [f"vidmine_data.{table}", int((ids == 0).sum())]
    )
    return ids


def store_groups(
    conn: Connection, table: str, ids: Ints, units: Units, shown: Matrix, **extra: Ints | Flags
) -> None:
    """Insert or replace events or topics, with their further columns in `extra`."""
    whole_numbers = {"id": ids, "size": units.sizes, **extra}
    columns: bulk.Columns = {
        **{name: column.astype(np.int32) for name, column in whole_numbers.items()},
        # Rounding undoes the error of having divided into days.
        "first_at": np.round(units.first * DAY_SECONDS, 6),
        "last_at": np.round(units.last * DAY_SECONDS, 6),
        "keyword_ids": Lists(shown.indptr, shown.indices.astype(np.int32)),
        "vector": packed(units.vectors),
    }
    bulk.write(conn, "pg_temp.new_groups", columns)
    conn.execute(SQL[f"store_{table}"])
