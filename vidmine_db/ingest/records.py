"""What the reader of every format gives: records, still under the file's own column names."""

from collections.abc import Sequence
from typing import NamedTuple


class Record(NamedTuple):
    line: int
    names: tuple[str, ...]
    values: Sequence[object]
    """As many as there are names."""
    sheet: str = ""


class BadRecord(NamedTuple):
    line: int
    cause: str
    sheet: str = ""


class BadValueError(ValueError):
    """One value cannot be used. The message continues a sentence that starts with the value."""
