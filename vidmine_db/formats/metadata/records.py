"""What the reader of every format gives: records, still under the file's own column names."""

from collections.abc import Sequence
from typing import NamedTuple


class Record(NamedTuple):
    line: int
    names: tuple[str, ...]
    values: Sequence[object]
    """In the order of the names. A row of a table may end after the last column that is used."""
    sheet: str = ""


class BadRecord(NamedTuple):
    line: int
    cause: str
    sheet: str = ""


class BadValueError(ValueError):
    """One value cannot be used. The message continues a sentence that starts with the value."""
