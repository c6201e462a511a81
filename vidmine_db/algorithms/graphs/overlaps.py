"""How much footage each two videos share: the graph between videos, and that of containment."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from vidmine_db.algorithms.graphs.components import Components
from vidmine_db.algorithms.graphs.spans import Lengths, Row, Span, SpanLink, covered_seconds

ENTIRE = 0.9
"""The share of a video that must be found in another for it to count as contained."""
UNLINKED_S, LEAST_ENTIRE = 2.0, 0.75
"""Or so much may be left, down to this share: links stop as short of a short clip's ends."""


class SharedFootage(NamedTuple):
    """What one video shares with another, from its own side."""

    extent: Span
    seconds: float
    share: float
    layered: bool
    """Whether most of that time it shows other footage too, which the other video does not."""

    @property
    def entire(self) -> bool:
        if self.layered:
            return False
        left = self.seconds / self.share - self.seconds
        return self.share >= ENTIRE or (left <= UNLINKED_S and self.share >= LEAST_ENTIRE)


Overlaps = dict[int, dict[int, SharedFootage]]
"""`overlaps[a][b]` is the footage of a that b shows too."""


def measure_overlaps(links: Iterable[SpanLink], lengths: Lengths) -> Overlaps:
    """Add up the links of each pair of videos."""
    parallel: dict[tuple[int, int], list[Span]] = defaultdict(list)
    for a, b, *_ in links:
        parallel[a.video, b.video].append(a)
        parallel[b.video, a.video].append(b)
    overlaps: Overlaps = defaultdict(dict)
    for (video, other), spans in parallel.items():
        # A link of one keyframe, or a video of one frame, has no length.
        seconds = max(covered_seconds(spans), 0.01)
        extent = Span(video, min(span.start for span in spans), max(span.end for span in spans))
        share = seconds / max(lengths[video], seconds)
        layered = covered_seconds(span for span in spans if span.layer) > seconds / 2
        overlaps[video][other] = SharedFootage(extent, seconds, share, layered)
    return dict(overlaps)


def video_graph(overlaps: Overlaps) -> list[Row]:
    pairs = [(a, b) for a, others in overlaps.items() for b in others if a < b]
    components = Components(pairs)
    edges = []
    for a, b in pairs:
        of_a, of_b = overlaps[a][b], overlaps[b][a]
        seconds = min(of_a.seconds, of_b.seconds)
        layered = of_a.layered, of_b.layered
        edges.append((a, b, seconds, of_a.share, of_b.share, components[a], *layered))
    return edges


def containment(overlaps: Overlaps) -> list[Row]:
    pairs = [(a, b) for a, others in overlaps.items() for b in others if others[b].entire]
    components = Components(pairs)
    edges = []
    for video, container in pairs:
        held = overlaps[container][video]
        _, start, end, _ = held.extent
        edges.append((video, container, start, end, held.entire, components[video]))
    return edges
