"""Move videos, events and topics between their tables and arrays."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from psycopg.abc import Params

from vidmine_db.algorithms.arrays import Flags, Floats, Ints, Lists
from vidmine_db.algorithms.events.units import Units
from vidmine_db.algorithms.sparse import Matrix, packed, unpacked
from vidmine_db.db import Connection, bulk, queries

SQL = queries("events")
DAY_SECONDS = 86400
OWN_COLUMNS = {
    "events": "topic_id, frozen = 1 AS frozen",
    "topics": "events, keyword_ids[1] AS first_keyword, keyword_ids[2] AS second_keyword",
}


@dataclass(frozen=True)
class Videos:
    """Videos in order of time, the undated ones last."""

    ids: Ints
    seconds: Floats
    # Hashes of the title and the day, and of the channel.
    title_days: Ints
    channels: Ints
    # Whether it is a file of which nothing is known but its name.
    bare: Flags
    # Whether a person took it out of its event.
    taken_out: Flags

    @classmethod
    def load(cls, conn: Connection, ids: Ints) -> "Videos":
        """Read those of the videos that exist."""
        return cls(*bulk.read(conn, SQL["videos"], [ids], int, float, int, int, bool, bool))

    @property
    def days(self) -> Floats:
        """Since the epoch, or NaN."""
        return self.seconds / DAY_SECONDS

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
    middle, variance = (first + last) / 2, (last - first) ** 2 / 12
    matrix = unpacked([vector or b"" for vector in vectors])
    return ids, Units(matrix, sizes, first, last, middle, variance, np.ones(len(ids), bool)), rest


def assign_ids(conn: Connection, table: str, ids: Ints) -> None:
    """Put a new id of `table` wherever `ids` has 0."""
    asked = [f"vidmine_data.{table}", int((ids == 0).sum())]
    ids[ids == 0] = bulk.read_ids(conn, SQL["new_ids"], asked)


def store_groups(
    conn: Connection, table: str, ids: Ints, units: Units, shown: Matrix, **extra: Ints | Flags
) -> None:
    """Insert or replace events or topics, with their further columns in `extra`."""
    whole_numbers = {"id": ids, "size": units.sizes, **extra}
    columns: bulk.Columns = {
        **{name: column.astype(np.int32) for name, column in whole_numbers.items()},
        # Rounding undoes the error of having divided into days.
        "since": np.round(units.first * DAY_SECONDS, 6),
        "until": np.round(units.last * DAY_SECONDS, 6),
        "keyword_ids": Lists(shown.indptr, shown.indices.astype(np.int32)),
        "vector": packed(units.vectors),
    }
    conn.execute(SQL["create_new_groups"])
    bulk.write(conn, "pg_temp.new_groups", columns)
    bulk.upsert(conn, table, SQL["new_groups"].format(own=OWN_COLUMNS[table]))
