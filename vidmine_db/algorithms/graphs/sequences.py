"""The graph between sequences, in which overlapping sequences of one video are one vertex."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from statistics import fmean

from vidmine_db.algorithms.graphs.components import Components
from vidmine_db.algorithms.graphs.spans import Row, Span, SpanLink, covered_seconds, stretches

TOUCH_S = 0.6
"""Sequences that overlap by less only touch, as do the neighbouring parts of a compilation."""


def sequence_graph(
    links: Sequence[SpanLink], boilerplate: Container[SpanLink]
) -> tuple[list[Row], list[Row]]:
    """The vertices and the edges. Each is boilerplate when all of its links are."""
    runs, vertex_of = stretches(links, _overlapping)

    joined: dict[tuple[int, int], list[SpanLink]] = defaultdict(list)
    for link in links:
        joined[vertex_of[link.a], vertex_of[link.b]].append(link)
    edges: list[Row] = []
    footage: set[int] = set()
    for (a, b), parallel in joined.items():
        measured = [link.similarity for link in parallel if link.similarity is not None]
        similarity = fmean(measured) if measured else None
        seconds = covered_seconds(link.a for link in parallel)
        marked = all(link in boilerplate for link in parallel)
        edges.append((runs[a][0].video, runs[b][0].video, a, b, seconds, similarity, marked))
        footage.update(() if marked else (a, b))
    components = Components(joined)
    vertices: list[Row] = []
    for id_, run in runs.items():
        video, start, end = run[0].video, run[0].start, max(span.end for span in run)
        vertices.append((video, id_, start, end, components[id_], id_ not in footage))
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
