"""Read JSON Lines, and JSON documents that hold a video or a list of videos.

ijson would not do: it names no line, and refuses the NaN, bare tabs and stray commas of real files.
"""

import json
import re
from collections.abc import Generator, Iterator
from typing import Any, TextIO

from vidmine_db.errors import UnreadableError
from vidmine_db.formats import names
from vidmine_db.formats.metadata import limits, quirks, streams
from vidmine_db.formats.metadata.columns import Columns
from vidmine_db.formats.metadata.records import BadRecord, FileFormat, Record

JSON_LINES = names.suffixes("jsonl ndjson")
# The keys under which replies and exports hold their videos. One video may have a vague key too.
VAGUE_KEYS = frozenset(
    {"archives", "children", "data", "docs", "hits", "list", "records", "response", "result"}
    | {"results", "rows"}
)
LIST_KEYS = VAGUE_KEYS | {"entries", "items", "videos", "vlist"}
CHUNK_CHARS = 1 << 20
# Keys of an object, which is held in memory.
MAX_MEMBERS = 10_000
# A nested object gives columns only if it has at most this many keys, and characters in its name.
MAX_NESTED = 100
TOO_MANY_KEYS = f"an object has more than the limit of {MAX_MEMBERS:,} keys"
TOO_DEEP = "it is nested too deeply"

# Line breaks and tabs inside strings are not JSON, but their meaning is plain.
_decoder = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"(?:[\s,\ufeff]+|//[^\n]*\n|```\w*)*")


def _recognises(file: streams.InputFile) -> bool:
    looks_so = re.match(r'\{\s*["}]|\[\s*[{\[\]]', _skip_space(file.start))
    return bool(looks_so) or names.inner_suffix(file.path) in FORMAT.suffixes


def _file_records(file: streams.InputFile, columns: Columns) -> Iterator[Record | BadRecord]:
    start = _skip_space(file.start)
    if names.inner_suffix(file.path) in JSON_LINES:
        lines = not re.match(r"\[|\{ *\n", start)
    else:
        lines = bool(re.match(r"\{[^\n]*\} *\n+\{", start))
    with file.text() as text:
        yield from (_line_records if lines else _document_records)(text, columns)


FORMAT = FileFormat("JSON", JSON_LINES | {".json"}, _recognises, _file_records, is_table=False)


def _skip_space(text: str) -> str:
    return text[_space_end(text, 0) :]


def _space_end(text: str, start: int) -> int:
    found = _SPACE.match(text, start)
    return found.end() if found else start


def _line_records(file: TextIO, columns: Columns) -> Iterator[Record | BadRecord]:
    for number, line in enumerate(streams.lines(file), 1):
        text = line.strip(" \t\n,\ufeff")
        if not text or text.startswith(("//", "#", "```")):
            continue
        try:
            value = _decoder.decode(text)
        except ValueError as error:
            yield BadRecord(number, _syntax_cause(error))
        except RecursionError:
            yield BadRecord(number, TOO_DEEP)
        else:
            yield from object_records(value, number, columns)


def _document_records(file: TextIO, columns: Columns) -> Iterator[Record | BadRecord]:
    """Stream a document. If it breaks off, the videos before the break are still given."""
    document = _Document(file, columns)
    try:
        while document.peek():
            yield from document.records(0)
    except ValueError as error:
        yield BadRecord(document.line, f"{_syntax_cause(error)}; the rest of the file is not read")
    except RecursionError:
        raise UnreadableError(TOO_DEEP) from None


def _syntax_cause(error: ValueError) -> str:
    reason = error.msg if isinstance(error, json.JSONDecodeError) else "a number is too long"
    return f"it is not valid JSON ({reason.removesuffix(' at').removesuffix(' starting')})"


class _Document:
    """Walks the outer levels of a document, and hands each video in them to the JSON parser."""

    def __init__(self, file: TextIO, columns: Columns) -> None:
        self._file = file
        self._columns = columns
        self._text = ""
        self._at = 0
        self.line = 1

    def records(self, depth: int) -> Generator[Record | BadRecord, None, None]:
        line = self.line
        if self._take("["):
            while not self._take("]"):
                line = self.line
                yield from object_records(self._value(), line, self._columns)
        elif self._take("{"):
            members, wraps = yield from self._members(depth)
            if not wraps:
                yield from object_records(members, line, self._columns)
        else:
            yield from object_records(self._value(), line, self._columns)

    def _members(
        self, depth: int
    ) -> Generator[Record | BadRecord, None, tuple[dict[str, Any], bool]]:
        """Stream an object's lists of videos. Return its other members, and whether it had any."""
        members: dict[str, Any] = {}
        wraps = False
        while not self._take("}"):
            key = str(self._value())
            if not self._take(":"):
                raise json.JSONDecodeError("Expecting ':' delimiter", "", 0)
            inside = depth < limits.MAX_WRAPPERS and _may_hold_videos(members, key, self._columns)
            if inside and self.peek() == "[":
                wraps = True
                yield from self.records(depth + 1)
            elif inside and self._take("{"):
                members[key], found = yield from self._members(depth + 1)
                wraps |= found
            else:
                members[key] = self._value()
            if len(members) > MAX_MEMBERS:
                raise UnreadableError(f"{TOO_MANY_KEYS}; save the videos as a list")
        return members, wraps

    def peek(self) -> str:
        """The next character that matters, or "" at the end."""
        while True:
            self._advance(_space_end(self._text, self._at))
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def _take(self, character: str) -> bool:
        found = self.peek() == character
        self._at += found
        return found

    def _value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _decoder.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                # A fault well before the end of what was read is no fault of the chunking.
                cut = error.pos > len(self._text) - 20 or "Unterminated" in error.msg
                if not (cut and self._read_more()):
                    self._advance(error.pos)
                    raise
            else:
                # A number at the end of a chunk may go on in the next.
                if end < len(self._text) - 20 or not self._read_more():
                    self._advance(end)
                    return value

    def _advance(self, to: int) -> None:
        self.line += self._text.count("\n", self._at, to)
        self._at = to

    def _read_more(self) -> bool:
        held = len(self._text) - self._at
        if held > limits.MAX_RECORD_CHARS:
            raise UnreadableError(
                f"a value on line {self.line} is longer than the limit of "
                f"{limits.MAX_RECORD_CHARS:,} characters"
            )
        more = self._file.read(min(max(CHUNK_CHARS, held), limits.MAX_RECORD_CHARS + 1 - held))
        if more:
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)


def _may_hold_videos(members: dict[str, Any], key: str, columns: Columns) -> bool:
    if key not in VAGUE_KEYS:
        return key in LIST_KEYS
    return not _is_video(members, columns)


def _is_video(members: dict[str, Any], columns: Columns) -> bool:
    """Whether an object is no mere reply, which may have an id too."""
    layout = columns.layout(tuple(members))
    return layout.usable and layout.named != {"id"}


def object_records(
    value: object, line: int, columns: Columns, depth: int = 0
) -> Iterator[Record | BadRecord]:
    """The videos in a value, which may be one video, a list of them or a reply that holds them."""
    if depth > 2 * limits.MAX_WRAPPERS:
        yield BadRecord(line, TOO_DEEP)
    elif isinstance(value, list):
        for item in value:
            yield from object_records(item, line, columns, depth + 1)
    elif not isinstance(value, dict):
        yield BadRecord(line, "it is not a JSON object")
    elif len(value) > MAX_MEMBERS:
        yield BadRecord(line, TOO_MANY_KEYS)
    else:
        flat = _flatten(value) if dict in map(type, value.values()) else value
        if inner := _inner_videos(value, flat, columns):
            yield from object_records(inner, line, columns, depth + 1)
        elif not quirks.is_no_video(flat):
            quirks.mend(flat)
            yield Record(
                line, tuple(flat), tuple(flat.values()), "", None if flat is value else value
            )


def _inner_videos(value: dict[str, Any], flat: dict[str, Any], columns: Columns) -> list[Any]:
    """The members that hold videos, if the object is a reply or a playlist and not a video."""
    if not _is_video(flat, columns):
        return [
            member
            for key, member in value.items()
            if (key in LIST_KEYS and isinstance(member, list | dict))
            or columns.layout(tuple(_first_object(member))).titled
        ]
    if LIST_KEYS.isdisjoint(value):
        return []
    return [value[key] for key in sorted(LIST_KEYS - VAGUE_KEYS) if _first_object(value.get(key))]


def _first_object(member: object) -> dict[str, Any]:
    first = member[0] if isinstance(member, list) and member else None
    return first if isinstance(first, dict) else {}


def _flatten(value: dict[str, Any], prefix: str = "", levels: int = 2) -> dict[str, Any]:
    """Add the members of nested objects under names such as `snippet.title`."""
    flat = {}
    for key, member in value.items():
        flat[prefix + key] = member
        if isinstance(member, dict) and levels and max(len(member), len(key)) <= MAX_NESTED:
            flat.update(_flatten(member, f"{prefix}{key}.", levels - 1))
    return flat
