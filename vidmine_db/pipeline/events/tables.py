"""Move videos, events and topics between their tables and arrays."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from psycopg.abc import Params

from vidmine_db.algorithms.events.names import Words
from vidmine_db.algorithms.events.units import Units
from vidmine_db.algorithms.events.vectors import narrowed, packed, unpacked
from vidmine_db.algorithms.keywords.corpus import Flags, Floats, Ints, Matrix
from vidmine_db.db import Connection, queries, scalar
from vidmine_db.db.bulk import write_rows
from vidmine_db.pipeline.keywords.arrays import array_literal

SQL = queries("events")
DAY_SECONDS = 86400

_GROUP_COLUMNS = {
    "id": "int4",
    "size": "int4",
    "first_at": "float8",
    "last_at": "float8",
    "keyword_ids": "text",
    "vector": "bytea",
    "parent_or_events": "int4",
    "frozen": "bool",
}


def listed(ids: Ints | Iterable[int]) -> str:
    """Ids as a parameter to be cast to an array."""
    return array_literal(ids if isinstance(ids, np.ndarray) else np.fromiter(ids, np.int64))


def fetch(conn: Connection, name: str, params: Params, *dtypes: DTypeLike) -> list[NDArray[Any]]:
    """Run a named query, and give its columns as arrays."""
    rows = conn.execute(SQL[name], params, binary=True).fetchall()
    columns = zip(*rows, strict=True) if rows else [()] * len(dtypes)
    return [np.array(column, dtype) for column, dtype in zip(columns, dtypes, strict=True)]


def fetch_ids(conn: Connection, name: str, params: Params) -> Ints:
    """Run a named query of one column of ids."""
    return fetch(conn, name, params, np.int64)[0]


def look_up(keys: Ints, values: NDArray[Any], asked: Ints) -> NDArray[Any]:
    """The value of each key in `asked`, or zero where there is no such key."""
    order = np.argsort(keys)
    places = np.searchsorted(keys[order], asked)
    found = np.append(keys[order], 0)[places] == asked
    return np.append(values[order], np.zeros(1, values.dtype))[np.where(found, places, len(keys))]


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
        return cls(*fetch(conn, "videos", [listed(ids)], int, float, int, int, bool))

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
    ids, vectors, sizes, first, last, *rest = fetch(
        conn, name, params, int, object, int, float, float, *extra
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
    known, stems, videos, telling = fetch(conn, "words", [listed(ids)], int, object, int, bool)
    # A stored vector may hold a keyword that no video uses any more.
    spelled = [stem or "" for stem in look_up(known, stems, ids)]
    return vectors, Words(ids, spelled, look_up(known, videos, ids), look_up(known, telling, ids))


def collection_size(conn: Connection) -> int:
    """The number of videos among which keywords are counted."""
    return int(scalar(conn, SQL["collection_size"]))


def number(conn: Connection, table: str, ids: Ints) -> Ints:
    """Give a new id of `table` wherever `ids` has 0."""
    ids = ids.copy()
    ids[ids == 0] = fetch_ids(conn, "new_ids", [f"vidmine_data.{table}", int((ids == 0).sum())])
    return ids


def store_groups(
    conn: Connection, table: str, ids: Ints, units: Units, shown: Matrix, *extra: Ints | Flags
) -> None:
    """Insert or replace events or topics."""
    # Rounding undoes the error of having divided into days.
    seconds = (np.round(days * DAY_SECONDS, 6) for days in (units.first, units.last))
    columns = [column.tolist() for column in (ids, units.sizes, *seconds)]
    columns += [_as_arrays(shown), packed(units.vectors), *(column.tolist() for column in extra)]
    names = dict(list(_GROUP_COLUMNS.items())[: len(columns)])
    write_rows(conn, "pg_temp.new_groups", names, zip(*columns, strict=True))
    conn.execute(SQL[f"store_{table}"])


def _as_arrays(keywords: Matrix) -> list[str]:
    """The columns of each row, as the text of an array."""
    ids, starts = list(map(str, keywords.indices.tolist())), keywords.indptr.tolist()
    return ["{" + ",".join(ids[start:end]) + "}" for start, end in pairwise(starts)]
