"""Move many rows at once, by binary COPY."""

import struct
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from psycopg.abc import Params

from vidmine_db.db.connection import Connection

_HEADER = b"PGCOPY\n\xff\r\n\0" + struct.pack(">ii", 0, 0)
_TRAILER = struct.pack(">h", -1)
ROWS_A_WRITE = 100_000  # Bounds the memory of the encoded copy.


def _row_layout(fields: Sequence[tuple[np.dtype[Any], tuple[int, ...]]]) -> np.dtype[Any]:
    """COPY's binary row: a count of fields, then each field's length and big-endian value."""
    layout: list[tuple[Any, ...]] = [("count", ">i2")]
    for index, (dtype, shape) in enumerate(fields):
        layout += [(f"length{index}", ">i4"), (f"value{index}", dtype.newbyteorder(">"), shape)]
    return np.dtype(layout)


def write_arrays(conn: Connection, table: str, columns: Mapping[str, NDArray[Any]]) -> None:
    """Append parallel arrays to a table.

    Each dtype must be its column's: int16, int32, int64, float32, float64 or bool.
    The rows of a two-dimensional uint8 array fill a `bytea` column.
    """
    arrays = list(columns.values())
    layout = _row_layout([(array.dtype, array.shape[1:]) for array in arrays])
    statement = f"COPY {table} ({', '.join(columns)}) FROM STDIN (FORMAT binary)"
    with conn.cursor().copy(statement) as copy:
        copy.write(_HEADER)
        for start in range(0, len(arrays[0]), ROWS_A_WRITE):
            rows = np.empty(min(ROWS_A_WRITE, len(arrays[0]) - start), layout)
            rows["count"] = len(arrays)
            for index, array in enumerate(arrays):
                rows[f"length{index}"] = layout[f"value{index}"].itemsize
                rows[f"value{index}"] = array[start : start + ROWS_A_WRITE]
            copy.write(rows.tobytes())
        copy.write(_TRAILER)


def write_rows(
    conn: Connection, table: str, columns: Mapping[str, str], rows: Iterable[Sequence[Any]]
) -> None:
    """Append rows of any types. `columns` maps each name to its SQL type, such as `text[]`."""
    statement = f"COPY {table} ({', '.join(columns)}) FROM STDIN (FORMAT binary)"
    with conn.cursor().copy(statement) as copy:
        copy.set_types(list(columns.values()))
        for row in rows:
            copy.write_row(row)


def read_arrays(
    conn: Connection, query: str, params: Params | None, dtypes: Sequence[DTypeLike]
) -> list[NDArray[Any]]:
    """Read a query's columns, which must be of exactly these types and never null.

    libpq hands over a row at a time, so pack millions of values into `bytea` instead.
    """
    types = [np.dtype(dtype) for dtype in dtypes]
    statement = f"COPY ({query.strip().removesuffix(';')}\n) TO STDOUT (FORMAT binary)"
    data = bytearray()
    with conn.cursor().copy(statement, params) as copy:
        for block in copy:
            data += block
    layout = _row_layout([(dtype, ()) for dtype in types])
    rows = np.frombuffer(memoryview(data)[len(_HEADER) : -len(_TRAILER)], layout)
    if any((rows[f"length{index}"] != dtype.itemsize).any() for index, dtype in enumerate(types)):
        raise ValueError(f"The query's columns hold nulls or are not of types {types}.")
    return [rows[f"value{index}"].astype(dtype) for index, dtype in enumerate(types)]
