"""Write results so that only the rows that differ are touched."""

from collections.abc import Iterable, Sequence
from typing import Any

from vidmine_db.db import Connection, scalar

DIGITS = 3


def replace_rows(
    conn: Connection, table: str, videos: Sequence[int], rows: Iterable[Sequence[Any]]
) -> None:
    """Make `rows` all that a table holds for these videos, which its first column names."""
    name = f"vidmine_data.{table}"
    owner = scalar(
        conn,
        "SELECT attname FROM pg_attribute WHERE attrelid = %s::regclass AND attnum = 1",
        [name],
    )
    new = {tuple(round(v, DIGITS) if isinstance(v, float) else v for v in row) for row in rows}
    stale = []
    stored = conn.execute(f"SELECT ctid, * FROM {name} WHERE {owner} = ANY (%b::int[])", [videos])
    for place, *values in stored:
        try:
            new.remove(tuple(values))
        except KeyError:
            stale.append(place)
    if stale:
        conn.execute(f"DELETE FROM {name} WHERE ctid = ANY (%s::tid[])", [stale])
    if new:
        with conn.cursor().copy(f"COPY {name} FROM STDIN") as copy:
            for row in sorted(new, key=lambda row: row[0]):
                copy.write_row(row)
