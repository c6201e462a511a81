"""Find the videos that were put together from others.

Links alone cannot tell a compilation of two clips from an original with two excerpts. The picture
can: a compilation cuts to other footage where a part ends, and an original plays on.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from vidmine_db.algorithms.graphs.spans import (
    Lengths,
    Row,
    Span,
    SpanLink,
    both_sides,
    covered_seconds,
)

EDGE_S = 1.5
"""A span that comes this close to an end of its video reaches that end."""
MOST_OVERLAP = 0.25
"""Of the shorter one's length. Spans that overlap more are the same part."""

EXACT_S, ROUGH_S = 0.25, 0.6
"""How near a cut must be to the end of a part, and how near if there is other evidence."""

CutsAt = Callable[[int, float, float], bool]
"""Whether a video changes to another shot at a time code, give or take some seconds."""


class Part(NamedTuple):
    """A span of a compilation, and the spans of other videos that it shows."""

    span: Span
    sources: list[Span]


Compilations = Mapping[int, Sequence[Part]]


def find_compilations(
    links: Iterable[SpanLink], lengths: Lengths, cuts_at: CutsAt, order: Mapping[int, int]
) -> Compilations:
    """A compilation has two or more parts, set off by cuts, which no single video supplies."""
    borrowed: dict[tuple[int, int], dict[Span, list[Span]]] = defaultdict(lambda: defaultdict(list))
    linked: dict[int, set[int]] = defaultdict(set)
    holders: dict[int, list[Span]] = defaultdict(list)
    for span, source, *_ in both_sides(links):
        linked[span.video].add(source.video)
        if span.start > EDGE_S or span.end < lengths[span.video] - EDGE_S:
            borrowed[span.video, span.layer][span].append(source)
        elif not span.layer:
            holders[span.video].append(source)

    found = {}
    for (video, _), sources in sorted(borrowed.items()):
        if min(span.end for span in sources) - EDGE_S <= max(span.start for span in sources):
            parts = _parts(list(_between_cuts(sources, lengths, cuts_at)), sources)
            if _has_unrelated(parts) and not _is_source_of_excerpts(parts, sources):
                found[video] = parts

    def is_outvoted(video: int) -> bool:
        """Of the videos that hold it and are linked to its parts, most are no compilation, or a
        longer one is none. Then it is a copy of an original, whose excerpts end at cuts by chance.
        """
        parts = [{source.video for source in part.sources} for part in found[video]]
        voters = [it for it in holders[video] if all(part & linked[it.video] for part in parts)]
        against = [it for it in voters if it.video not in found]
        longer = any(lengths[it.video] - it.seconds > 2 * EDGE_S for it in against)
        return longer or 2 * len(against) > len(voters) + 1

    # Longest first, so that each is judged after the videos that hold it.
    for video in sorted(found, key=lambda video: (-lengths[video], order[video])):
        if is_outvoted(video):
            del found[video]
    return found


def borrowed_share(parts: Sequence[Part], lengths: Lengths) -> float:
    return covered_seconds(part.span for part in parts) / lengths[parts[0].span.video]


def part_rows(compilations: Compilations) -> list[Row]:
    """One row for each part and each video that shows it."""
    rows = []
    for compilation, parts in compilations.items():
        for position, (span, sources) in enumerate(parts, 1):
            longest = {s.video: s for s in sorted(sources, key=lambda s: (s.seconds, s.start))}
            rows += [
                (compilation, position, video, span.start, span.end, start, end)
                for video, start, end, _ in longest.values()
            ]
    return rows


def _between_cuts(
    sources: Mapping[Span, list[Span]], lengths: Lengths, cuts_at: CutsAt
) -> Iterator[Span]:
    """The spans of one video that start and end at cuts, or where the video does."""
    starts, ends = sorted(span.start for span in sources), sorted(span.end for span in sources)

    def is_cut(video: int, time: float, others: list[float], unlinked: float) -> bool:
        """`others` are where other spans end if this is a start, and the other way round."""
        if not EDGE_S < time < lengths[video] - EDGE_S:
            return True
        abuts = bisect(others, time - EDGE_S) < bisect(others, time + EDGE_S)
        # A link that stops just short of the end of its source stops as short of the cut.
        slack = EXACT_S + (unlinked if unlinked <= EDGE_S else 0)
        return cuts_at(video, time, max(slack, ROUGH_S if abuts else 0))

    for span, shown in sources.items():
        head = min(source.start for source in shown)
        tail = max(0, min(lengths[source.video] - source.end for source in shown))
        if is_cut(span.video, span.start, ends, head) and is_cut(
            span.video, span.end, starts, tail
        ):
            yield span


def _parts(spans: list[Span], sources: Mapping[Span, list[Span]]) -> list[Part]:
    """Choose spans that do not overlap, longest first, and file every source under one."""
    chosen: list[Span] = []
    for span in sorted(spans, key=lambda span: (-span.seconds, span.start)):
        # A shortened copy of a compilation spans several parts, and is not one itself.
        inside = [other for other in spans if other.seconds < span.seconds - EDGE_S]
        inside = [other for other in inside if other.overlap(span) > other.seconds / 2]
        if _fills(span, inside, sources):
            continue
        if all(span.overlap(part) <= MOST_OVERLAP * span.seconds for part in chosen):
            chosen.append(span)
    return [
        Part(
            part,
            [
                source
                for span, shown in sources.items()
                if span.overlap(part) >= (1 - MOST_OVERLAP) * span.seconds
                for source in shown
            ],
        )
        for part in sorted(chosen)
    ]


def _fills(span: Span, inside: list[Span], sources: Mapping[Span, list[Span]]) -> bool:
    """Whether `span` holds two separate spans that come from different videos."""
    if not inside:
        return False
    first, last = min(inside, key=lambda s: s.end), max(inside, key=lambda s: s.start)
    apart = first.overlap(last) <= MOST_OVERLAP * min(first.seconds, last.seconds)
    return apart and _has_unrelated([Part(s, sources[s]) for s in (first, last)])


def _is_source_of_excerpts(parts: Sequence[Part], spans: Iterable[Span]) -> bool:
    """Whether this is a source of many excerpts, of which a few end at its cuts by chance."""
    # Parts that abut are no chance. Links may stop short of a cut, but hardly run past it.
    if any(-ROUGH_S <= b.span.start - a.span.end <= EDGE_S for a, b in pairwise(parts)):
        return False
    within = 1 - MOST_OVERLAP
    elsewhere = [s for s in spans if all(s.overlap(p.span) < within * s.seconds for p in parts)]
    return len(elsewhere) >= len(parts)


def _has_unrelated(parts: Sequence[Part]) -> bool:
    origins = {frozenset(source.video for source in part.sources) for part in parts}
    return any(a.isdisjoint(b) for a, b in combinations(origins, 2))
