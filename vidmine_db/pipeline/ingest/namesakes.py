"""Decide which of the videos that have a row's id the row speaks of. No database is used here.

A key is a list's prefix and an id. The prefix is `id:`, or `row:` and a digest for a list whose ids
were said to be its own. A second video with that key, from another site, has a digest after it.
"""

import hashlib
import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from vidmine_db.formats import names
from vidmine_db.formats.metadata import addresses, quirks

# A row is compared with this many of its namesakes, and with any that match it exactly.
COMPARED = 20


@dataclass
class Claim:
    """A stored video or an incoming row, with what tells it from others that have its id."""

    id: str
    table: int | None
    """None for a stored video."""
    position: int
    key: str
    site: str | None
    title: str | None
    """None also for a placeholder."""
    published_at: datetime | None
    location: bytes | None

    @property
    def prefix(self) -> str:
        return self.key[: self.key.index(":", 4) + 1] if self.key.startswith("row:") else "id:"

    @cached_property
    def words(self) -> str:
        found = re.findall(r"\w+", quirks.unmarked(self.title or "").casefold())
        return f" {' '.join(found) or self.title} "

    def marks(self) -> list[object]:
        """What an exact match would share with it."""
        file = [self.location] if self.location else []
        return [*file, (self.title, self.site), (self.prefix, self.site)]


class Resemblance(NamedTuple):
    """The reasons to take a row for a video, the strongest first."""

    same_title: bool
    at_home: bool
    """Both are of one list, and both or neither show a site."""
    resembles: bool


def match(claims: Iterable[Claim], separated: Container[int]) -> Iterator[tuple[Claim, Claim]]:
    """Pair each row among the claims to one id with its video, which may be a new one.

    The rows of the `separated` tables are no video that they do not resemble.
    """
    videos: dict[str, Claim] = {}
    exact: dict[object, Claim] = {}
    first: list[Claim] = []

    def remember(video: Claim) -> Claim:
        if videos.setdefault(video.key, video) is video and len(first) < COMPARED:
            first.append(video)
        for mark in video.marks():
            exact.setdefault(mark, video)
        return video

    rows = []
    for claim in claims:
        if claim.table is None:
            remember(claim)
        else:
            rows.append(claim)
    # A stored video that shows no site goes to the row that has its title, if there is one.
    titles = {video.title for video in videos.values()}
    for row in sorted(rows, key=lambda row: (row.title not in titles, row.position)):
        near = [*(exact[mark] for mark in row.marks() if mark in exact), *first]
        if video := _closest(row, near, row.table in separated):
            video.site, video.title = video.site or row.site, video.title or row.title
        else:
            ending = f"\t{digest(row.site, row.location, row.title)}" if row.key in videos else ""
            video = remember(replace(row, key=row.key + ending))
        yield row, video


def resembles(row: Claim, video: Claim) -> bool:
    """Whether a row could update a video without turning it into another."""
    if row.title is None or video.title is None or row.title == video.title:
        return True
    return (
        (row.location is not None and row.location == video.location)
        or (names.is_distinct(row.id) and _same_time(row, video) is True)
        or row.words in video.words
        or video.words in row.words
    )


def _closest(row: Claim, videos: list[Claim], separated: bool) -> Claim | None:
    """The video that fits a row best, unless two fit equally and neither has its title."""
    for video in videos:
        if row.location and row.location == video.location:
            return video
    fits = {video.key: (fit, video) for video in videos if (fit := _fit(row, video, separated))}
    ranked = sorted(fits.values(), key=lambda pair: pair[0], reverse=True)
    tied = len(ranked) > 1 and ranked[0][0] == ranked[1][0]
    return ranked[0][1] if ranked and (not tied or ranked[0][0].same_title) else None


def _fit(row: Claim, video: Claim, separated: bool) -> Resemblance | None:
    """None if the row is another video."""
    distinct, same_title = names.is_distinct(row.id), bool(row.title) and row.title == video.title
    if row.site and video.site and not addresses.same_site(row.site, video.site):
        # A site may have two hosts, but no two videos share a long id and a title by chance.
        return Resemblance(True, False, False) if distinct and same_title else None
    at_home = row.prefix == video.prefix and (row.site is None) == (video.site is None)
    if resembles(row, video):
        possible = at_home or distinct or _same_time(row, video) is not False
        return Resemblance(same_title, at_home, True) if possible else None
    has_own_file = row.location is not None and video.location is not None
    possible = not separated and (distinct or (at_home and not has_own_file))
    return Resemblance(False, at_home, False) if possible else None


def _same_time(row: Claim, video: Claim) -> bool | None:
    return (
        row.published_at == video.published_at if row.published_at and video.published_at else None
    )


def digest(*parts: object) -> str:
    """A short stand-in for some values, to be used in a key."""
    text = "\0".join(str(part or "") for part in parts)
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=12).hexdigest()
