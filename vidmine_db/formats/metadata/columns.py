"""Tell which of a file's columns hold which fields, by the words in their names and by values."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from vidmine_db.errors import UsageError
from vidmine_db.formats import names as file_names
from vidmine_db.formats.metadata import addresses, values
from vidmine_db.formats.metadata.terms import UNKNOWN, plain, rarity, terms

# For each field, the terms that its column's name may have, best first. Any name may also have
# the terms `video` and `post`. Other kinds of data have the names in brackets too, so those are no
# sign of a list of videos. `?` stands for any unknown words.
_NAMES = {
    "id": """(external id), video id, bv, bv id, (id), display id, av, av id, (post id), (uuid),
        page address, video address, (address), (video), (post)""",
    "title": """video title, (title), display title, video name, (original title), (name),
        (? title), (text)""",
    "tags": """tags, tags name, tags list, tags nth, tags name nth, (keywords), keywords nth,
        keywords name, keywords name nth""",
    "published_at": """video publish time, publish time, publish timestamp, publish date, publish,
        publish date time, upload time, upload timestamp, (timestamp), upload date, upload,
        (release time), (release timestamp), (release date), (taken time timestamp), (taken time),
        (taken date), (create time), (create timestamp), (create time timestamp), (create date),
        (create), (? publish time), (? publish date), (? upload time), (? upload date), (date),
        (date time), (start time)""",
    "channel": """(owner nickname), channel display name, channel, owner channel title,
        channel title, channel name, uploader, uploader name, uploader nickname, upload by,
        owner name, (owner user name), (author), (author name), (author display name),
        (author nickname), (author user name), (publish by), (page name), (user display name),
        (user name), (user nickname), (nickname), (user), (owner), channel id, uploader id,
        (user id)""",
    "category": """(category), category name, (genre), section, chart, (category id)""",
    "path": """video path, (path), (file path), (file), (file name), (video), (post)""",
    "description": """(description), (original description), (? description), (text)""",
    "site": """(page address), (video address), (address), (site), extractor""",
}
FIELDS = tuple(_NAMES)

# These names may hold anything, so each value under them must look the part.
_DOUBTS: dict[tuple[str, str], Callable[[object], bool]] = {
    ("id", "video"): values.is_video_id,
    ("id", "post"): values.is_video_id,
    ("path", "video"): file_names.is_video_path,
    ("path", "post"): file_names.is_video_path,
    ("title", "text"): values.is_prose,
    ("description", "text"): values.is_prose,
    ("published_at", "publish"): values.says_a_day,
    ("published_at", "upload"): values.says_a_day,
    ("published_at", "create"): values.says_a_day,
    ("published_at", "publish time"): values.says_a_day,
    ("published_at", "upload time"): values.says_a_day,
    ("published_at", "taken time"): values.says_a_day,
    ("published_at", "create time"): values.says_a_day,
    ("published_at", "start time"): values.is_full_time,
}
# In a chart or a crawl, a column with one of these names says when the list was made.
_VAGUE_DATES = ("date", "date time", "timestamp", "create", "create time")
_CHART = re.compile("rank|trending|排名|排行|热搜")
_ABOUT_VIDEO = re.compile("video(?!id)|play|duration|播放")
# Beside such a column, a text is a comment and no title.
_COMMENT_ID = re.compile("(?:comment|reply)id")


class Candidate(NamedTuple):
    """A column that may hold a field."""

    at: int
    meaning: str
    """The entry of `_NAMES` that its name matched, or `chosen`."""
    is_sign: bool = False
    """Whether few other kinds of data would have such a name."""
    fits: Callable[[object], bool] | None = None
    """If given, a value counts only if it passes this."""


@dataclass(frozen=True)
class Layout:
    """Where the fields are among one set of column names."""

    names: tuple[str, ...]
    places: Mapping[str, Sequence[Candidate]]
    """For each field that is present, the columns that may hold it, best first."""

    def meaning(self, field: str) -> str:
        """What the name of a field's best column means, or "" if it has none."""
        return self.places[field][0].meaning if field in self.places else ""

    @cached_property
    def named(self) -> frozenset[str]:
        """The fields that the names alone point to."""
        by_value = ("", "video", "post", UNKNOWN)
        return frozenset(f for f in FIELDS if f != "site" and self.meaning(f) not in by_value)

    @property
    def usable(self) -> bool:
        """Whether a row can make a video, or say something of one that is known by its id."""
        by_id = "id" in self.named and sum(map(bool, self.names)) > 1
        return by_id or not self.named.isdisjoint(("title", "path"))

    @cached_property
    def titled(self) -> bool:
        """Whether a column is clearly that of titles."""
        if self.meaning("title") in ("text", "description", "name"):
            return self._is_post
        return self.meaning("title") not in ("", "? title")

    @property
    def signs_of_video(self) -> int:
        """How many of the fields have a name that few other kinds of data would give them."""
        named_so = sum(any(it.is_sign for it in found) for found in self.places.values())
        return named_so + 2 * self._is_post

    @cached_property
    def _is_post(self) -> bool:
        """Some sites have common names for all fields, but also count plays or seconds."""
        is_whole = self.named >= {"id", "title", "published_at", "channel"}
        return is_whole and any(_ABOUT_VIDEO.match(plain(name)) for name in self.names)


class Columns:
    """Recognises columns, apart from those that the user chose."""

    def __init__(self, chosen: Mapping[str, str] | None = None) -> None:
        self.chosen = {field.strip().lower(): name for field, name in (chosen or {}).items()}
        for field in self.chosen:
            if field not in FIELDS:
                raise UsageError(
                    f"--column names no field {field!r}; the fields are {', '.join(FIELDS)}"
                )
        self._unseen = {field for field, name in self.chosen.items() if name.strip()}
        self.layout = lru_cache(maxsize=256)(self._layout)

    def _layout(self, names: tuple[str, ...]) -> Layout:
        positions = {plain(name): at for at, name in reversed(list(enumerate(names))) if name}
        chosen = {
            field: positions[plain(name)]
            for field, name in self.chosen.items()
            if plain(name) and plain(name) in positions
        }
        self._unseen -= chosen.keys()
        taken = {at for field, at in chosen.items() if field not in ("id", "site")}
        places = _recognise(names, taken)
        _settle_texts(places, names)
        places |= {field: [] for field, name in self.chosen.items() if not name}
        places |= {field: [Candidate(at, "chosen", True)] for field, at in chosen.items()}
        return Layout(names, {field: places[field] for field in FIELDS if places[field]})

    def find_header(self, rows: Iterable[Sequence[str]]) -> int | None:
        """Of a table's first rows, the one that names most fields."""
        best, most = None, 0
        for index, row in enumerate(rows):
            layout = self._layout(tuple(row))
            # A title such as "Title card" has a field's word too, so loose matches count less.
            score = sum(1 if UNKNOWN in layout.meaning(f) else 2 for f in layout.named)
            if layout.usable and score > max(most, sum(map(bool, row)) == 1):
                best, most = index, score
        return best

    def unseen(self) -> list[str]:
        """The user's choices that no file had a column for."""
        return [f"{field}={self.chosen[field]}" for field in sorted(self._unseen)]


def _recognise(names: Sequence[str], taken: set[int]) -> dict[str, list[Candidate]]:
    in_chart = any(_CHART.search(plain(name)) for name in names)
    ranked = sorted(
        (rank, rarity(name), at, field, meaning, is_sign)
        for at, name in enumerate(names)
        if at not in taken
        for field, rank, meaning, is_sign in _readings(name)
        if not (in_chart and meaning in _VAGUE_DATES)
    )
    places: dict[str, list[Candidate]] = {field: [] for field in FIELDS}
    for _, _, at, field, meaning, is_sign in ranked:
        places[field].append(Candidate(at, meaning, is_sign, _DOUBTS.get((field, meaning))))
    if not places["id"]:
        places["id"] = [
            Candidate(at, UNKNOWN, fits=addresses.is_video_page)
            for at, name in enumerate(names)
            if at not in taken and terms(name) <= {UNKNOWN, "video", "page", "address"}
        ]
    return places


def _settle_texts(places: dict[str, list[Candidate]], names: Sequence[str]) -> None:
    """Short-video sites have no titles, so the text under a video serves as one."""
    has_id = any(it.meaning != UNKNOWN for it in places["id"])
    titles = [it for it in places["title"] if it.meaning != "text"]
    if titles or not has_id or any(_COMMENT_ID.search(plain(name)) for name in names):
        places["title"] = titles
    elif not places["title"] and places["published_at"] and places["channel"]:
        places["title"] = places["description"][:1]
    elif places["title"]:
        places["description"] = [it for it in places["description"] if it.meaning != "text"]


@lru_cache(maxsize=4096)
def _readings(name: str) -> list[tuple[str, int, str, bool]]:
    """Each field that a name may mean, with the rank and the entry of its best match."""
    found = terms(name)
    # Unknown words before a dot name another object, as in `sponsor.title`.
    if found <= {UNKNOWN} or (UNKNOWN in found and re.search(r"\w[./]\w", name)):
        return []
    best: dict[str, tuple[str, int, str, bool]] = {}
    for wanted in (found, found - {"post"}, found - {"post", "video"}):
        for field, entries in _NAMES.items():
            for rank, entry in enumerate(map(str.strip, entries.split(","))):
                if set((meaning := entry.strip("()")).split()) == wanted:
                    best.setdefault(field, (field, rank, meaning, meaning == entry))
    return list(best.values())


def no_columns_message(names: Iterable[str]) -> str:
    shown = ", ".join([values.tidy(name[:30]) for name in names if name][:12])
    return (
        f"no column holds a title or a path (found: {shown}); "
        "name one with --column title=NAME or --column path=NAME"
    )
