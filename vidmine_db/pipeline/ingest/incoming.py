"""Stream the rows of metadata files into a temporary table."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC
from typing import NamedTuple

from psycopg.types.json import Jsonb

from vidmine_db.db import Connection, bulk, queries
from vidmine_db.errors import UnreadableError
from vidmine_db.formats import names
from vidmine_db.formats.metadata.reader import MetadataReader, UnrelatedError
from vidmine_db.formats.metadata.rows import Row
from vidmine_db.formats.metadata.values import PLACEHOLDER
from vidmine_db.formats.report import Problem, refusal
from vidmine_db.pipeline.ingest.files import DiskFile, Files
from vidmine_db.pipeline.ingest.namesakes import digest

COLUMNS = {
    "position": "int8",
    "source": "int4",
    "line": "int4",
    **dict.fromkeys(("key", "external_id", "site", "title", "tags"), "text"),
    **dict.fromkeys(("channel", "category", "description"), "text"),
    "extra": "jsonb",
    "published_at": "timestamptz",
    "location": "bytea",
    "placeholder": "bool",
}
# Joins a row's tags in the temporary table. No tag holds a control character.
TAG_SEPARATOR = "\x1f"
PROGRESS_ROWS = 5_000


class Table(NamedTuple):
    """A file, or a sheet of one."""

    reader: MetadataReader
    sheet: str


@dataclass
class Incoming:
    """What was read. The rows themselves are in `pg_temp.incoming`, under their table's number."""

    files: Files
    on_progress: Callable[[str, int], None]
    tables: list[Table] = field(default_factory=list)
    readers: dict[MetadataReader, list[DiskFile]] = field(default_factory=dict)
    """Those that were accepted, with the files that their rows name."""
    passed_over: list[str] = field(default_factory=list)
    refused: list[Problem] = field(default_factory=list)
    rows: int = 0
    has_rows_without_id: bool = False
    has_placeholders: bool = False

    def load(self, conn: Connection, readers: Iterable[MetadataReader]) -> None:
        bulk.write_rows(conn, "pg_temp.incoming", COLUMNS, self._all_rows(readers))
        self.drop_refused(conn)

    def refuse(self, reader: MetadataReader, cause: str) -> None:
        """Refuse a file after all. `drop_refused` then takes its rows back."""
        if self.readers.pop(reader, None) is not None:
            self.refused.append(refusal(reader.path, cause))

    def drop_refused(self, conn: Connection) -> None:
        refused = [at for at, table in enumerate(self.tables) if table.reader not in self.readers]
        if refused:
            conn.execute(queries("ingest")["drop_sources"], [refused])

    def _all_rows(self, readers: Iterable[MetadataReader]) -> Iterator[tuple[object, ...]]:
        for reader in readers:
            try:
                yield from self._rows(reader)
            except UnrelatedError:
                self.passed_over.append(names.shown(reader.path))
            except UnreadableError as error:
                self.refused.append(refusal(reader.path, str(error)))

    def _rows(self, reader: MetadataReader) -> Iterator[tuple[object, ...]]:
        sheet = None
        described: dict[bytes, tuple[DiskFile, str | None, int]] = {}
        for row in reader.rows():
            if row.sheet != sheet:
                number, sheet = len(self.tables), row.sheet
                self.tables.append(Table(reader, sheet))
            location = self._locate(row, row.path, reader, described) if row.path else None
            if row.id:
                key = f"id:{row.id}"
            elif location:
                key = None
            else:
                self.has_rows_without_id = True
                time = row.published_at and row.published_at.astimezone(UTC)
                key = f"text:{digest(row.title, row.channel, time)}"
            tags = None if row.tags is None else TAG_SEPARATOR.join(row.tags)
            extra = row.extra and Jsonb(row.extra, dumps=str)  # It is JSON already.
            placeholder = bool(row.title and PLACEHOLDER.fullmatch(row.title))
            self.has_placeholders |= placeholder
            self.rows += 1
            yield (
                self.rows, number, row.line, key, row.id, row.site, row.title, tags, row.channel,
                row.category, row.description, extra, row.published_at, location, placeholder,
            )  # fmt: skip
            if self.rows % PROGRESS_ROWS == 1:
                self.on_progress(f"Reading {names.shown(os.path.basename(reader.path))}", self.rows)
        self.readers[reader] = [file for file, _, _ in described.values()]

    def _locate(
        self,
        row: Row,
        path: str,
        reader: MetadataReader,
        described: dict[bytes, tuple[DiskFile, str | None, int]],
    ) -> bytes | None:
        file = self.files.find(path)
        _, first_id, line = described.setdefault(file.location, (file, row.id, row.line))
        if row.id and first_id and row.id != first_id:
            cause = f"its file is that of line {line}, which has another id"
            reader.report(row.line, row.sheet, cause, refused=False)
            return None
        return file.location
