"""Stream the rows of metadata files into a temporary table."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC

from vidmine_db.db import Connection, bulk, queries
from vidmine_db.errors import UnreadableError
from vidmine_db.formats import names
from vidmine_db.formats.metadata.reader import MetadataReader, Row, UnrelatedError
from vidmine_db.formats.report import Problem, refusal
from vidmine_db.pipeline.ingest.files import DiskFile, Files

COLUMNS = {
    "position": "int8",
    "source": "int4",
    "line": "int4",
    **dict.fromkeys(("key", "external_id", "title", "tags", "channel", "category"), "text"),
    "published_at": "timestamptz",
    "location": "bytea",
}
# Joins a row's tags in the temporary table. No tag holds a control character.
TAG_SEPARATOR = "\x1f"
PROGRESS_ROWS = 5_000

# Whole numbers of up to this many digits may count rows. Sites' ids are longer.
ROW_NUMBER_DIGITS = 7
# They are taken to if the least is below this, or if at least this many nearly fill their range.
FIRST_ROW_NUMBERS = 1_000
DENSE_ROWS = 10


@dataclass
class Table:
    """A file, or a sheet of one."""

    number: int
    reader: MetadataReader
    sheet: str
    numbers: int = 0
    least: int = 10**ROW_NUMBER_DIGITS
    greatest: int = 0
    has_fileless_rows: bool = False

    def count(self, external_id: str) -> None:
        if (
            len(external_id) <= ROW_NUMBER_DIGITS
            and external_id.isascii()
            and external_id.isdigit()
        ):
            self.numbers += 1
            number = int(external_id)
            # 001 starts a count, while 007 alone is a name.
            if external_id[0] != "0" or number <= 1:
                self.least, self.greatest = min(self.least, number), max(self.greatest, number)

    @property
    def has_row_numbers(self) -> bool:
        dense = self.numbers >= DENSE_ROWS and 0 < self.greatest - self.least < 2 * self.numbers
        return self.least < FIRST_ROW_NUMBERS or dense

    @property
    def numbering(self) -> str:
        """What the keys of its rows start with, if their ids mean nothing outside this table."""
        return f"row:{_digest(names.shown(self.reader.path), self.sheet)}:"


@dataclass
class Incoming:
    """What was read. The rows themselves are in `pg_temp.incoming`."""

    files: Files
    on_progress: Callable[[str, int], None]
    tables: list[Table] = field(default_factory=list)
    readers: list[MetadataReader] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    refused: list[Problem] = field(default_factory=list)
    rows: int = 0
    has_rows_without_id: bool = False

    def load(self, conn: Connection, readers: Iterable[MetadataReader]) -> None:
        bulk.write_rows(conn, "pg_temp.incoming", COLUMNS, self._all_rows(readers))
        read = set(map(id, self.readers))
        if broken := [table.number for table in self.tables if id(table.reader) not in read]:
            conn.execute(queries("ingest")["drop_sources"], [broken])

    def _all_rows(self, readers: Iterable[MetadataReader]) -> Iterator[tuple[object, ...]]:
        for reader in readers:
            try:
                yield from self._rows(reader)
            except UnrelatedError:
                self.passed_over.append(names.shown(reader.path))
            except UnreadableError as error:
                self.refused.append(refusal(reader.path, str(error)))
            else:
                self.readers.append(reader)

    def _rows(self, reader: MetadataReader) -> Iterator[tuple[object, ...]]:
        table = None
        described: dict[bytes, tuple[DiskFile, Row]] = {}
        for row in reader.rows():
            if table is None or table.sheet != row.sheet:
                table = Table(len(self.tables), reader, row.sheet)
                self.tables.append(table)
            location = self._locate(row, row.path, reader, described) if row.path else None
            table.has_fileless_rows |= location is None
            if row.id:
                table.count(row.id)
                key = f"id:{row.id}"
            elif location:
                key = None
            else:
                self.has_rows_without_id = True
                time = row.published_at and row.published_at.astimezone(UTC)
                key = f"text:{_digest(row.title, row.channel, time)}"
            tags = None if row.tags is None else TAG_SEPARATOR.join(row.tags)
            self.rows += 1
            place = (self.rows, table.number, row.line)
            text = (key, row.id, row.title, tags, row.channel, row.category)
            yield *place, *text, row.published_at, location
            if self.rows % PROGRESS_ROWS == 1:
                self.on_progress(f"Reading {names.shown(os.path.basename(reader.path))}", self.rows)
        for file, _ in described.values():
            self.files.meet(file)

    def _locate(
        self,
        row: Row,
        path: str,
        reader: MetadataReader,
        described: dict[bytes, tuple[DiskFile, Row]],
    ) -> bytes | None:
        file = self.files.find(path)
        _, first = described.setdefault(file.location, (file, row))
        if row.id and first.id and row.id != first.id:
            cause = f"its file is that of line {first.line}, which has another id"
            reader.report(row.line, row.sheet, cause, refused=False)
            return None
        return file.location


def _digest(*parts: object) -> str:
    text = "\0".join(str(part or "") for part in parts)
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=12).hexdigest()
