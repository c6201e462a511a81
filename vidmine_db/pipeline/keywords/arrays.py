"""Move columns of `integer[]` and `real[]` to and from numpy without touching each element.

In PostgreSQL's binary form an array is a header and then a length and a value for each element.
With four-byte elements that is all 32-bit words, which numpy can lay out in one go.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from vidmine_db.algorithms.keywords.corpus import Flags, Ints
from vidmine_db.db import Connection

# Rows fetched at once. It keeps a reply far below PostgreSQL's limit of 1 GB for a value.
ROWS_A_READ = 50_000

_SIGNATURE = b"PGCOPY\n\xff\r\n\0" + bytes(8)
_ELEMENT_TYPES = {"i": 23, "f": 700}
_SEND = {"int32": "int4send", "int64": "int8send", "float64": "float8send"}
_HEADER_WORDS, _EMPTY_HEADER_WORDS = 5, 3


class Lists(NamedTuple):
    """A column of arrays: that of row i is values[starts[i]:starts[i + 1]]."""

    starts: Ints
    values: NDArray[Any]

    @classmethod
    def of(cls, lengths: Ints, values: NDArray[Any]) -> "Lists":
        """Make one from the length of each row's array."""
        return cls(np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)]), values)

    def only(self, kept: Flags) -> "Lists":
        """Keep the elements that `kept` marks."""
        return Lists(np.concatenate([[0], np.cumsum(kept)])[self.starts], self.values[kept])

    def take(self, rows: Ints) -> "Lists":
        """Give these rows, in this order."""
        lengths = np.diff(self.starts)[rows]
        return Lists.of(lengths, self.values[_places(self.starts[rows], lengths, 1)])


def _places(firsts: Ints, lengths: Ints, step: int) -> Ints:
    """Join the ranges that start at `firsts`."""
    before = np.cumsum(lengths) - lengths
    places: Ints = np.repeat(firsts - step * before, lengths) + step * np.arange(lengths.sum())
    return places


def write_lists(conn: Connection, table: str, columns: Mapping[str, NDArray[Any] | Lists]) -> None:
    """Append rows by binary COPY. A plain column's dtype must be its own, of 4 or 8 bytes."""
    widths = [
        1 + (_HEADER_WORDS + 2 * np.diff(column.starts) if isinstance(column, Lists)
             else np.full(len(column), column.itemsize // 4))
        for column in columns.values()
    ]  # fmt: skip
    row_widths = np.sum(widths, axis=0)
    row_starts = np.cumsum(row_widths) - row_widths
    words = np.full(row_widths.sum(), 4, ">i4")
    place = row_starts.copy()
    for column, width in zip(columns.values(), widths, strict=True):
        words[place] = 4 * (width - 1)
        if isinstance(column, Lists):
            lengths, kind = np.diff(column.starts), column.values.dtype.kind
            for offset, word in enumerate((1, 0, _ELEMENT_TYPES[kind], lengths, 1), 1):
                words[place + offset] = word
            elements = column.values.astype(f">{kind}4").view(">i4")
            words[_places(place + _HEADER_WORDS + 2, lengths, 2)] = elements
        else:
            halves = column.astype(column.dtype.newbyteorder(">")).view(">i4")
            words[_places(place + 1, width - 1, 1)] = halves
        place += width
    # Only the count of fields that opens each row is no whole word.
    rows = np.insert(words.view(">i2"), 2 * row_starts, len(columns))
    with conn.cursor().copy(
        f"COPY {table} ({', '.join(columns)}) FROM STDIN (FORMAT binary)"
    ) as copy:
        copy.write(_SIGNATURE)
        copy.write(rows.tobytes())
        copy.write(b"\xff\xff")


def read_lists(
    conn: Connection,
    table: str,
    video_ids: Ints,
    plain: Mapping[str, DTypeLike],
    lists: Mapping[str, DTypeLike],
) -> tuple[list[NDArray[Any]], list[Lists]]:
    """Read plain columns and array columns of some videos' rows, in no particular order."""
    packed = [f"{_SEND[np.dtype(dtype).name]}({name})" for name, dtype in plain.items()]
    for name in lists:
        packed += [f"int4send(cardinality({name}))", f"array_send({name})"]
    query = f"""SELECT {", ".join(f"coalesce(string_agg({value}, ''), '')" for value in packed)}
                FROM {table} WHERE video_id = ANY(%s::int[])"""
    pieces: list[list[NDArray[Any]]] = [[] for _ in packed]
    for start in range(0, max(len(video_ids), 1), ROWS_A_READ):
        chosen = array_literal(video_ids[start : start + ROWS_A_READ])
        (reply,) = conn.execute(query, [chosen], binary=True).fetchall()
        columns = [_native(data, dtype) for data, dtype in zip(reply, plain.values(), strict=False)]
        for index, dtype in enumerate(lists.values()):
            sizes, arrays = reply[len(plain) + 2 * index :][:2]
            lengths = _native(sizes, np.int32)
            widths = np.where(lengths > 0, _HEADER_WORDS + 2 * lengths, _EMPTY_HEADER_WORDS)
            firsts = np.cumsum(widths) - widths + _HEADER_WORDS + 1
            columns += [lengths, _native(arrays, dtype)[_places(firsts, lengths, 2)]]
        for piece, column in zip(pieces, columns, strict=True):
            piece.append(column)
    whole = [np.concatenate(piece) for piece in pieces]
    pairs = zip(whole[len(plain) :: 2], whole[len(plain) + 1 :: 2], strict=True)
    return whole[: len(plain)], [Lists.of(lengths, values) for lengths, values in pairs]


def read_packed(
    conn: Connection, query: str, params: Sequence[Any], dtypes: Sequence[DTypeLike]
) -> list[NDArray[Any]]:
    """Read a query whose one row holds each column as a `string_agg` of its binary values."""
    (reply,) = conn.execute(query, params, binary=True).fetchall()
    return [_native(data or b"", dtype) for data, dtype in zip(reply, dtypes, strict=True)]


def array_literal(numbers: Ints) -> str:
    """Write numbers for a parameter cast to `int[]`, which is quicker than adapting a list."""
    return "{" + str(numbers.tolist())[1:-1] + "}"


def _native(data: bytes, dtype: DTypeLike) -> NDArray[Any]:
    return np.frombuffer(data, np.dtype(dtype).newbyteorder(">")).astype(dtype)
