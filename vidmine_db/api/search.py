"""Search, synonyms, and related videos."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime
from typing import TypedDict

import psycopg

from vidmine_db import arguments
from vidmine_db.api.session import Session, VideoRef
from vidmine_db.db import queries, scalar
from vidmine_db.db.connection import first_line
from vidmine_db.db.locks import Lock, lock_until_commit
from vidmine_db.errors import UsageError


class Reason(TypedDict):
    """A word by which a video was found."""

    word: str
    field: str
    """`title`, `tag`, `channel`, `description`, `subtitles`, `copy` or `neighbour`; or `subject`
    for a word that was not typed, and that the video shares with the best results."""
    translates: str | None
    """The typed word, if this one is its translation."""


@dataclass(frozen=True)
class Hit:
    """A search result. A score above 1 means that it holds all the words."""

    video_id: int
    external_id: str | None
    title: str
    published_at: datetime | None
    score: float
    matched_keywords: list[str]
    versions: int
    added_keywords: list[str]
    """Those of the matched keywords that the uploader did not write."""
    reasons: list[Reason]


@dataclass(frozen=True)
class Moment:
    """A line of subtitles that matches."""

    video_id: int
    start_seconds: float
    line: str


@dataclass(frozen=True)
class Suggestion:
    """A word that search left out, and a spelling that so many videos have, if there is one."""

    word: str
    suggestion: str | None
    videos: int | None


@dataclass(frozen=True)
class MatchDay:
    """The number of full matches on a day (UTC), or of undated ones."""

    day: date | None
    videos: int


@dataclass(frozen=True)
class RelatedVideo:
    """A video on the same subject as another."""

    video_id: int
    external_id: str | None
    title: str
    published_at: datetime | None
    score: float
    shared_keywords: list[str]


class SearchApi(Session):
    """Find videos by what they are about."""

    def search(
        self,
        query: str,
        max_results: int = 20,
        *,
        since: datetime | date | None = None,
        until: datetime | date | None = None,
        distinct_footage: bool = False,
        enriched: bool = True,
    ) -> list[Hit]:
        """Find videos by what a person types, best first.

        A query may hold `"a phrase"`, `-word`, `OR`, `channel:NAME` and `category:NAME`.
        `since` is inclusive and `until` exclusive; a time without a zone is UTC. With
        `distinct_footage` each piece of footage comes once. Without `enriched` only titles and
        tags count.
        """
        call = "vidmine.search_explained(%s, %s::int, %s::timestamptz, %s::timestamptz, %s, %s)"
        most = arguments.count("max_results", max_results)
        period = [arguments.moment("since", since), arguments.moment("until", until)]
        with _asking(query) as words:
            return self._select(Hit, call, [words, most, *period, distinct_footage, enriched])

    def count_matches(
        self,
        query: str,
        *,
        since: datetime | date | None = None,
        until: datetime | date | None = None,
        distinct_footage: bool = False,
        enriched: bool = True,
    ) -> int:
        """Count the results of `search` that hold all the words."""
        call = "SELECT vidmine.count_matches(%s, %s::timestamptz, %s::timestamptz, %s, %s)"
        period = [arguments.moment("since", since), arguments.moment("until", until)]
        with _asking(query) as words:
            return int(scalar(self.conn, call, [words, *period, distinct_footage, enriched]))

    def timeline(self, query: str) -> list[MatchDay]:
        """Count a query's full matches on each day that has any."""
        with _asking(query) as words:
            return self._select(MatchDay, "vidmine.timeline(%s)", [words])

    def suggest(self, query: str) -> list[Suggestion]:
        """Name the words of a query that no video has, each with its likeliest spellings."""
        with _asking(query) as words:
            return self._select(Suggestion, "vidmine.suggest(%s)", [words])

    def search_subtitles(self, query: str, max_results: int | None = None) -> list[Moment]:
        """Find the lines of subtitles that hold all the words, by video and then by time."""
        most = arguments.limit("max_results", max_results)
        with _asking(query) as words:
            return self._select(Moment, "vidmine.search_subtitles(%s, %s::int)", [words, most])

    def synonyms(self) -> list[list[str]]:
        """Your groups of words that mean the same."""
        query = """SELECT array_agg(entry ORDER BY entry) FROM vidmine.synonyms
                   GROUP BY group_id ORDER BY 1"""
        return [group for (group,) in self.conn.execute(query)]

    def add_synonyms(self, entries: Iterable[str]) -> int:
        """Have a search for any of these find the others, at once. Returns how many changed."""
        keyed = _by_key(entries)
        if len(keyed) < 2:
            raise UsageError("Synonyms are two or more words that search does not yet take as one.")
        return self._change_synonyms("add_synonyms", keyed)

    def remove_synonyms(self, entries: Iterable[str]) -> int:
        """Take words out of their groups. Returns how many were in one."""
        return self._change_synonyms("remove_synonyms", _by_key(entries))

    def _change_synonyms(self, statement: str, keyed: dict[str, str]) -> int:
        with self.conn.transaction():
            lock_until_commit(self.conn, Lock.SEARCH)
            given = {"keys": list(keyed), "entries": list(keyed.values())}
            return self.conn.execute(queries("search")[statement], given).rowcount

    def related(self, video: VideoRef, max_results: int = 20) -> list[RelatedVideo]:
        """Find videos on the same subject, of any date, best first."""
        call = "SELECT * FROM vidmine.related(%s::bigint, %s::int)"
        most = arguments.count("max_results", max_results)
        return self._rows(RelatedVideo, call, [self.video_id(video), most])


@contextmanager
def _asking(query: str) -> Iterator[str]:
    """Give a query as PostgreSQL can take it, and report one that it refuses as too long."""
    try:
        yield arguments.words("query", query)
    except psycopg.errors.InvalidParameterValue as error:
        raise UsageError(first_line(error)) from None


def _by_key(entries: Iterable[str]) -> dict[str, str]:
    from vidmine_db.algorithms.search.lexemes import stem_key

    keyed = {stem_key(entry): entry for entry in arguments.entries(entries)}
    if "" in keyed:
        raise UsageError(f"A synonym needs a letter or a digit: {keyed['']}")
    return keyed


def corrected(query: str, suggestions: Iterable[Suggestion]) -> str | None:
    """The query with the likeliest spelling for each unknown word. None if there is none."""
    best = {it.word: it.suggestion for it in reversed(list(suggestions)) if it.suggestion}
    mended = query
    for word, spelling in best.items():
        whole = f"(?<![A-Za-z]){re.escape(word)}(?![A-Za-z])"
        mended = spelling.join(re.split(whole, mended))
    return None if mended == query else mended
