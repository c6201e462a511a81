"""Write rows so that users' text stays text, in a terminal, a spreadsheet or a program."""

import csv
import json
import math
import re
from collections.abc import Iterable, Sequence
from datetime import date, time
from decimal import Decimal
from typing import Any, TextIO

# Control characters, and the marks that reverse the direction of the text after them.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\n]")


def printable(text: str) -> str:
    """Replace what a terminal would obey. Tabs and line breaks stay."""
    if text.isprintable():
        return text
    return _CONTROLS.sub("\N{REPLACEMENT CHARACTER}", text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    """Make text safe to print within a line."""
    return printable(text).replace("\n", " ").replace("\t", " ")


def plain(value: Any) -> Any:
    """Turn a value from the database into one that JSON has."""
    match value:
        case None | str() | int():
            return value
        case float():
            return value if math.isfinite(value) else None
        case Decimal():
            whole = value.is_finite() and value == value.to_integral_value()
            return int(value) if whole else plain(float(value))
        case list() | tuple():
            return [plain(item) for item in value]
        case dict():
            return {key: plain(item) for key, item in value.items()}
        case date() | time():
            return value.isoformat()
        case bytes():
            return f"\\x{value.hex()}"
    return str(value)


def write_json(out: TextIO, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Write one array of objects, a row a line."""
    opening = "["
    for row in rows:
        line = json.dumps(dict(zip(columns, map(plain, row), strict=True)), ensure_ascii=False)
        out.write(f"{opening}\n{_CONTROLS.sub(lambda found: _escape(found[0]), line)}")
        opening = ","
    out.write("[]\n" if opening == "[" else "\n]\n")


def write_csv(out: TextIO, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Write CSV in which no cell is a formula. The byte order mark tells Excel it is UTF-8."""
    out.write("\N{BYTE ORDER MARK}")
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(_cell, columns))
    writer.writerows(map(_cell, row) for row in rows)


def _escape(character: str) -> str:
    return f"\\u{ord(character):04x}"


def _cell(value: Any) -> Any:
    if value is None or type(value) is int:
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    value = plain(value)
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if _FORMULA.match(text) else text
