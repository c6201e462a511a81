"""Search, and related videos."""

from dataclasses import dataclass
from datetime import date, datetime

import psycopg

from vidmine_db import arguments
from vidmine_db.api.session import Session, VideoRef
from vidmine_db.db.connection import first_line
from vidmine_db.errors import UsageError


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

        `since` is inclusive and `until` exclusive; a time without a zone is UTC. With
        `distinct_footage` each piece of footage comes once. Without `enriched` only titles and
        tags count.
        """
        call = "SELECT * FROM vidmine.search(%s, %s::int, %s::timestamptz, %s::timestamptz, %s, %s)"
        asked = [arguments.words("query", query), arguments.count("max_results", max_results)]
        period = [arguments.moment("since", since), arguments.moment("until", until)]
        try:
            return self._rows(Hit, call, [*asked, *period, distinct_footage, enriched])
        except psycopg.errors.InvalidParameterValue as error:
            raise UsageError(first_line(error)) from None

    def related(self, video: VideoRef, max_results: int = 20) -> list[RelatedVideo]:
        """Find videos on the same subject, of any date, best first."""
        call = "SELECT * FROM vidmine.related(%s::bigint, %s::int)"
        most = arguments.count("max_results", max_results)
        return self._rows(RelatedVideo, call, [self.video_id(video), most])
