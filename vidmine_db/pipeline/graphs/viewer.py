"""Answers the graphs' questions about what a video shows, from what is stored of its pictures."""

from collections.abc import Mapping
from functools import lru_cache

from vidmine_db.algorithms.graphs import borders, pictures
from vidmine_db.algorithms.graphs.spans import Box, Span
from vidmine_db.db import Connection, queries

CACHED = 64
"""Contents whose miniatures and stills are kept in memory."""


class Viewer:
    """Fetches a content's pictures only when it is asked about them."""

    def __init__(self, conn: Connection, content_of: Mapping[int, int]) -> None:
        self._conn, self._content_of = conn, content_of
        self._miniatures = lru_cache(CACHED)(self._fetch_miniatures)
        self._stills = lru_cache(CACHED)(self._fetch_stills)

    def cuts_at(self, video: int, seconds: float, slack: float) -> bool:
        return pictures.cuts_at(self._miniatures(self._content_of[video]), seconds, slack)

    def has_border(self, span: Span, box: Box) -> bool:
        """With no still from within the span, the others serve: a layout tends to last."""
        stills = self._stills(self._content_of[span.video])
        within = [jpeg for seconds, jpeg in stills if span.start <= seconds <= span.end]
        return borders.has_border(within or [jpeg for _, jpeg in stills], box)

    def _fetch_miniatures(self, content: int) -> pictures.Miniatures:
        row = self._conn.execute(queries("graphs")["miniatures"], [content], binary=True).fetchone()
        # The content may have been removed since it was linked.
        return pictures.miniatures((row and row[0]) or bytes(pictures.MINIATURE_SIDE**2))

    def _fetch_stills(self, content: int) -> list[tuple[float, bytes]]:
        return self._conn.execute(queries("graphs")["stills"], [content], binary=True).fetchall()
