"""Passages, which are stretches of footage traced through every video that shows them.

The sequence graph is too coarse for counting: one whole copy of an episode makes its opening and
all the rest one vertex. Here spans of a video are the same only if they start and end alike.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence

from vidmine_db.algorithms.graphs.compilations import EDGE_S
from vidmine_db.algorithms.graphs.components import Components
from vidmine_db.algorithms.graphs.overlaps import Overlaps
from vidmine_db.algorithms.graphs.spans import Lengths, Span, SpanLink, stretches

SLACK_S, SLACK_SHARE = 1.5, 0.1
"""Two spans' ends may differ by this time, or by this share of their length if that is more."""

RECURRENCES = 3
"""Boilerplate recurs in at least this many videos that are otherwise unrelated."""
LONGEST_BOILERPLATE_S = 150.0
LARGEST_SHARE = 0.65
"""Of a video. Where a passage is more than this, it is what the video is about."""
MOSTLY = 0.8
"""A link is boilerplate when this share of one of its sides is."""

Passage = list[Span]


def find_passages(links: Sequence[SpanLink]) -> dict[int, Passage]:
    groups, stretch_of = stretches(links, _alike)
    components = Components((stretch_of[link.a], stretch_of[link.b]) for link in links)
    grouped: dict[int, Passage] = defaultdict(list)
    for stretch, alike in groups.items():
        grouped[components[stretch]].append(alike[len(alike) // 2])
    return dict(grouped)


def _alike(spans: Sequence[Span]) -> list[list[Span]]:
    groups: list[list[Span]] = []
    open_groups: list[list[Span]] = []
    for span in spans:
        open_groups = [g for g in open_groups if span.start - g[0].start <= _slack(g[0])]
        group = next((g for g in open_groups if abs(span.end - g[0].end) <= _slack(g[0])), None)
        if group is None:
            groups.append(group := [])
            open_groups.append(group)
        group.append(span)
    return groups


def _slack(span: Span) -> float:
    return max(SLACK_S, SLACK_SHARE * span.seconds)


def is_boilerplate(
    passage: Passage, lengths: Lengths, overlaps: Overlaps, compilations: Container[int]
) -> bool:
    """Whether a passage is an opening, ident or advert: short, and in unrelated videos.

    A clip that several `compilations` have picked is footage in demand, so they do not count,
    unless it opens or closes them all and is no video by itself.
    """
    minor = list(_minor_spans(passage, lengths))
    if len(minor) < RECURRENCES:
        return False
    opens = all(span.start <= EDGE_S for span in minor)
    closes = all(span.end >= lengths[span.video] - EDGE_S for span in minor)
    if not (opens or closes) or len(minor) < len(passage):
        minor = [span for span in minor if span.video not in compilations]
    return _count_unrelated(minor, lengths, overlaps) >= RECURRENCES


def boilerplate_links(
    links: Iterable[SpanLink], boilerplate: Iterable[Passage], lengths: Lengths
) -> set[SpanLink]:
    """The links that show little else. Two uploads of the ident itself are still copies."""
    marked: dict[int, list[Span]] = defaultdict(list)
    for passage in boilerplate:
        for span in _minor_spans(passage, lengths):
            marked[span.video].append(span)

    def is_marked(span: Span) -> bool:
        shown = sum(map(span.overlap, marked.get(span.video, ())))
        return shown > 0 and shown >= MOSTLY * span.seconds

    return {link for link in links if is_marked(link.a) or is_marked(link.b)}


def _minor_spans(passage: Passage, lengths: Lengths) -> Iterator[Span]:
    """The places where a passage is short, and only a lesser part of its video."""
    for span in passage:
        if span.seconds <= min(LONGEST_BOILERPLATE_S, LARGEST_SHARE * lengths[span.video]):
            yield span


def _count_unrelated(minor: Sequence[Span], lengths: Lengths, overlaps: Overlaps) -> int:
    """Videos are related when half of what is left of one, without the passage, is in the other."""
    taken = {span.video: span.seconds for span in minor}
    families = Components(
        (video, other)
        for video, seconds in taken.items()
        for other, overlap in overlaps[video].items()
        if overlap.seconds - seconds > (lengths[video] - seconds) / 2
        and (other in taken or overlap.entire)
    )
    return len({families[video] for video in taken})
