"""Stretches of videos, and the links between them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any, Generic, NamedTuple, TypeVar

from vidmine_db.algorithms.graphs.edits import Edits

STRETCHES_A_VIDEO = 1_000_000
"""A stretch's id is its video's id times this, plus its place in that video."""
BUCKET_S = 60
"""An index files a span under each stretch of this length that it touches."""

Box = tuple[float, ...]
"""Left, top, right and bottom, as shares of a frame."""
Item = TypeVar("Item")


class Span(NamedTuple):
    """Some seconds of a video."""

    video: int
    start: float
    end: float
    layer: int = 0
    """Not 0 if other footage is on the screen too; see `layers`."""

    @property
    def seconds(self) -> float:
        return self.end - self.start

    def overlap(self, other: "Span") -> float:
        return max(0.0, min(self.end, other.end) - max(self.start, other.start))

    def within(self, other: "Span") -> "Span":
        """Cut to the times of another span. It has no length if the two do not meet."""
        start, end = (min(max(time, other.start), other.end) for time in (self.start, self.end))
        return Span(self.video, start, end, self.layer)


class SpanLink(NamedTuple):
    """Two spans that show the same footage."""

    a: Span
    b: Span
    similarity: float | None = None
    """None when a verdict made the link."""
    shown_a: float = 1.0
    """The share of a's picture that b shows."""
    shown_b: float = 1.0
    speed: float = 1.0
    mirrored: bool = False
    angle: float = 0.0
    box_a: Box | None = None
    """Where in a's frame the shared picture lies."""
    box_b: Box | None = None

    @property
    def edits(self) -> Edits:
        """From a to b. What lies around a layer is other footage, and no wider view of this."""
        of_a = 1.0 if self.a.layer else self.shown_a or 1.0
        of_b = 1.0 if self.b.layer else self.shown_b or 1.0
        return Edits(self.speed, self.mirrored, self.angle, of_a / of_b)

    def from_b(self) -> "SpanLink":
        speed, mirrored, angle, _ = Edits(self.speed, self.mirrored, self.angle).undone()
        shown, boxes = (self.shown_b, self.shown_a), (self.box_b, self.box_a)
        return SpanLink(self.b, self.a, self.similarity, *shown, speed, mirrored, angle, *boxes)

    def across(self, span: Span) -> Span:
        """Where b shows a span of a."""
        a, b = self.a, self.b
        rate = b.seconds / a.seconds if a.seconds else 1.0
        start, end = (span.start - a.start) * rate, (span.end - a.start) * rate
        if self.speed < 0:
            return Span(b.video, b.end - end, b.end - start, b.layer)
        return Span(b.video, b.start + start, b.start + end, b.layer)


class SpanIndex(Generic[Item]):
    """Items filed by span, so that a look-up in a long video does not go through all of them."""

    def __init__(self, items: Iterable[tuple[Span, Item]] = ()) -> None:
        self._buckets: dict[tuple[int, int, int], list[tuple[Span, Item]]] = defaultdict(list)
        for span, item in items:
            self.add(span, item)

    def add(self, span: Span, item: Item) -> None:
        for key in self._keys(span):
            self._buckets[key].append((span, item))

    def around(self, span: Span) -> list[Item]:
        """Those in the same layer that hold the middle of a span."""
        middle = (span.start + span.end) / 2
        near = self._buckets.get((span.video, span.layer, int(middle // BUCKET_S)), ())
        return [item for other, item in near if other.start <= middle <= other.end]

    def during(self, span: Span) -> list[Item]:
        """Those in the same layer that overlap a span."""
        near = (entry for key in self._keys(span) for entry in self._buckets.get(key, ()))
        return list(dict.fromkeys(item for other, item in near if other.overlap(span)))

    @staticmethod
    def _keys(span: Span) -> Iterator[tuple[int, int, int]]:
        for bucket in range(int(span.start // BUCKET_S), int(span.end // BUCKET_S) + 1):
            yield span.video, span.layer, bucket


Row = tuple[Any, ...]
"""A row of a table in `db/models/graphs.py`, which names its columns."""

Lengths = Mapping[int, float]
"""The seconds of each video."""


def both_sides(links: Iterable[SpanLink]) -> Iterator[SpanLink]:
    """Each link as seen from either side."""
    for link in links:
        yield link
        yield link.from_b()


def stretches(
    links: Iterable[SpanLink], group: Callable[[list[Span]], Iterable[list[Span]]]
) -> tuple[dict[int, list[Span]], dict[Span, int]]:
    """Give ids to the groups that `group` makes of the spans in each layer, sorted by time.

    Returns the spans of each id, and the id of each span.
    """
    spans: dict[int, set[Span]] = defaultdict(set)
    for link in links:
        spans[link.a.video].add(link.a)
        spans[link.b.video].add(link.b)
    groups: dict[int, list[Span]] = {}
    for video, found in spans.items():
        layers = groupby(sorted(found, key=lambda it: (it.layer, it)), lambda it: it.layer)
        grouped = (members for _, layer in layers for members in group(list(layer)))
        groups.update(enumerate(grouped, video * STRETCHES_A_VIDEO))
    return groups, {span: id_ for id_, members in groups.items() for span in members}


def covered_seconds(spans: Iterable[Span]) -> float:
    """The length of the union of some spans of one video."""
    total, reached = 0.0, float("-inf")
    for span in sorted(spans):
        total += max(0.0, span.end - max(span.start, reached))
        reached = max(reached, span.end)
    return total
