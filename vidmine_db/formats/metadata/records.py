"""What every format gives: records, still under the file's own column names."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from vidmine_db.formats.metadata.columns import Columns
from vidmine_db.formats.metadata.streams import InputFile


class Record(NamedTuple):
    line: int
    names: tuple[str, ...]
    values: Sequence[object]
    """In the order of the names."""
    sheet: str = ""
    nested: Mapping[str, object] | None = None
    """The object as it was written, if the names include those of its nested members."""


class BadRecord(NamedTuple):
    line: int
    cause: str
    sheet: str = ""


class FileFormat(NamedTuple):
    """How to find and read one kind of metadata file."""

    name: str
    suffixes: frozenset[str]
    """Of the files that are read when they lie in a folder."""
    recognises: Callable[[InputFile], bool]
    records: Callable[[InputFile, Columns], Iterator[Record | BadRecord]]
    is_table: bool = True
    """In a table one column holds a field. Elsewhere a null gives way to the next best name."""
