"""Check the arguments of public calls. Each refusal names the argument."""

import codecs
import os
from collections.abc import Collection, Iterable, Mapping
from datetime import date, datetime
from numbers import Integral
from typing import Any, NoReturn

from vidmine_db.errors import UsageError

LARGEST_INT = 2**31 - 1
"""The most that PostgreSQL's `int` holds, and so the largest id."""
LONGEST_ENTRY = 64
"""Characters of a synonym or of a word of the dictionary."""


def refuse(name: str, wanted: str, value: object) -> NoReturn:
    """Say what an argument must be, and what it was."""
    raise UsageError(f"{name} must be {wanted}, not {value!r:.200}.") from None


def several(*values: object) -> list[Any]:
    """One flat list of the items given, each alone or in a collection. A string is one item."""
    items: list[Any] = []
    for value in values:
        if isinstance(value, Iterable) and not isinstance(value, str | bytes | os.PathLike):
            items += value
        else:
            items.append(value)
    return items


def whole(name: str, value: object, least: int = 0, most: int | None = None) -> int:
    """A whole number within bounds."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        number = int(value)
        if least <= number and (most is None or number <= most):
            return number
    bounds = f"of {least} or more" if most is None else f"from {least} to {most}"
    refuse(name, f"a whole number {bounds}", value)


def count(name: str, value: object, least: int = 0) -> int:
    """A number of rows or videos. A huge one is cut to what PostgreSQL takes."""
    return min(whole(name, value, least), LARGEST_INT)


def limit(name: str, value: object) -> int | None:
    """The most rows to return, or None for all."""
    return None if value is None else count(name, value)


def choice(name: str, value: object, choices: Collection[str]) -> str:
    """One word from a list."""
    if not isinstance(value, str) or value not in choices:
        *others, last = choices
        refuse(name, f"one of {', '.join(others)} or {last}", value)
    return value


def text(name: str, value: object) -> str:
    """One string that PostgreSQL can hold as it is."""
    if not isinstance(value, str) or words(name, value) != value:
        refuse(name, "one string of valid Unicode without NULs", value)
    return value


def words(name: str, value: object) -> str:
    """What a person typed, with NULs and bytes that are not UTF-8 replaced."""
    if not isinstance(value, str):
        refuse(name, "one string", value)
    return value.replace("\0", " ").encode(errors="replace").decode()


def entries(values: Iterable[str]) -> list[str]:
    """The distinct entries, with single spaces. One that is too long is refused."""
    tidied = sorted({" ".join(words("entries", it).split()) for it in several(values)} - {""})
    for entry in tidied:
        if len(entry) > LONGEST_ENTRY:
            raise UsageError(f"An entry may have {LONGEST_ENTRY} characters at most: {entry[:80]}")
    return tidied


def path(name: str, value: object) -> str:
    """One path. An empty one is refused, since it would be taken for the current folder."""
    try:
        encoded = os.fsencode(value) if isinstance(value, str | bytes | os.PathLike) else b""
    except UnicodeEncodeError:
        encoded = b""
    if not encoded or b"\0" in encoded:
        refuse(name, "one path that is not empty and has no NUL", value)
    return os.fsdecode(encoded)


def paths(name: str, *values: object) -> list[str]:
    """Any number of paths, each alone or in a collection."""
    return [path(name, value) for value in several(*values)]


def encoding(name: str, value: object) -> str:
    """The name of a text encoding. UTF-8 may start with a byte order mark."""
    try:
        "".encode(found := codecs.lookup(text(name, value)).name)
    except (LookupError, UnicodeError):
        refuse(name, "the name of an encoding, such as utf-8, gbk or cp1251", value)
    return "utf-8-sig" if found == "utf-8" else found


def mapping(name: str, value: object) -> Mapping[Any, Any]:
    """A dictionary, which is empty for None."""
    if value is not None and not isinstance(value, Mapping):
        refuse(name, "a dictionary", value)
    return value or {}


def moment(name: str, value: object) -> date | None:
    """A date or a time, which may be written in ISO 8601; or None."""
    if value is None or isinstance(value, date):
        return value
    try:
        return datetime.fromisoformat(words(name, value))
    except (ValueError, UsageError):
        refuse(name, "a date or a time, such as 2024-05-31", value)
