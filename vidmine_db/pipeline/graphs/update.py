"""Work out again the components of the link graph in which something has changed."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import product
from typing import Any

from vidmine_db.algorithms.graphs.analysis import analyse
from vidmine_db.algorithms.graphs.spans import Span, SpanLink
from vidmine_db.db import Connection, due, queries, scalar
from vidmine_db.db.bulk import replace_rows
from vidmine_db.db.connection import untimed_transaction
from vidmine_db.db.locks import Lock, lock_until_commit
from vidmine_db.pipeline.duplicates import advice
from vidmine_db.pipeline.graphs.viewer import Viewer
from vidmine_db.pipeline.stage import refresh_statistics

SEEDS = 5_000
"""Changed contents whose components go into one transaction."""
LINKED_TO_ALL = 8
"""Of equal files, so many are linked to all the others, or 2,000 would make two million edges."""


def update_changed(conn: Connection) -> None:
    """Go on until no change is left, committing whole components at a time."""
    while seeds := due.earliest(conn, "graphs", SEEDS):
        update(conn, seeds)


def update(conn: Connection, seeds: Iterable[int]) -> None:
    """Replace all that is derived from these contents and from those linked to them."""
    sql = queries("graphs")
    with conn.transaction():
        lock_until_commit(conn, Lock.GRAPHS)
        scope = {"contents": _reach(conn, seeds)}
        # Taken first, so that whatever changes after this read leaves a mark of its own.
        due.take_items(conn, "graphs", scope["contents"])
        emptied = scalar(conn, sql["without_content"], [due.take(conn, "graphs.videos")])
        uploads = conn.execute(sql["videos"], scope).fetchall()
        content_of: dict[int, int] = {video: content for video, content, _, _ in uploads}
        seconds: dict[int, float] = dict(conn.execute(sql["seconds"], scope).fetchall())
        different = conn.execute(sql["different"], scope).fetchall()
        # A link that has just arrived may lead out of the scope. Its other end is marked too.
        links = [row for row in conn.execute(sql["links"], scope) if seconds.keys() >= {*row[:2]}]
        viewer = Viewer(conn, content_of)
        videos: dict[int, list[int]] = defaultdict(list)
        for video, content in content_of.items():
            videos[content].append(video)
        found = analyse(
            list(_between_videos(links, videos, seconds, {a for a, b in different if a == b})),
            {video: seconds[content] for video, content in content_of.items()},
            viewer.cuts_at,
            viewer.has_border,
            {video: rank for rank, video in enumerate(content_of)},
            [pair for a, b in different for pair in _pairs(videos[a], videos[b])],
            {video: channel for video, _, channel, _ in uploads if channel},
            {video: date for video, _, _, date in uploads if date},
        )
        joined = {(content_of[a], content_of[b]) for a, b, *_ in found.tables["video_edges"]}
        compilations = {content_of[video] for video in found.compilations}
        advised = advice.advise(conn, content_of, joined, different, compilations)
        tables: dict[str, Sequence[Any]] = {**found.tables, "advice": advised}
        for table, new in tables.items():
            replace_rows(conn, f"vidmine_data.{table}", [*content_of, *emptied], new)
    refresh_statistics(conn)


@contextmanager
def updating(conn: Connection) -> Iterator[list[int]]:
    """A transaction that ends by updating the contents that were put in the list."""
    contents: list[int] = []
    with untimed_transaction(conn):
        lock_until_commit(conn, Lock.GRAPHS)
        yield contents
        update(conn, contents)


def _reach(conn: Connection, seeds: Iterable[int]) -> list[int]:
    reached = set(seeds)
    frontier = reached
    while frontier:
        near = scalar(conn, queries("graphs")["neighbours"], {"contents": list(frontier)})
        frontier = set(near) - reached
        reached |= frontier
    return list(reached)


def _between_videos(
    links: Iterable[Sequence[Any]],
    videos: Mapping[int, list[int]],
    seconds: Mapping[int, float],
    told_apart: Collection[int],
) -> Iterator[SpanLink]:
    """Also link the videos of each content to each other, unless they were `told_apart`."""
    for content_a, content_b, start_a, end_a, start_b, end_b, *likeness in links:
        likeness = [tuple(it) if isinstance(it, list) else it for it in likeness]
        for a, b in _pairs(videos[content_a], videos[content_b]):
            yield SpanLink(Span(a, start_a, end_a), Span(b, start_b, end_b), *likeness)
    for content, identical in videos.items():
        if content not in told_apart:
            spans = [Span(video, 0, seconds[content]) for video in identical]
            for place, first in enumerate(spans[:LINKED_TO_ALL], 1):
                yield from (SpanLink(first, other, 1) for other in spans[place:])


def _pairs(these: list[int], those: list[int]) -> Iterator[tuple[int, int]]:
    """Each video of one content with the first few of the other."""
    few = LINKED_TO_ALL
    pairs = *product(these[:few], those), *product(these[few:], those[:few])
    return ((a, b) for a, b in pairs if a != b)
