"""Stretches of videos, and the links between them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

STRETCHES_A_VIDEO = 1_000_000
"""A stretch's id is its video's id times this, plus its place in that video."""


class Span(NamedTuple):
    """Some seconds of a video."""

    video: int
    start: float
    end: float

    @property
    def seconds(self) -> float:
        return self.end - self.start

    def overlap(self, other: "Span") -> float:
        return max(0.0, min(self.end, other.end) - max(self.start, other.start))


class SpanLink(NamedTuple):
    """Two spans that show the same footage."""

    a: Span
    b: Span
    similarity: float | None = None
    """None when a verdict made the link."""
    shown_a: float = 1.0
    """The share of a's picture that b shows."""
    shown_b: float = 1.0


Row = tuple[Any, ...]
"""A row of a table in `db/models/graphs.py`, which names its columns."""

Lengths = Mapping[int, float]
"""The seconds of each video."""


def both_ways(links: Iterable[SpanLink]) -> Iterator[tuple[Span, Span]]:
    """Each link as seen from either side."""
    for link in links:
        yield link.a, link.b
        yield link.b, link.a


def stretches(
    links: Iterable[SpanLink], group: Callable[[list[Span]], Iterable[list[Span]]]
) -> tuple[dict[int, list[Span]], dict[Span, int]]:
    """Give ids to the groups that `group` makes of each video's spans, sorted by time.

    Returns the spans of each id, and the id of each span.
    """
    spans: dict[int, set[Span]] = defaultdict(set)
    for span, _ in both_ways(links):
        spans[span.video].add(span)
    groups = {
        video * STRETCHES_A_VIDEO + place: members
        for video, found in spans.items()
        for place, members in enumerate(group(sorted(found)))
    }
    return groups, {span: id_ for id_, members in groups.items() for span in members}


def covered_seconds(spans: Iterable[Span]) -> float:
    """The length of the union of some spans of one video."""
    total, reached = 0.0, float("-inf")
    for span in sorted(spans):
        total += max(0.0, span.end - max(span.start, reached))
        reached = max(reached, span.end)
    return total
