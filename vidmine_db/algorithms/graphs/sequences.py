"""The graph between sequences, in which overlapping sequences of one video are one vertex."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from vidmine_db.algorithms.graphs.components import Components
from vidmine_db.algorithms.graphs.spans import (
    STRETCHES_A_VIDEO,
    Span,
    SpanLink,
    by_video,
    covered_seconds,
)

TOUCH_S = 0.6
"""Sequences that overlap by less only touch, as do the neighbouring parts of a compilation."""


class Vertex(NamedTuple):
    video_id: int
    id: int
    start_seconds: float
    end_seconds: float
    component_id: int
    boilerplate: bool


class Edge(NamedTuple):
    video_a: int
    video_b: int
    sequence_a: int
    sequence_b: int
    seconds: float
    similarity: float | None
    boilerplate: bool


def sequence_graph(
    links: Sequence[SpanLink], boilerplate: Container[SpanLink]
) -> tuple[list[Vertex], list[Edge]]:
    """A vertex or an edge is boilerplate when all of its links are."""
    vertex_of: dict[Span, int] = {}
    extents: dict[int, Span] = {}
    for video, spans in by_video(links).items():
        for place, run in enumerate(_overlapping(spans)):
            vertex = video * STRETCHES_A_VIDEO + place
            extents[vertex] = Span(video, run[0].start, max(span.end for span in run))
            vertex_of.update(dict.fromkeys(run, vertex))

    joined: dict[tuple[int, int], list[SpanLink]] = defaultdict(list)
    for link in links:
        joined[vertex_of[link.a], vertex_of[link.b]].append(link)
    edges = []
    for (a, b), parallel in joined.items():
        measured = [link.similarity for link in parallel if link.similarity is not None]
        edges.append(
            Edge(
                extents[a].video,
                extents[b].video,
                a,
                b,
                covered_seconds(link.a for link in parallel),
                fmean(measured) if measured else None,
                all(link in boilerplate for link in parallel),
            )
        )
    components = Components(joined)
    footage = {end for e in edges if not e.boilerplate for end in (e.sequence_a, e.sequence_b)}
    vertices = [
        Vertex(video, vertex, start, end, components[vertex], vertex not in footage)
        for vertex, (video, start, end) in extents.items()
    ]
    return vertices, edges


def _overlapping(spans: Sequence[Span]) -> Iterator[list[Span]]:
    run, reached = [spans[0]], spans[0].end
    for span in spans[1:]:
        if span.end > reached and reached - span.start <= TOUCH_S:
            yield run
            run = []
        run.append(span)
        reached = max(reached, span.end)
    yield run
