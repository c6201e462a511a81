"""Make a record, which has its file's columns, into a row with our fields."""

import os
import re
import reprlib
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from vidmine_db.formats import names
from vidmine_db.formats.metadata import addresses, kinds, limits, values
from vidmine_db.formats.metadata.columns import FIELDS, Candidate, Layout
from vidmine_db.formats.metadata.extras import Extras
from vidmine_db.formats.metadata.records import Record
from vidmine_db.formats.metadata.terms import plain
from vidmine_db.formats.metadata.values import BadValueError

Reader = Callable[[object], Any]
ID, TITLE, TAGS, *_, DESCRIPTION, SITE = range(len(FIELDS))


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
    description: str | None
    site: str | None
    extra: str | None
    """A JSON object of its other columns."""


class RowMaker:
    """Reads the records that have one layout.

    `dates` gives the reader for a column of dates, and paths are relative to `folder`. Into `used`
    goes the name of the first column that gave each field.
    """

    def __init__(
        self,
        layout: Layout,
        *,
        is_table: bool,
        folder: str,
        dates: Callable[[str], Reader],
        used: dict[str, str],
    ) -> None:
        self._layout, self._folder, self._dates, self._used = layout, folder, dates, used
        self._plain_names = set(map(plain, layout.names))
        self._keys = _distinct_keys(layout.names)
        places = dict(layout.places)
        # yt-dlp writes the name that a download would get, whether or not it is made.
        if "extractor" in layout.names and layout.meaning("path") != "chosen":
            places.pop("path", None)
        numbered = "nth" in layout.meaning("tags")
        self._tag_columns = [it.at for it in places.pop("tags")] if numbered else []
        self._addresses = [it.at for it in places.get("site", ()) if "address" in it.meaning]
        self._extractors = [it.at for it in places.get("site", ()) if it.meaning == "extractor"]
        self._steps = [
            (
                field,
                FIELDS.index(field),
                [(it.at, it.fits, self._reader(field, it)) for it in tried],
            )
            for field, found in places.items()
            for tried in [_up_to_first_sure(found) if is_table and field != "site" else found]
        ]

    def make(self, record: Record) -> tuple[Row, dict[str, str]]:
        """The row, and for each value that could not be read, its field and the cause."""
        cells, keys, used = record.values, self._keys, self._used
        found: list[Any] = [None] * len(FIELDS)
        faults: dict[str, str] = {}
        spent: set[str] = set()
        for field, index, candidates in self._steps:
            for at, fits, read in candidates:
                if (cell := cells[at]) is None or (fits and not fits(cell)):
                    continue
                try:
                    found[index] = value = read(cell)
                except BadValueError as error:
                    if isinstance(cell, dict):
                        continue  # Its members are columns of their own.
                    faults[field] = f"{keys[at]} {_excerpt(cell)} {error}"
                    used.setdefault(field, keys[at])
                    break
                if value is not None:
                    used.setdefault(field, keys[at])
                    if index != SITE and (value == cell or not _says_more(field, cell)):
                        spent.add(keys[at])
                    elif isinstance(cell, dict):
                        spent.add(f"{keys[at]}.name")
                    break
        if self._tag_columns:
            self._join_tags(cells, found, faults, spent)
        if self._addresses and found[ID]:
            self._place_id(cells, found)
        if found[DESCRIPTION] and found[DESCRIPTION] == found[TITLE]:
            found[DESCRIPTION] = None
        extra = None
        if len(spent) < len(cells):
            extras = Extras(spent)
            extra = extras.json(record.nested or dict(zip(keys, cells, strict=False)))
            faults |= {cause: cause for cause in extras.faults if not _repeats(cause, faults)}
        return Row._make((record.line, record.sheet, *found, extra)), faults

    def _join_tags(
        self, cells: Sequence[object], found: list[Any], faults: dict[str, str], spent: set[str]
    ) -> None:
        """Read tags that have a column each, as in `Tag 1`, `Tag 2`."""
        tags = [cells[at] for at in self._tag_columns if not values.is_null(cells[at])]
        self._used.setdefault("tags", f"{self._keys[self._tag_columns[0]]}…")
        try:
            found[TAGS] = values.read_tags(tags) or None
            spent.update(self._keys[at] for at in self._tag_columns)
        except BadValueError as error:
            faults["tags"] = f"a tag {error}"

    def _place_id(self, cells: Sequence[object], found: list[Any]) -> None:
        """Let the address of the video's page say which part it is, and where its id holds."""
        for address in (cells[at] for at in self._addresses):
            if not isinstance(address, str):
                continue
            if own := addresses.id_in(address):
                if self._layout.meaning("id") in ("post id", "uuid"):
                    found[ID] = own
                if "_p" not in found[ID]:
                    found[ID] += addresses.part_ending(address)
            elif found[SITE] and any(cells[at] == "generic" for at in self._extractors):
                # yt-dlp knows no ids on such a site, and gives the last word of the address.
                found[SITE] += addresses.folder(address)
            return

    def _reader(self, field: str, column: Candidate) -> Reader:
        match field, column.meaning:
            case "published_at", _:
                return self._dates(self._layout.names[column.at])
            case "path", _:
                return self._read_path
            case "title", "text" | "description":
                return values.read_caption
            case "category", "chart":
                return values.read_ranking_tab
            case "category", "category id" if any("channeltitle" in n for n in self._plain_names):
                return values.read_youtube_category
            case "description", _ if "trendingdate" in self._plain_names:
                # Kaggle's exports write a line break as a backslash and an n.
                return lambda cell: values.read_description(str(cell).replace("\\n", "\n"))
            case "site", meaning if "address" in meaning:
                return lambda cell: addresses.host(cell) if isinstance(cell, str) else None
        return _READERS[field]

    def _read_path(self, value: object) -> str | None:
        if not values.read_text(value, limits.MAX_PATH_CHARS) or values.is_null(value):
            return None
        text = re.sub("[\0\ud800-\udfff]", "", str(value)).strip()
        if addresses.URL.match(text):
            raise BadValueError("is a URL, not a file")
        if names.inner_suffix(text) in kinds.OTHER_FILES | kinds.SUFFIXES:
            raise BadValueError("is not a video")
        path = os.path.join(self._folder, os.path.expanduser(os.fsdecode(text.encode())))
        if "\\" in text and not os.path.lexists(path):
            path = os.path.join(self._folder, os.fsdecode(text.replace("\\", "/").encode()))
        if os.path.isdir(path):
            raise BadValueError("is a folder, not a file")
        return path


_READERS: dict[str, Reader] = {
    "id": values.read_id,
    "title": values.read_title,
    "tags": values.read_tags,
    "channel": values.read_name,
    "category": values.read_name,
    "description": values.read_description,
    "site": values.read_site,
}


def _says_more(field: str, cell: object) -> bool:
    """Whether a cell holds more than its field: an address, an object, or several categories."""
    if isinstance(cell, list):
        return field != "tags" and len(cell) > 1
    return isinstance(cell, dict) or (field == "id" and "/" in str(cell))


def _up_to_first_sure(candidates: Sequence[Candidate]) -> Sequence[Candidate]:
    """In a table one column holds a field, so only a doubtful column gives way to the next."""
    sure = next((n for n, it in enumerate(candidates, 1) if not it.fits), None)
    return candidates[:sure]


def _distinct_keys(columns: Sequence[str]) -> list[str]:
    """The names of columns. One that has none, or that of an earlier column, gets its number."""
    keys: dict[str, None] = {}
    for number, name in enumerate(columns, 1):
        keys[name if name and name not in keys else f"{name} (column {number})".strip()] = None
    return list(keys)


def _repeats(cause: str, faults: dict[str, str]) -> bool:
    """Whether a column that is left out of the other columns was reported as a field already."""
    return any(fault.startswith(f"{cause.split()[0]} ") for fault in faults.values())


def _excerpt(value: object) -> str:
    text = reprlib.repr(value) if isinstance(value, list | dict) else str(value).strip()
    return repr(text if len(text) <= 40 else f"{text[:40]}…")
