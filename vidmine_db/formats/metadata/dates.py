"""Read upload times. A time without a zone is taken as UTC, whatever the machine's zone."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from dateutil import parser

from vidmine_db.errors import UnreadableError
from vidmine_db.formats.metadata.limits import MAX_NAME_CHARS
from vidmine_db.formats.metadata.values import BadValueError, is_null

ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?")
NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
COMPACT = re.compile(r"(?:19|20)\d{6}(?:\d{4}|\d{6})?")
YEAR_FIRST = re.compile(r"\d{4}(?!\d)|\d{8}")
YEAR_LAST = re.compile(r"(?<![\d:./-])(\d\d?) ?([./-]) ?(\d\d?) ?\2 ?(?:\d{4}|\d\d)(?!\d)")
# Half past twelve on the evening of the 5th is on the 6th.
NEXT_DAY = re.compile(r"晚上 *(?:12|0?[0-4])[:时時点點]")

# What the parser does not know, or would misread, and the spelling that it takes.
RESPELLINGS = [
    (re.compile(pattern), spelling)
    for pattern, spelling in [
        (r"^(\d\d)年", r"20\1年"),
        (r"(\d+) *年 *(\d+) *月 *(\d+) *[日号號]?", r"\1-\2-\3 "),
        (r"\(?(?:星期|周|週)[一二三四五六日天]\)?", " "),
        (r"(\d+)[时時点點](\d+)分(\d+)秒", r"\1:\2:\3"),
        (r"(\d+)[时時点點](\d+)分?", r"\1:\2"),
        (r"(\d+)[时時点點]", r"\1:00"),
        # Noon begins at ten, and the evening lasts into the small hours.
        (
            r"(?:上午|凌晨|早上|早晨|中午(?= *1[01]:)|晚上(?= *(?:12|0?[0-4]):)) *([\d:]+)",
            r" \1 AM",
        ),
        (r"(?:下午|中午|傍晚|晚上) *([\d:]+)", r" \1 PM"),
        # The parser reads UTC+8 as POSIX does, eight hours behind. People mean ahead.
        (r"\(?(?:UTC|GMT) ?([+-][\d:]+)\)?(?: \(.*\))?", r" \1"),
    ]
]
# Hours from UTC. CST and IST each name several zones, and are left out.
ZONES = {
    "UTC": 0, "GMT": 0, "Z": 0, "BST": 1, "CET": 1, "CEST": 2, "HKT": 8, "SGT": 8, "JST": 9,
    "KST": 9, "EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
}  # fmt: skip

EXCEL_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# The ranges do not overlap, so a number's size tells its unit: 1927 to 2119, and 1973 to 2096.
EXCEL_DAYS = (10_000, 80_000)
UNIX_SECONDS = (1e8, 4e9)
YEARS = range(1850, 2200)


class Dates:
    """Reads the values of one column.

    `column` gives all of them, and is called only if the order of day and month must be found.
    """

    def __init__(
        self, day_first: bool | None, column: Callable[[], Iterable[tuple[int, object]]]
    ) -> None:
        self._day_first = day_first
        self._column = column

    def read(self, value: object) -> datetime | None:
        # Crawlers write an unknown time as zero.
        if is_null(value) or value in (0, "0"):
            return None
        try:
            time = value if isinstance(value, datetime) else self._read_text(str(value).strip())
        except BadValueError:
            raise
        except (ValueError, ArithmeticError):
            raise BadValueError("is not a date") from None
        if time.year not in YEARS:
            raise BadValueError("is not a date with a plausible year")
        return time if time.tzinfo else time.replace(tzinfo=UTC)

    def _read_text(self, text: str) -> datetime:
        if ISO.fullmatch(text):
            return datetime.fromisoformat(text)
        if len(text) > MAX_NAME_CHARS:
            raise BadValueError("is not a date")
        text = unicodedata.normalize("NFKC", text).removesuffix(
            ".0" if text.count(".") == 1 else ""
        )
        if NUMBER.fullmatch(text) and not COMPACT.fullmatch(text):
            return _from_number(float(text.replace(",", ".")))
        if not (parts := YEAR_LAST.search(text)):
            return _parse(text, day_first=False)
        if self._day_first is None:
            self._day_first = find_day_first(self._column())
        if int(parts[3 if self._day_first else 1]) > 12:
            order = "day" if self._day_first else "month"
            raise BadValueError(f"is not a date with the {order} first")
        return _parse(text, day_first=self._day_first)


def find_day_first(column: Iterable[tuple[int, object]]) -> bool:
    """Whether a column's dates, given with their lines, have the day before the month."""
    examples: dict[str, str] = {}
    for line, value in column:
        text = unicodedata.normalize("NFKC", str(value)[:MAX_NAME_CHARS])
        if parts := YEAR_LAST.search(text):
            first, second = int(parts[1]), int(parts[3])
            if first != second and 1 <= min(first, second) <= 12 and max(first, second) <= 31:
                order = "day" if first > 12 else "month" if second > 12 else "either"
                examples.setdefault(order, f"{parts[0]} on line {line}")
    remedy = "say which comes first with --day-first or --month-first"
    if "day" in examples and "month" in examples:
        raise UnreadableError(
            f"{examples['day']} has the day first and {examples['month']} the month; {remedy}"
        )
    if examples.keys() == {"either"}:
        raise UnreadableError(f"dates such as {examples['either']} can be read two ways; {remedy}")
    return "day" in examples


def _from_number(number: float) -> datetime:
    if EXCEL_DAYS[0] <= number < EXCEL_DAYS[1]:
        return EXCEL_EPOCH + timedelta(seconds=round(number * 86_400))
    for per_second in (1, 1e3, 1e6, 1e9):
        if UNIX_SECONDS[0] <= number / per_second < UNIX_SECONDS[1]:
            return UNIX_EPOCH + timedelta(seconds=number / per_second)
    raise BadValueError("is not a date")


@lru_cache(maxsize=4096)
def _parse(text: str, *, day_first: bool) -> datetime:
    written = text
    for pattern, spelling in RESPELLINGS:
        text = pattern.sub(spelling, text)
    # A date without a year gets year 1, which the caller refuses.
    time = parser.parse(
        text,
        default=datetime.min,
        dayfirst=day_first,
        yearfirst=bool(YEAR_FIRST.match(text)),
        tzinfos=_zone,
    )
    # The parser puts a year of two digits up to fifty years ahead, where no video was uploaded.
    if time.year > datetime.now(UTC).year + 1 and str(time.year) not in text:
        time = time.replace(year=time.year - 100)
    if NEXT_DAY.search(written):
        time += timedelta(days=1)
    time.utcoffset()  # Raises ValueError for an offset of a day or more.
    return time


def _zone(name: str | None, offset: int | None) -> int:
    if offset is not None or name is None:
        return offset or 0
    if name not in ZONES:
        raise BadValueError(f"has the zone {name}, which is unknown or ambiguous; give an offset")
    return ZONES[name] * 3600
