"""The calls on shared footage: stored links, and a list of videos.

Times are seconds, as a player shows them.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

from psycopg.errors import InsufficientPrivilege

from vidmine_db import arguments
from vidmine_db.api.session import Session, VideoRef
from vidmine_db.db import scalar
from vidmine_db.errors import UsageError, VidmineError
from vidmine_db.waiting import waiting

if TYPE_CHECKING:
    from vidmine_db.pipeline.copies.verifying import Found

MOST_VIDEOS = 10_000
"""In one list to rerank."""
LinkKind = Literal["identical", "whole", "a_in_b", "b_in_a", "partial"]
KIND_FROM_A = {"a_in_b": "inside", "b_in_a": "contains"}
"""What these kinds of link are called when seen from video a."""
LINK_ORDER = "ORDER BY path_a, path_b, start_a, start_b, video_a, video_b"
SIDE_ORDER = "ORDER BY start_seconds, end_seconds, other_path, other_id, other_start"


@dataclass(frozen=True)
class Link:
    """A sequence that two videos share: a row of `vidmine.links`."""

    id: int | None
    """None for a link that was mined in memory."""
    video_a: int
    video_b: int
    path_a: str | None
    path_b: str | None
    start_a: float
    end_a: float
    start_b: float
    end_b: float
    kind: str
    """identical, whole, a_in_b, b_in_a or partial."""
    speed: float
    mirrored: bool
    min_similarity: float | None
    mean_similarity: float | None
    max_similarity: float | None
    turns: int
    angle: float = 0.0
    box_a: list[float] | None = None
    """Where the shared picture lies: left, top, right and bottom, as shares of a's frame."""
    box_b: list[float] | None = None
    found_at: datetime | None = None


@dataclass(frozen=True)
class SharedSequence:
    """A link as seen from one video or file: a row of `vidmine.link_sides`."""

    link_id: int | None
    """None for a file that was only matched."""
    other_id: int
    other_path: str | None
    start_seconds: float
    end_seconds: float
    other_start: float
    other_end: float
    kind: str
    """identical, whole, inside (this one lies in the other), contains or partial.

    From `match` it is missing, if the other video's file was gone at the last scan.
    """
    speed: float
    """This, `mirrored`, `turns` and `angle` say how the other video shows the sequence."""
    mirrored: bool
    turns: int
    min_similarity: float | None
    mean_similarity: float | None
    max_similarity: float | None
    angle: float = 0.0
    box: list[float] | None = None
    """Where the shared picture lies: left, top, right and bottom, as shares of this frame."""
    other_box: list[float] | None = None
    found_at: datetime | None = None


@dataclass(frozen=True)
class Ranked:
    """A video's place in a list that was put in a new order: a row of `vidmine.rerank`."""

    rank: int
    video_id: int
    title: str
    group_id: int
    """The video that came first among the versions of its footage, and now stands for them."""
    versions: int
    old_rank: int


@dataclass(frozen=True)
class Reranking:
    """The links within a list of videos, and its new order."""

    order: list[Ranked]
    links: list[Link]
    stored: bool
    """True if the links came from the tables, and False if they were mined for this call."""

    @property
    def groups(self) -> list[list[int]]:
        """The ids of the versions of each piece of footage, best first."""
        groups: dict[int, list[int]] = {}
        for ranked in self.order:
            groups.setdefault(ranked.group_id, []).append(ranked.video_id)
        return list(groups.values())


class CopiesApi(Session):
    """Which videos share footage, and where."""

    def links(self, *, kind: str | None = None, limit: int | None = None) -> list[Link]:
        """The stored links, by path: all, or those of one kind."""
        if kind is not None:
            arguments.choice("kind", kind, get_args(LinkKind))
        self._warn_of_skims()
        query = f"vidmine.links WHERE kind = coalesce(%s, kind) {LINK_ORDER} LIMIT %s"
        return self._select(Link, query, [kind, arguments.limit("limit", limit)])

    def links_of(self, video: VideoRef) -> list[SharedSequence]:
        """One video's links, seen from its side and in order of time."""
        self._warn_of_skims()
        query = f"vidmine.link_sides WHERE video_id = %s {SIDE_ORDER}"
        return self._select(SharedSequence, query, [self.video_id(video)])

    @waiting()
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
        where `bucket_cap` can limit the keyframes of a bucket. `online` forces either way.
        """
        listed = arguments.several(videos)
        if len(listed) > MOST_VIDEOS:
            raise UsageError(f"Name at most {MOST_VIDEOS:,} videos, not {len(listed):,}.")
        ids = self._video_ids(listed)
        if bucket_cap is not None:
            bucket_cap = arguments.count("bucket_cap", bucket_cap, least=2)
        self._warn_of_skims()
        if online is None:
            online = not scalar(self.conn, "SELECT vidmine.is_mined(%b::bigint[])", [ids])
        among = "WHERE video_a = ANY (%(ids)b::int[]) AND video_b = ANY (%(ids)b::int[])"
        links = self._select(Link, f"vidmine.links {among} {LINK_ORDER}", {"ids": ids})
        groups = None
        if online:
            with reading_signatures("Mining a list that the workers have not finished"):
                links, groups = self._mine(ids, links, bucket_cap)
        query = "SELECT * FROM vidmine.rerank(%b::bigint[], %b::bigint[])"
        return Reranking(self._rows(Ranked, query, [ids, groups]), links, stored=not online)

    def _mine(
        self, ids: list[int], stored: list[Link], bucket_cap: int | None
    ) -> tuple[list[Link], list[int | None]]:
        from vidmine_db.algorithms.graphs.spans import Span, SpanLink
        from vidmine_db.pipeline.copies.online import OnlineMiner

        miner = OnlineMiner(self.conn, ids)
        mined = miner.links(bucket_cap)
        links = [
            Link(None, a, b, path_a, path_b, *times_of(found), found.kind, **measures_of(found))
            for (a, path_a), (b, path_b), found in mined
        ]
        linked = {(link.video_a, link.video_b) for link in links}
        # Equal bytes and verdicts link videos without any mining.
        given = [
            link
            for link in stored
            if link.id and link.id < 0 and (link.video_a, link.video_b) not in linked
        ]
        links += given
        links.sort(key=lambda link: (link.path_a or "", link.path_b or "", link.start_a))
        shared = [link.spans for link in mined] + [
            SpanLink(Span(it.video_a, 0, it.end_a), Span(it.video_b, 0, it.end_b)) for it in given
        ]
        groups = miner.groups(shared)
        return links, [groups.get(id_) for id_ in ids]


def existing_file(file: str | Path) -> Path:
    """The absolute path of a file to be matched."""
    path = Path(arguments.path("file", file)).absolute()
    if not path.is_file():
        raise UsageError(f"{os.fspath(file)} is {'no file' if path.exists() else 'not there'}.")
    return path


def times_of(found: "Found") -> tuple[float, float, float, float]:
    return found.link.start_a, found.link.end_a, found.link.start_b, found.link.end_b


def measures_of(found: "Found", box_a: str = "box_a", box_b: str = "box_b") -> dict[str, Any]:
    """The last fields of a `Link` or `SharedSequence` that was mined in memory."""
    link, names = found.link, ("min_similarity", "mean_similarity", "max_similarity")
    return {
        **{name: getattr(link, name) for name in ("speed", "mirrored", "turns", "angle")},
        **dict(zip(names, found.similarities, strict=True)),
        box_a: link.box_a and list(link.box_a),
        box_b: link.box_b and list(link.box_b),
    }


@contextmanager
def reading_signatures(what: str) -> Iterator[None]:
    try:
        yield
    except InsufficientPrivilege:
        raise VidmineError(f"{what} reads private tables, so it needs a worker's role.") from None
