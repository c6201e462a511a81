"""Read a metadata file of any format into rows with our fields."""

import csv
import gzip
import lzma
import os
import re
import reprlib
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple

from vidmine_db.errors import UnreadableError
from vidmine_db.formats import names
from vidmine_db.formats.metadata import kinds, limits, streams, values
from vidmine_db.formats.metadata.columns import FIELDS, Columns, Layout, no_columns_message, plain
from vidmine_db.formats.metadata.dates import Dates
from vidmine_db.formats.metadata.records import BadRecord, FileFormat, Record
from vidmine_db.formats.metadata.values import BadValueError
from vidmine_db.formats.report import MetadataFile, Problem, cannot_read

# Records read to tell a list of videos from another program's data.
FIRST_RECORDS = 20
URL = re.compile(r"[a-z][a-z0-9+]+://", re.IGNORECASE)


class Row(NamedTuple):
    """A video's metadata. A value that the row does not give is None."""

    line: int
    sheet: str
    id: str | None
    title: str | None
    tags: list[str] | None
    published_at: datetime | None
    channel: str | None
    category: str | None
    path: str | None
    """Absolute."""


class UnrelatedError(Exception):
    """A file that the user did not name is not metadata of videos."""


class _Step(NamedTuple):
    """How to read one field from the records that have one set of names."""

    field: int
    places: tuple[int, ...]
    read: Callable[[object], Any]


@dataclass
class MetadataReader:
    """One file. `rows` raises UnreadableError if all of it, rows already given too, is refused."""

    path: str
    columns: Columns = field(default_factory=Columns)
    day_first: bool | None = None
    named: bool = True
    """False for a file that was found in a folder, and may be anything."""
    beside: Sequence[str] = ()
    """The video files that it is named after."""

    def __post_init__(self) -> None:
        self._problems: list[Problem] = []
        self._unlisted = {True: 0, False: 0}  # Problems past the limit, by whether they refuse.
        self._used: dict[str, str] = {}
        self._count = 0
        self._unmatched = 0
        self._names: tuple[str, ...] = ()
        self._accepted = self.named or self.path.lower().endswith(names.SIDECAR)
        self._sidecar = False
        self._dates: dict[str, Dates] = {}
        self._file = streams.InputFile(self.path)

    @property
    def summary(self) -> MetadataFile:
        used = {name: self._used[name] for name in FIELDS if name in self._used}
        return MetadataFile(names.shown(self.path), self._count, used, self._sidecar)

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
            Problem(names.shown(self.path), None, f"{count:,} {cause}", refused)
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
        if "title" in self._used or "path" in self._used:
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
        steps_for = lru_cache(maxsize=256)(self._steps)
        header, steps = None, []
        for record in chain(first, records):
            if isinstance(record, BadRecord):
                self.report(record.line, record.sheet, record.cause, refused=True)
                continue
            if record.names is not header:
                header, steps = record.names, steps_for(record.names, record.sheet)
            if row := self._row(record, steps):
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
        return layout.usable or bool(self._sidecar and self.beside and layout.places)

    def _is_video(self, record: Record, alone: bool) -> bool:
        layout = self.columns.layout(record.names)
        given = {name: str(record.values[at[0]]) for name, at in layout.places.items()}
        signs = layout.signs_of_video + bool(values.ID_IN_URL.search(given.get("id", "")[:200]))
        if self._sidecar or names.suffix(given.get("path", "").strip()) in names.VIDEOS:
            return layout.titled or signs > ("id" in given)
        if alone and names.inner_suffix(self.path) == ".json":
            return layout.titled and signs >= 2 and "id" in given
        in_plain_format = names.inner_suffix(self.path) != ".json" and all(
            name.lower() in FIELDS for name in record.names if name
        )
        return layout.titled and (signs > 0 or in_plain_format)

    def _steps(self, record_names: tuple[str, ...], sheet: str) -> list[_Step]:
        layout = self.columns.layout(record_names)
        readers: dict[str, Callable[[object], Any]] = {
            "id": values.read_id,
            "title": values.read_title,
            "tags": values.read_tags,
            "published_at": self._dates.setdefault(
                sheet, Dates(self.day_first, lambda: self._date_column(sheet))
            ).read,
            "channel": values.read_name,
            "category": _category_reader(layout),
            "path": self._read_path,
        }
        steps = []
        for name, places in layout.places.items():
            # yt-dlp writes the name that a download would get, whether or not it is made.
            if name == "path" and name not in layout.chosen and "extractor" in record_names:
                continue
            tried = places[:1] if self._format.is_table else places
            steps.append(_Step(FIELDS.index(name), tried, readers[name]))
            self._used.setdefault(name, values.tidy(record_names[places[0]]))
        return steps

    def _date_column(self, sheet: str) -> Iterator[tuple[int, object]]:
        for record in self._format.records(self._file, self.columns):
            if isinstance(record, Record) and record.sheet == sheet:
                for at in self.columns.layout(record.names).places.get("published_at", ())[:1]:
                    yield record.line, record.values[at]

    def _row(self, record: Record, steps: list[_Step]) -> Row | None:
        found: list[Any] = [None] * len(FIELDS)
        faults: dict[str, str] = {}
        for index, places, read in steps:
            for at in places:
                if (value := record.values[at]) is None:
                    continue
                try:
                    found[index] = read(value)
                except BadValueError as error:
                    faults[FIELDS[index]] = f"{record.names[at]} {_excerpt(value)} {error}"
                    break
                if found[index] is not None:
                    break
        row = Row(record.line, record.sheet, *found)
        has_file = row.path or (self._sidecar and self.beside)
        if not row.title and not has_file and (not row.id or faults.keys() & {"title", "path"}):
            cause = faults.get("title") or faults.get("path") or "it has no title and no path"
            self.report(record.line, record.sheet, cause, refused=True)
            return None
        for cause in faults.values():
            self.report(record.line, record.sheet, cause, refused=False)
        return row

    def _read_path(self, value: object) -> str | None:
        if not values.read_text(value, limits.MAX_PATH_CHARS) or values.is_null(value):
            return None
        text = re.sub("[\0\ud800-\udfff]", "", str(value)).strip()
        if URL.match(text):
            raise BadValueError("is a URL, not a file")
        if names.inner_suffix(text) in kinds.OTHER_FILES | kinds.SUFFIXES:
            raise BadValueError("is not a video")
        folder = os.path.dirname(self.path)
        path = os.path.join(folder, os.path.expanduser(os.fsdecode(text.encode())))
        if "\\" in text and not os.path.lexists(path):
            path = os.path.join(folder, os.fsdecode(text.replace("\\", "/").encode()))
        if os.path.isdir(path):
            raise BadValueError("is a folder, not a file")
        return path


def _category_reader(layout: Layout) -> Callable[[object], str | None]:
    column = layout.column("category")
    if column == "ranktab":
        return values.read_ranking_tab
    from_youtube = any(plain(name).endswith("channeltitle") for name in layout.names)
    if from_youtube and column.endswith("categoryid"):
        return values.read_youtube_category
    return values.read_name


def _excerpt(value: object) -> str:
    text = reprlib.repr(value) if isinstance(value, list | dict) else str(value).strip()
    return repr(text if len(text) <= 40 else f"{text[:40]}…")
