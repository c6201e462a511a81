"""Read the text, ids, tags and categories in a row. Each reader gives None for an empty value."""

import ast
import csv
import json
import re
import unicodedata
from datetime import datetime
from typing import Any

from vidmine_db.formats.metadata import addresses, limits, quirks

# How programs write "no value". In a title these are words like any other.
NULLS = frozenset({"", "nan", "nat", "null", "none", "n/a", "na", "<na>", "\\n", "-", "#n/a"})
SPREADSHEET_ERRORS = frozenset(
    {"#NAME?", "#VALUE!", "#REF!", "#DIV/0!", "#NUM!", "#NULL!", "#ERROR!", "#N/A"}
)
ROUNDED_NUMBER = re.compile(r"\d(?:[.,]\d+[Ee]\+?|[Ee]\+)\d+")
PLAIN_ID = re.compile(r"[\w-]+")
WHOLE_NUMBER = re.compile(r"\d+\.0")
# A spreadsheet keeps 15 digits of a number.
EXACT_NUMBERS = 1e15
# What keeps a spreadsheet from reading an id as a number or a formula: ="007" and '007.
GUARDED_ID = re.compile(r"""="(.*)"|'([-+=@\d].*)""")
# Like a YouTube id, and unlike a word of eleven letters.
VIDEO_ID = re.compile(r"(?![A-Z]?[a-z]+$|[A-Z]+$)[\w-]{11}|BV\w{10}", re.ASCII)

# What sites list in place of a video that they no longer show.
PLACEHOLDER = re.compile(
    r"\[?(?:(?:private|deleted|unavailable|removed) video|video (?:unavailable|not available)"
    r"|deleted|untitled|已失效视频|视频已失效|私享视频|已删除的视频|私人影片|已刪除的影片)\]?",
    re.IGNORECASE,
)
FLAGS = frozenset({"true", "false", "yes", "no", "y", "n", "0", "1"})
CLOCK = re.compile(r"\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?")

INVALID_BYTES = re.compile("[\udc80-\udcff]")
UNDECODABLE = "has bytes that are not valid in the file's encoding; see --encoding"
BREAKS = re.compile("[\t-\r\x85\xa0\u2028\u2029]+")
# Terminal colours, control characters, stray byte-order marks and halves of a character.
DEBRIS = re.compile("\x1b\\[[0-9;]*[A-Za-z]|[\x00-\x1f\x7f-\x9f\ufeff\ud800-\udfff]")

TAG_SEPARATORS = ("&&", "|", ",", "，", "、", ";", "；", "\n")
QUOTED_WORDS = re.compile(r'"[^"]*"(?: +"[^"]*")+')
HASHTAGS = re.compile(r"#[^\s#,|，、;]+(?:\s*#[^\s#,|，、;]+)+")
MAX_TAG_LIST_CHARS = 100_000

YOUTUBE_CATEGORIES = {
    "1": "Film & Animation",
    "2": "Autos & Vehicles",
    "10": "Music",
    "15": "Pets & Animals",
    "17": "Sports",
    "19": "Travel & Events",
    "20": "Gaming",
    "22": "People & Blogs",
    "23": "Comedy",
    "24": "Entertainment",
    "25": "News & Politics",
    "26": "Howto & Style",
    "27": "Education",
    "28": "Science & Technology",
    "29": "Nonprofits & Activism",
    "30": "Movies",
    "43": "Shows",
    "44": "Trailers",
}


class BadValueError(ValueError):
    """One value cannot be used. The message continues a sentence that starts with the value."""


def is_null(value: object) -> bool:
    return value is None or str(value)[:20].strip().lower() in NULLS


def is_video_id(value: object) -> bool:
    """Whether a value is, or was before a spreadsheet damaged it, the id of a video."""
    text = str(value).strip().removeprefix("'")
    return bool(VIDEO_ID.fullmatch(text)) or text == "#NAME?" or addresses.is_video_page(text)


def is_prose(value: object) -> bool:
    return isinstance(value, str) and value.strip().lower() not in FLAGS


def says_a_day(value: object) -> bool:
    """Whether a value is more than a yes, a no or a time of day."""
    text = str(value).strip()
    return len(text) > len("12:00:00 PM") or not (text.lower() in FLAGS or CLOCK.fullmatch(text))


def is_full_time(value: object) -> bool:
    return bool(re.match(r"\d{4}[-/]\d", str(value).strip()))


def tidy(text: str) -> str:
    """Text on one line, composed, and without what is not text."""
    if not text.isprintable():
        text = DEBRIS.sub("", BREAKS.sub(" ", text))
    return unicodedata.normalize("NFC", text).strip()


def read_text(value: object, limit: int) -> str | None:
    if not isinstance(value, str):
        value = _spell(value)
    if len(value) > limit:
        raise _too_long(limit)
    if not value.isprintable() and INVALID_BYTES.search(value):
        raise BadValueError(UNDECODABLE)
    return tidy(value) or None


def _spell(value: object) -> str:
    """A number or date where text belongs, as a spreadsheet would show it."""
    if isinstance(value, dict | list):
        raise BadValueError("is not text")
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def read_title(value: object) -> str | None:
    title = _undamaged(read_text(value, limits.MAX_TITLE_CHARS))
    return title and quirks.unmarked(title)


def read_caption(value: object) -> str:
    """The text under a video that has no title. Many such videos have no text either."""
    return read_title(value) or "untitled"


def read_description(value: object) -> str | None:
    """Text that keeps its line breaks."""
    text = value if isinstance(value, str) else _spell(value)
    if len(text) > limits.MAX_DESCRIPTION_CHARS:
        raise _too_long(limits.MAX_DESCRIPTION_CHARS)
    if is_null(text):
        return None
    if not text.replace("\n", "").isprintable():
        if INVALID_BYTES.search(text):
            raise BadValueError(UNDECODABLE)
        text = "\n".join(map(tidy, text.splitlines()))
    return _undamaged(unicodedata.normalize("NFC", text).strip()) or None


def read_site(value: object) -> str | None:
    """A site's host or its name. yt-dlp calls any site that it does not know generic."""
    name = (read_name(value) or "generic").lower()
    return None if name == "generic" else addresses.host(name) or name.partition(":")[0]


def _too_long(limit: int) -> BadValueError:
    return BadValueError(f"is longer than the limit of {limit:,} characters")


def _undamaged(text: str | None) -> str | None:
    if text in SPREADSHEET_ERRORS:
        raise BadValueError("was damaged by a spreadsheet")
    return text


def read_name(value: object) -> str | None:
    """A channel or a category. Of several, the first counts."""
    if isinstance(value, list):
        value = value[0] if value else None
    if isinstance(value, dict):
        value = value.get("name", value.get("title", value.get("label", value)))
    name = read_text(value, limits.MAX_NAME_CHARS)
    return None if name is None or name.lower() in NULLS else _undamaged(name)


def read_youtube_category(value: object) -> str | None:
    number = read_name(value)
    return number and YOUTUBE_CATEGORIES.get(number.removesuffix(".0"), number)


def read_ranking_tab(value: object) -> str | None:
    """A Bilibili chart is that of a category, or of the whole site."""
    tab = read_name(value)
    return None if tab == "全站" else tab


def read_id(value: object) -> str | None:
    text = read_text(value, limits.MAX_NAME_CHARS)
    if text is None or text.lower() in NULLS:
        return None
    if type(value) is str and PLAIN_ID.fullmatch(text):
        return text
    rounded = isinstance(value, float) and abs(value) >= EXACT_NUMBERS
    if rounded or text in SPREADSHEET_ERRORS or ROUNDED_NUMBER.fullmatch(text):
        raise BadValueError("was damaged by a spreadsheet; save the column as text")
    if WHOLE_NUMBER.fullmatch(text):
        return text.removesuffix(".0")
    if found := GUARDED_ID.fullmatch(text):
        return found[1] or found[2]
    if "/" in text and (in_address := addresses.id_in(text)):
        return in_address + addresses.part_ending(text)
    return text


def read_tags(value: object) -> list[str] | None:
    """Tags in their order, each once. An empty list says that there are none."""
    if not isinstance(value, list):
        text = value.strip() if isinstance(value, str) else _spell(value)
        if text.lower() in NULLS:
            return None
        value = _split_tags(text)
    if len(value) > limits.MAX_TAGS:
        raise BadValueError(f"has more than the limit of {limits.MAX_TAGS:,} tags")
    tags = map(str.strip, value) if _need_no_tidying(value) else map(_read_tag, value)
    return list(dict.fromkeys(filter(None, tags)))


def _need_no_tidying(tags: list[Any]) -> bool:
    """Checking a row's tags together is several times faster than reading each."""
    try:
        text = " ".join(tags)
    except TypeError:
        return False
    short = len(text) <= limits.MAX_NAME_CHARS or max(map(len, tags)) <= limits.MAX_NAME_CHARS
    return short and text.isprintable() and unicodedata.is_normalized("NFC", text)


def _read_tag(tag: object) -> str | None:
    if isinstance(tag, dict):
        tag = tag.get("name", tag.get("tag_name", tag))
    return read_text(tag, limits.MAX_NAME_CHARS)


def _split_tags(text: str) -> list[Any]:
    if len(text) > MAX_TAG_LIST_CHARS:
        raise _too_long(MAX_TAG_LIST_CHARS)
    _undamaged(text)
    if text.lower() == "[none]":
        return []
    if text[0] + text[-1] in ("[]", "()", "{}"):
        if (items := _written_list(text)) is not None:
            return items
        if not set(text[1:-1]) & set(text[0] + text[-1]):
            text = text[1:-1]
    # Kaggle's form is the commonest, and needs no parser unless a tag holds a bar or a quote.
    if (bars := text.count("|")) and bars == text.count('|"') == text.count('"') // 2:
        return text.replace('"', "").split("|")
    if QUOTED_WORDS.fullmatch(text):
        return text.split('"')[1::2]
    if HASHTAGS.fullmatch(text):
        return text.split("#")
    # A tag may hold one of the other separators, so only the commonest counts.
    unquoted = re.sub(r'"[^"]*"', "", text)
    separator = max(TAG_SEPARATORS, key=unquoted.count)
    if '"' not in text:
        return text.split(separator)
    cells = BREAKS.sub(" ", text.replace(separator, "\x1f"))
    tags = next(csv.reader([cells], delimiter="\x1f", skipinitialspace=True))
    return [tag.replace("\x1f", separator) for tag in tags]


def _written_list(text: str) -> list[Any] | None:
    """The items of a list as JSON or Python writes it."""
    for parse in (json.loads, ast.literal_eval):
        try:
            items = parse(text)
        except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            continue
        if isinstance(items, list | tuple):
            return list(items)
    return None
