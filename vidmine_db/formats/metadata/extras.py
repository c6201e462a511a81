"""Keep the columns that hold none of our fields, as JSON."""

import json
import math
import re
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any

from vidmine_db.formats.metadata import addresses, limits, values
from vidmine_db.formats.results.export import plain

# A downloader's bookkeeping is large and can be secret. The first names are always such; the
# others are when they hold addresses, and not a word such as "yes".
_SECRET = re.compile(
    r"(?:^|[./ _-])(?:cookies?|cookiefile|headers|authorization|password|secret|token|api_?key)"
    r"(?:$|[./])|^(?:downloader_options|_format_sort_fields|__\w+[^_]$)",
    re.IGNORECASE,
)
_LISTS = re.compile(
    r"(?:formats|fragments|requested_\w+|automatic_captions|subtitles|thumbnails)(?:$|[./])"
)
_NOT_STORABLE = re.compile("[\0\ud800-\udfff]")
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


class Extras:
    """Makes the JSON of one row. `faults` then names the columns that were left out, and why."""

    def __init__(self, used: Collection[str]) -> None:
        self._used = used
        self.faults: list[str] = []

    def json(self, columns: Mapping[str, object]) -> str | None:
        """All columns that are not among the used ones, which have dots if they are nested."""
        try:
            kept = self._members(columns, "")
            text = _encode(kept) if kept else None
        except RecursionError:
            self.faults.append("its other columns are nested too deeply")
            return None
        return self._shortened(kept) if text and len(text) > limits.MAX_EXTRA_CHARS else text

    def _members(self, members: Mapping[str, object], prefix: str) -> dict[str, Any]:
        kept = {}
        for name, value in members.items():
            if value is None or value == "" or prefix + name in self._used:
                continue
            key, is_list = _key(name)
            # Most values are a word or a number, and need none of the checks.
            if not (type(value) is int or (type(value) is str and value.isalnum())):
                is_bookkeeping = is_list and "://" in str(value)
                value = None if is_bookkeeping else self._value(value, prefix + name)
            if key is not None and value is not None:
                kept[key] = value
        return kept

    def _value(self, value: object, name: str) -> object:
        if isinstance(value, str):
            if not value.isprintable():
                if values.INVALID_BYTES.search(value):
                    self.faults.append(f"{name} {values.UNDECODABLE}")
                    return None
                value = _NOT_STORABLE.sub("", value)
            value = value.strip()
            return None if "://" in value and addresses.is_signed(value) else value or None
        if isinstance(value, float):
            # A spreadsheet or a frame makes 7 into 7.0, which would not cast to an integer.
            whole = value.is_integer() and abs(value) < values.EXACT_NUMBERS
            return int(value) if whole else value if math.isfinite(value) else None
        if isinstance(value, dict):
            return self._members(value, f"{name}.") or None
        if isinstance(value, list | tuple):
            return [self._value(item, f"{name}[]") for item in value]
        return plain(value)

    def _shortened(self, kept: dict[str, Any]) -> str:
        sizes = {name: len(_encode({name: value})) for name, value in kept.items()}
        total, dropped = sum(sizes.values()), []
        for name in sorted(sizes, key=sizes.__getitem__, reverse=True):
            if total > limits.MAX_EXTRA_CHARS:
                total -= sizes[name]
                dropped.append(name[:30])
                del kept[name]
        self.faults.append(
            f"{', '.join(dropped[:5])}{'…' * (len(dropped) > 5)} would take its other columns "
            f"past the limit of {limits.MAX_EXTRA_CHARS:,} characters"
        )
        return _encode(kept)


@lru_cache(maxsize=4096)
def _key(name: str) -> tuple[str | None, bool]:
    """A column's key, or None if it is secret; and whether it may be a downloader's list."""
    return None if _SECRET.search(name) else _NOT_STORABLE.sub("", name), bool(_LISTS.match(name))
