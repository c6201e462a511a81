"""The calls on shared footage: stored links, a list of videos, and a file from outside."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from psycopg.errors import InsufficientPrivilege

from vidmine_db import arguments
from vidmine_db.api.session import Session, VideoRef
from vidmine_db.db import scalar
from vidmine_db.errors import UsageError, VidmineError
from vidmine_db.pipeline.copies.recipe import adopted_recipe, wanted_recipe
from vidmine_db.pipeline.copies.results import Link, Ranked, Reranking, SharedSequence

MOST_VIDEOS = 10_000
"""In one list to rerank."""
LINK_KINDS = ("identical", "whole", "a_in_b", "b_in_a", "partial")
_LINKS = f"SELECT {', '.join(Link.__annotations__)} FROM vidmine.links"
_LINK_ORDER = "ORDER BY path_a, path_b, start_a, start_b, video_a, video_b"


class CopiesApi(Session):
    """Which videos share footage, and where."""

    def links(self, *, kind: str | None = None, limit: int | None = None) -> list[Link]:
        """The stored links, by path: all, or those of one kind."""
        if kind is not None:
            arguments.choice("kind", kind, LINK_KINDS)
        query = f"{_LINKS} WHERE kind = coalesce(%s, kind) {_LINK_ORDER} LIMIT %s"
        return self._rows(Link, query, [kind, arguments.limit("limit", limit)])

    def links_of(self, video: VideoRef) -> list[SharedSequence]:
        """One video's links, seen from its side and in order of time."""
        columns = ", ".join(SharedSequence.__annotations__)
        query = f"SELECT {columns} FROM vidmine.links_of(%s)"
        return self._rows(SharedSequence, query, [self.video_id(video)])

    def match(self, file: str | Path) -> list[SharedSequence]:
        """What a file shares with the videos that have been mined. The file is not added."""
        path = Path(arguments.path("file", file)).absolute()
        if not path.is_file():
            raise UsageError(f"{os.fspath(file)} is {'no file' if path.exists() else 'not there'}.")
        with _reading_signatures("Matching a file"):
            recipe = adopted_recipe(self.conn) or wanted_recipe(self.conn)
            from vidmine_db.pipeline.copies.matching import match_file

            return match_file(self.conn, recipe, path)

    def rerank(
        self,
        videos: VideoRef | Iterable[VideoRef],
        *,
        online: bool | None = None,
        bucket_cap: int | None = None,
    ) -> Reranking:
        """Link and group a list of videos, such as a query's results, and put it in a new order.

        One version of each piece of footage comes first, and footage with many versions moves up.
        Stored links are used once the whole list is mined; until then it is mined in memory,
        where a bucket holds at most `bucket_cap` keyframes. `online` forces either way.
        """
        listed = arguments.several(videos)
        if len(listed) > MOST_VIDEOS:
            raise UsageError(f"Name at most {MOST_VIDEOS:,} videos, not {len(listed):,}.")
        ids = self._video_ids(listed)
        if bucket_cap is not None:
            bucket_cap = arguments.count("bucket_cap", bucket_cap, least=2)
        if online is None:
            online = not scalar(self.conn, "SELECT vidmine.is_mined(%b::bigint[])", [ids])
        among = f"{_LINKS} WHERE video_a = ANY (%(ids)b::int[]) AND video_b = ANY (%(ids)b::int[])"
        links = self._rows(Link, f"{among} {_LINK_ORDER}", {"ids": ids})
        groups = None
        if online:
            with _reading_signatures("Mining a list that the workers have not finished"):
                links, groups = self._mine(ids, links, bucket_cap)
        query = "SELECT * FROM vidmine.rerank(%b::bigint[], %b::bigint[])"
        return Reranking(self._rows(Ranked, query, [ids, groups]), links, stored=not online)

    def _mine(
        self, ids: list[int], stored: list[Link], bucket_cap: int | None
    ) -> tuple[list[Link], list[int | None]]:
        from vidmine_db.pipeline.copies.online import OnlineMiner

        miner = OnlineMiner(self.conn, ids)
        links = miner.links(bucket_cap)
        linked = {(link.video_a, link.video_b) for link in links}
        # Equal bytes and verdicts link videos without any mining.
        links += [
            link
            for link in stored
            if link.id and link.id < 0 and (link.video_a, link.video_b) not in linked
        ]
        links.sort(key=lambda link: (link.path_a or "", link.path_b or "", link.start_a))
        groups = miner.groups(links)
        return links, [groups.get(id_) for id_ in ids]


@contextmanager
def _reading_signatures(what: str) -> Iterator[None]:
    try:
        yield
    except InsufficientPrivilege:
        raise VidmineError(f"{what} reads private tables, so it needs a worker's role.") from None
