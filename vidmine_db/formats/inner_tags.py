"""A video's title and date, from the tags inside its file. Many such tags say nothing."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime

from vidmine_db.formats import names
from vidmine_db.formats.metadata import values
from vidmine_db.formats.metadata.dates import Dates

# The first two outlive a conversion, which may set the others to its own time.
DATE_TAGS = ("com.apple.quicktime.creationdate", "date", "date_recorded", "creation_time")
TITLE_TAGS = ("title", "com.apple.quicktime.title")
# A clock that was never set starts on the first day of one of these years.
UNSET_YEARS = (1904, 1970, 1980, 2000, 2001, 2002)
# What cameras, editors and converters write where nobody gave a title.
NO_TITLE = re.compile(
    r"(?:(?:my|new|untitled|unknown|no|video|movie|film|clip|project|sequence|timeline|title|track"
    r"|output|comp|main|vid|img|mov|mvi|dsc[fn]?|dji|gopr|g[hx]|pxl|vts|dvd|未命名|无标题|序列|项目)"
    r"|[\W\d_])*|.*(?:https?://|www\.).*|[\w-]+\.(?:com|net|org|to|cc|tv)"
    r"|(?:packed|encoded|created|made|converted) (?:by|with) .*|this video is about .*",
    re.IGNORECASE,
)


def title(tags: Mapping[str, str]) -> str | None:
    """The title that a person gave it, if any."""
    for name in TITLE_TAGS:
        with suppress(values.BadValueError):
            text = values.read_title(tags.get(name))
            if text and not NO_TITLE.fullmatch(text) and not names.is_video_path(text):
                return text
    return None


def date(tags: Mapping[str, str]) -> datetime | None:
    """When it was made, if a tag gives the very day."""
    for name in DATE_TAGS:
        # Only dates that start with a whole year, month and day are sure.
        if re.match(r"\d{4}\D?\d\d\D?\d\d", text := tags.get(name, "")):
            with suppress(values.BadValueError):
                time = Dates(False, list).read(re.sub(r"^(\d{4}):(\d\d):", r"\1-\2-", text))
                unset = time and time.year in UNSET_YEARS and (time.month, time.day) == (1, 1)
                if time and not unset and time < datetime.now(UTC):
                    return time
    return None
