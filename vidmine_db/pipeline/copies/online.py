"""Online mining: the links within a list of videos, found in memory from their signatures."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from vidmine_db.algorithms.copies import lists, partners
from vidmine_db.algorithms.copies.buckets import NO_CANDIDATES, Buckets, Candidates
from vidmine_db.algorithms.copies.lists import Filed
from vidmine_db.algorithms.graphs import spans
from vidmine_db.algorithms.graphs.analysis import analyse
from vidmine_db.db import Connection, queries
from vidmine_db.errors import UsageError
from vidmine_db.pipeline.copies.contents import Contents
from vidmine_db.pipeline.copies.recipe import chosen_recipe
from vidmine_db.pipeline.copies.verifying import (
    NOTHING_LINKED,
    Found,
    find_links,
    sure_pairs,
    worth_verifying,
)
from vidmine_db.pipeline.graphs.viewer import Viewer
from vidmine_db.pipeline.settings import Setting

MOST_HOURS = 500
"""Of footage in one list. An hour takes 3 to 6 MB of memory."""
CROWD = partners.Crowd(size=16, representatives=1)
"""Linking is most of the cost, and these few links are enough to group many copies."""
PARTITIONS = 256
"""Postings are sorted in so many shares, each small enough for the CPU's cache."""
SHARDS = 16
"""Candidates are sifted in so many shares, by side b, for the same reason."""
BATCH_CONTENTS = 16
"""Signatures are fetched, and their postings partitioned, this many at a time."""


class MinedLink(NamedTuple):
    """A link between two videos, each given by its id and path."""

    a: tuple[int, str]
    b: tuple[int, str]
    found: Found

    @property
    def spans(self) -> spans.SpanLink:
        """The link as the graphs take it."""
        it = self.found.link
        a = spans.Span(self.a[0], it.start_a, it.end_a)
        b = spans.Span(self.b[0], it.start_b, it.end_b)
        likeness = self.found.similarities[1], it.shown_a, it.shown_b
        return spans.SpanLink(a, b, *likeness, it.speed, it.mirrored, it.angle, it.box_a, it.box_b)


class OnlineMiner:
    """Mines some videos. It writes nothing, and reads neither the lists nor the stored links."""

    def __init__(self, conn: Connection, video_ids: Sequence[int]) -> None:
        self._conn, self._contents = conn, Contents(conn, chosen_recipe(conn), Setting.chosen)
        self._content_of: dict[int, int] = {}
        self._seconds: dict[int, float] = {}
        self._videos: dict[int, list[tuple[int, str]]] = defaultdict(list)
        self._channels: dict[int, str] = {}
        files = conn.execute(queries("copies")["files"], [video_ids])
        for id_, content, path, seconds, channel in files:
            self._channels |= {id_: channel} if channel else {}
            self._content_of[id_], self._seconds[id_] = content, seconds
            self._videos[content].append((id_, path))
        hours = sum(self._seconds[videos[0][0]] for videos in self._videos.values()) / 3600
        if hours > MOST_HOURS:
            raise UsageError(
                f"These videos last {hours:,.0f} hours, and at most {MOST_HOURS} are mined in "
                "memory. Name fewer, or let `vidmine run` finish."
            )
        judged = conn.execute(queries("copies")["judged_different"], [list(self._videos)])
        self._different: set[tuple[int, int]] = set(judged)

    def links(self, bucket_cap: int | None = None) -> list[MinedLink]:
        """Mine. As in the paper, a bucket that has reached a given cap takes no more keyframes."""
        return [
            MinedLink(a, b, found)
            for found in self._verified(self._candidates(bucket_cap))
            if (found.content_a, found.content_b) not in self._different
            for a, b in self._pairs(found.content_a, found.content_b)
        ]

    def groups(self, links: Sequence[spans.SpanLink]) -> dict[int, int]:
        """Give the versions of one piece of footage one number, by the stored groups' rules."""
        viewer = Viewer(self._conn, self._content_of)
        found = analyse(
            links,
            self._seconds,
            viewer.cuts_at,
            viewer.has_border,
            {video: rank for rank, video in enumerate(self._content_of)},
            [(a, b) for pair in self._different for (a, _), (b, _) in self._pairs(*pair) if a != b],
            self._channels,
            dates={},
        )
        return {video: footage for video, footage, _ in found.tables["footage_versions"]}

    def _verified(self, candidates: Candidates) -> list[Found]:
        """Link the pairs, but for those among the best of a crowd that proves to be of copies."""
        contents, whole = self._contents, CROWD._replace(all_at_once=True)
        few = partners.thin_crowds(candidates, NOTHING_LINKED, contents.precedence, whole)
        # Doubtful pairs are tried in batches, so putting one off would change the others' luck.
        sure = sure_pairs(candidates, partners.speaking_for(candidates))
        put_off = sure[partners.pair_numbers(candidates)] & ~partners.of_pairs(candidates, few)
        found = list(find_links(contents, candidates[~put_off]))
        linked = {(it.content_a, it.content_b) for it in found}
        followers = Counter(a for a, _ in linked)
        in_crowds = [b for a, b in linked if followers[a] >= CROWD.size]
        needed = put_off & ~np.isin(candidates[:, :2], in_crowds).all(axis=1)
        return [*found, *find_links(contents, candidates[needed])]

    def _candidates(self, cap: int | None) -> Candidates:
        """Those that are worth verifying, in order."""
        contents, shards = self._contents, defaultdict(list)
        for filed in lists.partitioned(self._postings(), PARTITIONS):
            found = contents.mine(Buckets.of(filed, limit=cap), cap)
            for shard, rows in lists.split(found, found[:, 1] % SHARDS):
                shards[shard].append(rows)
        kept = (worth_verifying(contents, np.vstack(it), crowd=CROWD) for it in shards.values())
        return partners.in_order(np.vstack([NO_CANDIDATES, *kept]))

    def _postings(self) -> Iterator[Filed]:
        wanted, scheme = list(self._videos), self._contents.scheme
        for start in range(0, len(wanted), BATCH_CONTENTS):
            batch = wanted[start : start + BATCH_CONTENTS]
            loaded = self._contents.load(batch, traces=False)
            yield lists.file_postings(
                (id_, scheme.postings(loaded[id_].signature)) for id_ in batch if id_ in loaded
            )

    def _pairs(self, a: int, b: int) -> Iterator[tuple[tuple[int, str], tuple[int, str]]]:
        return product(self._videos[a], self._videos[b])
