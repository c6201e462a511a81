"""Work out again the components of the link graph in which something has changed."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

from vidmine_db.algorithms.duplicates.covering import Content, Traces
from vidmine_db.algorithms.duplicates.keeping import Adviser, Alignment, File
from vidmine_db.algorithms.graphs import pictures
from vidmine_db.algorithms.graphs.analysis import analyse
from vidmine_db.algorithms.graphs.spans import Link, Span
from vidmine_db.db import Connection, due, queries, scalar
from vidmine_db.db.bulk import replace_rows
from vidmine_db.db.locks import Lock, lock_until_commit
from vidmine_db.pipeline.stage import refresh_statistics

SEEDS = 5_000
"""Changed contents whose components go into one transaction."""
LEADERS = 8
"""Of equal files, so many are linked to all the others, or 2,000 would make two million edges."""
CACHED_TRACES = 64
PLAIN_SPEED = 0.04
"""A link whose speed is this close to 1 may be a plain copy; the pictures then decide."""
PLAIN_SHOWN = 0.96
"""And so may one that shows this share of both pictures."""


class ContentLink(NamedTuple):
    a: int
    b: int
    start_a: float
    end_a: float
    start_b: float
    end_b: float
    similarity: float | None
    """None when a verdict made the link."""
    shown_a: float
    shown_b: float
    plain: bool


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
        rows = conn.execute(sql["videos"], scope).fetchall()
        content_of = {row[0]: row[1] for row in rows}
        contents = {row[0]: Content(*row) for row in conn.execute(sql["contents"], scope)}
        different = conn.execute(sql["different"], scope).fetchall()
        limits = {"speed": PLAIN_SPEED, "shown": PLAIN_SHOWN}
        links = [ContentLink(*row) for row in conn.execute(sql["links"], scope | limits)]
        # A link that has just arrived may lead out of the scope. Its other end is marked too.
        links = [link for link in links if link.a in contents and link.b in contents]

        @lru_cache(CACHED_TRACES)
        def traces(content: int) -> Traces:
            row = conn.execute(sql["traces"], [content], binary=True).fetchone()
            trace, *rest = row or (b"", b"", b"", [])
            return Traces(pictures.miniatures(trace), *rest)

        def cuts_at(video: int, seconds: float, slack: float) -> bool:
            return pictures.cuts_at(traces(content_of[video]).miniatures, seconds, slack)

        videos: dict[int, list[int]] = defaultdict(list)
        for video, content in content_of.items():
            videos[content].append(video)
        found = analyse(
            list(_between_videos(links, videos, contents, {a for a, b in different if a == b})),
            {video: contents[content].seconds for video, content in content_of.items()},
            cuts_at,
            {video: rank for rank, video in enumerate(content_of)},
            [pair for a, b in different for pair in _pairs(videos[a], videos[b])],
        )
        joined = {(content_of[e.video_a], content_of[e.video_b]) for e in found.video_edges}
        adviser = Adviser(
            contents,
            [File(*row[:-1]) for row in rows if row[-1]],
            [
                _alignment(link)
                for link in links
                if link.plain and ((link.a, link.b) in joined or (link.b, link.a) in joined)
            ],
            traces,
            different=different,
            altered={link[:2] for link in links} - {link[:2] for link in links if link.plain},
            compilations={content_of[video] for video in found.compilations},
        )
        tables: dict[str, Sequence[Any]] = {**found.tables(), "advice": list(adviser.advise())}
        for table, new in tables.items():
            replace_rows(conn, f"vidmine_data.{table}", [*content_of, *emptied], new)
    refresh_statistics(conn)


def _reach(conn: Connection, seeds: Iterable[int]) -> list[int]:
    reached = set(seeds)
    frontier = reached
    while frontier:
        near = scalar(conn, queries("graphs")["neighbours"], {"contents": list(frontier)})
        frontier = set(near) - reached
        reached |= frontier
    return list(reached)


def _between_videos(
    links: Iterable[ContentLink],
    videos: Mapping[int, list[int]],
    contents: Mapping[int, Content],
    disowned: Collection[int],
) -> Iterator[Link]:
    """The videos of a content that is `disowned` were judged to differ from each other."""
    for link in links:
        for a, b in _pairs(videos[link.a], videos[link.b]):
            spans = Span(a, link.start_a, link.end_a), Span(b, link.start_b, link.end_b)
            yield Link(*spans, link.similarity, link.shown_a, link.shown_b)
    for content, twins in videos.items():
        if content not in disowned:
            seconds = contents[content].seconds
            for place, a in enumerate(twins[:LEADERS], 1):
                yield from (
                    Link(Span(a, 0, seconds), Span(b, 0, seconds), 1) for b in twins[place:]
                )


def _pairs(these: list[int], those: list[int]) -> Iterator[tuple[int, int]]:
    """Each video of one content with the leaders of the other."""
    pairs = *product(these[:LEADERS], those), *product(these[LEADERS:], those[:LEADERS])
    return ((a, b) for a, b in pairs if a != b)


def _alignment(link: ContentLink) -> Alignment:
    if link.similarity is None:
        return Alignment(link.a, link.b, 0.0, vouched=True)
    return Alignment(link.a, link.b, (link.start_a + link.end_a - link.start_b - link.end_b) / 2)
