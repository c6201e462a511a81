"""Move many values at once between PostgreSQL and Python, without touching each in Python.

A numpy array can also be a query's parameter, as in `id = ANY (%s::int[])`.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray
from psycopg.abc import Params
from psycopg.types.string import BytesBinaryDumper

from vidmine_db.algorithms.arrays import Ints, Lists, ranges, starts_of
from vidmine_db.db.connection import Connection, scalar

Columns: TypeAlias = Mapping[str, NDArray[Any] | Lists]

VIDEOS_A_READ = 50_000
"""Rows that `read_lists` fetches at once. It keeps a reply far below PostgreSQL's 1 GB."""
DIGITS = 3
"""The decimals to which `replace_rows` rounds, so that a `real` compares equal when read back."""

# PostgreSQL's number for each type, and its function that gives a value's binary form.
_TYPES = {"i4": (23, "int4"), "i8": (20, "int8"), "f4": (700, "float4"), "f8": (701, "float8")}
# In binary form an array is this many 32-bit words, and then each element's length and value.
_HEADER_WORDS, _EMPTY_HEADER_WORDS = 5, 3


def write(conn: Connection, table: str, columns: Columns) -> None:
    """Append rows. Each dtype must be its column's own: int32, int64, float32 or float64.

    `Lists` of numbers fill a column of arrays, and `Lists` of records or raw bytes a `bytea`.
    """
    pieces = [piece for column in columns.values() for piece in _encoded(column)]
    lengths = np.column_stack([piece.lengths for piece in pieces])
    owners = np.repeat(
        np.tile(np.arange(len(pieces), dtype=np.uint8), len(lengths)), lengths.ravel()
    )
    words = np.empty(len(owners), ">i4")
    for number, piece in enumerate(pieces):
        words[owners == number] = piece.values
    # Only the count of fields that opens each row is no whole word.
    rows = np.insert(words.view(">i2"), 2 * starts_of(lengths.sum(axis=1))[:-1], len(columns))
    with conn.cursor().copy(_copy_into(table, columns)) as copy:
        for data in (b"PGCOPY\n\xff\r\n\0" + bytes(8), rows.tobytes(), b"\xff\xff"):
            copy.write(data)


def _encoded(column: NDArray[Any] | Lists) -> Iterator[Lists]:
    """A column's fields in COPY's binary form, as pieces of 32-bit words that follow each other."""
    if not isinstance(column, Lists):
        yield _same_lengths(_with_sizes(column))
        return
    values, lengths = column.values, column.lengths
    size = values.itemsize // 4
    if values.dtype.kind == "V":
        yield _same_lengths(4 * size * lengths[:, None])
        yield Lists(column.starts * size, np.asarray(values).view(">i4"))
        return
    field_bytes = 4 * (_HEADER_WORDS + (1 + size) * lengths)
    header = field_bytes, 1, 0, _TYPES[values.dtype.str[1:]][0], lengths, 1
    yield _same_lengths(np.column_stack(np.broadcast_arrays(*header)))
    yield Lists(column.starts * (1 + size), _with_sizes(values).ravel())


def _with_sizes(values: NDArray[Any]) -> Ints:
    """A row of words for each value: its size in bytes, and then itself."""
    cells = np.empty(len(values), [("size", ">i4"), ("value", values.dtype.newbyteorder(">"))])
    cells["size"], cells["value"] = values.itemsize, values
    return cells.view(">i4").reshape(-1, 1 + values.itemsize // 4)


def _same_lengths(rows: Ints) -> Lists:
    return Lists(np.arange(len(rows) + 1) * rows.shape[1], rows.ravel())


def _copy_into(table: str, columns: Iterable[str]) -> str:
    return f"COPY {table} ({', '.join(columns)}) FROM STDIN (FORMAT binary)"


def write_rows(
    conn: Connection, table: str, columns: Mapping[str, str], rows: Iterable[Sequence[Any]]
) -> None:
    """Append rows of Python values. `columns` maps each name to its SQL type, such as `text[]`."""
    cursor = conn.cursor()
    # For a type given by name, psycopg would choose a dumper that is written in Python.
    cursor.adapters.register_dumper(bytes, BytesBinaryDumper)
    with cursor.copy(_copy_into(table, columns)) as copy:
        copy.set_types(list(columns.values()))
        for row in rows:
            copy.write_row(row)


def append_rows(conn: Connection, table: str, rows: Iterable[Sequence[Any]]) -> None:
    """Append whole rows as text, which needs no types and is slower than `write_rows`."""
    with conn.cursor().copy(f"COPY {table} FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row)


def replace_rows(
    conn: Connection, table: str, owners: Sequence[int], rows: Iterable[Sequence[Any]]
) -> None:
    """Make `rows` all that a table holds for these values of its first column.

    Only the rows that differ are touched.
    """
    first = "SELECT attname FROM pg_attribute WHERE attrelid = %s::regclass AND attnum = 1"
    query = f"SELECT ctid, * FROM {table} WHERE {scalar(conn, first, [table])} = ANY (%b::int[])"
    new = {tuple(round(v, DIGITS) if isinstance(v, float) else v for v in row) for row in rows}
    stored = {tuple(values): place for place, *values in conn.execute(query, [owners])}
    if stale := [place for row, place in stored.items() if row not in new]:
        conn.execute(f"DELETE FROM {table} WHERE ctid = ANY (%s::tid[])", [stale])
    if added := new - stored.keys():
        append_rows(conn, table, sorted(added, key=lambda row: row[0]))


def upsert(conn: Connection, table: str, query: str, params: Params | None = None) -> None:
    """Insert a query's rows into a private table by column name, replacing those that differ."""
    rows = f"SELECT * FROM ({query.rstrip().removesuffix(';')}) new"
    names = [column.name for column in conn.execute(f"{rows} LIMIT 0", params).description or ()]
    own, old, new = (", ".join(row + name for name in names) for row in ("", "old.", "excluded."))
    conn.execute(
        f"INSERT INTO vidmine_data.{table} AS old ({own}) {rows}"
        f" ON CONFLICT ON CONSTRAINT {table}_pkey"
        f" DO UPDATE SET ({own}) = ({new}) WHERE ({old}) IS DISTINCT FROM ({new})",
        params,
    )


def read(conn: Connection, query: str, params: Params, *dtypes: DTypeLike) -> list[NDArray[Any]]:
    """Give a query's columns as arrays. For millions of rows, `read_packed` is much faster."""
    rows = conn.execute(query, params, binary=True).fetchall()
    columns = zip(*rows, strict=True) if rows else [()] * len(dtypes)
    return [np.array(column, dtype) for column, dtype in zip(columns, dtypes, strict=True)]


def read_ids(conn: Connection, query: str, params: Params) -> Ints:
    """Read a query of one column of whole numbers."""
    return read(conn, query, params, np.int64)[0]


def read_packed(conn: Connection, query: str, params: Params, *dtypes: str) -> list[NDArray[Any]]:
    """Read a query whose one row holds each column as a `string_agg` of its binary values.

    They are big-endian, as `int4send` gives them, unless the dtype starts with `<`.
    """
    (reply,) = conn.execute(query, params, binary=True).fetchall()
    return [
        np.frombuffer(data or b"", dtype if "<" in dtype else f">{dtype}").astype(dtype, copy=False)
        for data, dtype in zip(reply, dtypes, strict=True)
    ]


def read_lists(
    conn: Connection,
    table: str,
    video_ids: Ints,
    plain: Mapping[str, str],
    lists: Mapping[str, str],
) -> tuple[list[NDArray[Any]], list[Lists]]:
    """Read some videos' rows, in no particular order: plain columns, and arrays of i4 or f4."""
    sent = [f"{_TYPES[dtype][1]}send({name})" for name, dtype in plain.items()]
    dtypes = list(plain.values())
    for name, dtype in lists.items():
        sent += [f"int4send(cardinality({name}))", f"array_send({name})"]
        dtypes += ["i4", dtype]
    packed = ", ".join(f"string_agg({value}, '')" for value in sent)
    query = f"SELECT {packed} FROM {table} WHERE video_id = ANY (%s::int[])"
    batches = []
    for batch in np.array_split(video_ids, 1 + len(video_ids) // VIDEOS_A_READ):
        columns = read_packed(conn, query, [batch], *dtypes)
        for index in range(len(plain), len(columns), 2):
            lengths = columns[index]
            words = np.where(lengths > 0, _HEADER_WORDS + 2 * lengths, _EMPTY_HEADER_WORDS)
            firsts = starts_of(words)[:-1] + _HEADER_WORDS + 1
            columns[index + 1] = columns[index + 1][ranges(firsts, lengths, 2)]
        batches.append(columns)
    whole = [np.concatenate(column) for column in zip(*batches, strict=True)]
    pairs = zip(whole[len(plain) :: 2], whole[len(plain) + 1 :: 2], strict=True)
    return whole[: len(plain)], [Lists.of(lengths, values) for lengths, values in pairs]
