"""Read a metadata file of any format into rows with our fields."""

import csv
import gzip
import lzma
import os
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import chain, islice

from vidmine_db.errors import UnreadableError
from vidmine_db.formats import names
from vidmine_db.formats.metadata import addresses, kinds, limits, streams, values
from vidmine_db.formats.metadata.columns import FIELDS, Columns, Layout, no_columns_message
from vidmine_db.formats.metadata.dates import Dates
from vidmine_db.formats.metadata.records import BadRecord, FileFormat, Record
from vidmine_db.formats.metadata.rows import Reader, Row, RowMaker
from vidmine_db.formats.report import MetadataFile, Problem, cannot_read

# Records read to tell a list of videos from another program's data.
FIRST_RECORDS = 20


class UnrelatedError(Exception):
    """A file that the user did not name is not metadata of videos."""


@dataclass(eq=False)
class MetadataReader:
    """One file. `rows` raises UnreadableError if all of it, rows already given too, is refused."""

    path: str
    columns: Columns = field(default_factory=Columns)
    day_first: bool | None = None
    named: bool = True
    """False for a file that was found in a folder, and may be anything."""
    beside: Sequence[str] = ()
    """The video files that it is named after."""
    encoding: str | None = None
    stored_at: str | None = None
    """Where its bytes are, if `path` is only a name for rows that came from Python."""

    def __post_init__(self) -> None:
        self._problems: list[Problem] = []
        self._unlisted = {True: 0, False: 0}  # Problems past the limit, by whether they refuse.
        self._used: dict[str, str] = {}
        self._count = 0
        self._unmatched = 0
        self._names: tuple[str, ...] = ()
        self._accepted = self.named or self.path.lower().endswith(names.SIDECAR)
        self._sidecar = False
        self._makes_videos = False
        self._dates: dict[tuple[str, str], Dates] = {}
        self._file = streams.InputFile(self.stored_at or self.path, self.encoding)

    @property
    def summary(self) -> MetadataFile:
        used = {name: values.tidy(self._used[name]) for name in FIELDS if name in self._used}
        encoding = self._file.encoding
        return MetadataFile(names.shown(self.path), self._count, used, self._sidecar, encoding)

    @property
    def problems(self) -> list[Problem]:
        counted = [
            (self._unlisted[True], "more rows were refused", True),
            (self._unlisted[False], "more values were left empty", False),
            (
                self._unmatched,
                f"of its ids are unknown, and {no_columns_message(self._names)}",
                True,
            ),
        ]
        return self._problems + [
            Problem(names.shown(self.path), None, f"{count:,} {cause}", refused, count)
            for count, cause, refused in counted
            if count
        ]

    def report(self, line: int, sheet: str, cause: str, *, refused: bool) -> None:
        if len(self._problems) >= limits.MAX_PROBLEMS:
            self._unlisted[refused] += 1
            return
        cause = values.tidy(f"in sheet {sheet}, {cause}" if sheet else cause)
        self._problems.append(Problem(names.shown(self.path), line, cause, refused))

    def report_unmatched(self, line: int, sheet: str) -> None:
        """Report a row that has only an id to go by, which no video has."""
        if self._makes_videos:
            self.report(line, sheet, "it has no title and no path", refused=True)
        else:
            self._unmatched += 1

    def rows(self) -> Iterator[Row]:
        try:
            yield from self._rows()
        except (EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error) as error:
            raise self._failure(f"it is damaged or cut short ({error})") from None
        except OSError as error:
            raise UnreadableError(cannot_read(error)) from None
        except UnicodeError as error:
            raise self._failure(f"its text is damaged or cut short ({error})") from None
        except (UnreadableError, csv.Error) as error:
            raise self._failure(values.tidy(str(error))) from None

    def _failure(self, cause: str) -> Exception:
        return UnreadableError(cause) if self._accepted else UnrelatedError()

    def _rows(self) -> Iterator[Row]:
        self._file.check_packing()
        records = self._format.records(self._file, self.columns)
        first = list(islice(records, FIRST_RECORDS))
        self._admit(first)
        maker_for = lru_cache(maxsize=256)(self._maker)
        header = None
        for record in chain(first, records):
            if isinstance(record, BadRecord):
                self.report(record.line, record.sheet, record.cause, refused=True)
                continue
            if record.names is not header:
                header, maker = record.names, maker_for(record.names, record.sheet)
            if row := self._row(record, maker):
                self._count += 1
                if self._sidecar and self.beside:
                    yield from (row._replace(path=video) for video in self.beside)
                else:
                    yield row

    @cached_property
    def _format(self) -> FileFormat:
        return next(it for it in kinds.FORMATS if it.recognises(self._file))

    def _admit(self, first: list[Record | BadRecord]) -> None:
        """Refuse or pass over a file whose first records are not videos."""
        records = [record for record in first if isinstance(record, Record)]
        is_info = self.path.lower().endswith(names.SIDECAR)
        self._sidecar = len(first) == 1 and (is_info or bool(self.beside))
        if not self._accepted and not any(self._is_video(r, len(first) == 1) for r in records):
            raise UnrelatedError
        self._accepted = True
        layouts = [self.columns.layout(record.names) for record in records]
        self._names = records[0].names if records else ()
        if layouts and not any(map(self._is_usable, layouts)):
            raise UnreadableError(no_columns_message(self._names))

    def _is_usable(self, layout: Layout) -> bool:
        return layout.usable or bool(self._sidecar and self.beside and layout.named)

    def _is_video(self, record: Record, alone: bool) -> bool:
        layout = self.columns.layout(record.names)
        given = {name: str(record.values[layout.places[name][0].at]) for name in layout.named}
        signs = layout.signs_of_video + addresses.is_video_page(given.get("id"))
        if self._sidecar or names.suffix(given.get("path", "").strip()) in names.VIDEOS:
            from_camera = "taken" in layout.meaning("published_at")
            return layout.titled or from_camera or signs > ("id" in given)
        if alone and names.inner_suffix(self.path) == ".json":
            return layout.titled and signs >= 2 and "id" in given
        in_plain_format = names.inner_suffix(self.path) != ".json" and all(
            name.lower() in FIELDS for name in record.names if name
        )
        return layout.titled and (signs > 0 or in_plain_format)

    def _maker(self, record_names: tuple[str, ...], sheet: str) -> RowMaker:
        def dates(column: str) -> Reader:
            new = Dates(self.day_first, lambda: self._column(sheet, column))
            return self._dates.setdefault((sheet, column), new).read

        layout = self.columns.layout(record_names)
        self._makes_videos |= not layout.named.isdisjoint(("title", "path"))
        folder, is_table = os.path.dirname(self.path), self._format.is_table
        return RowMaker(layout, is_table=is_table, folder=folder, dates=dates, used=self._used)

    def _column(self, sheet: str, name: str) -> Iterator[tuple[int, object]]:
        for record in self._format.records(self._file, self.columns):
            if isinstance(record, Record) and record.sheet == sheet and name in record.names:
                yield record.line, record.values[record.names.index(name)]

    def _row(self, record: Record, maker: RowMaker) -> Row | None:
        row, faults = maker.make(record)
        has_file = row.path or (self._sidecar and self.beside)
        if not row.title and not has_file and (not row.id or faults.keys() & {"title", "path"}):
            cause = faults.get("title") or faults.get("path") or "it has no title and no path"
            self.report(record.line, record.sheet, cause, refused=True)
            return None
        for cause in faults.values():
            self.report(record.line, record.sheet, cause, refused=False)
        return row
