"""Stretches of videos, and the links between them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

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
    shown_a: float = 1.0
    """The share of a's picture that b shows."""
    shown_b: float = 1.0


Lengths = Mapping[int, float]
"""The seconds of each video."""


def both_ways(links: Iterable[SpanLink]) -> Iterator[tuple[Span, Span]]:
    """Each link as seen from either side."""
    for link in links:
        yield link.a, link.b
        yield link.b, link.a


def by_video(links: Iterable[SpanLink]) -> dict[int, list[Span]]:
    """The distinct spans that the links touch in each video, in order of time."""
    spans: dict[int, set[Span]] = defaultdict(set)
    for span, _ in both_ways(links):
        spans[span.video].add(span)
    return {video: sorted(found) for video, found in spans.items()}


def covered_seconds(spans: Iterable[Span]) -> float:
    """The length of the union of some spans of one video."""
    total, reached = 0.0, float("-inf")
    for span in sorted(spans):
        total += max(0.0, span.end - max(span.start, reached))
        reached = max(reached, span.end)
    return total
