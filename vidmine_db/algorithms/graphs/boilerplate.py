"""Find openings, idents and adverts, and tell them from a clip that many have reason to show."""

from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator, Mapping, Sequence

from vidmine_db.algorithms.graphs.compilations import EDGE_S
from vidmine_db.algorithms.graphs.components import Components
from vidmine_db.algorithms.graphs.overlaps import ENTIRE, Overlaps
from vidmine_db.algorithms.graphs.passages import Passage
from vidmine_db.algorithms.graphs.spans import Lengths, Span, SpanLink, covered_seconds

RECURRENCES = 3
"""Boilerplate recurs in at least this many videos that are otherwise unrelated."""
LONGEST_S = 150.0
LARGEST_SHARE = 0.65
"""Of a video. Where a passage is more than this, it is what the video is about."""
NEAR_END = 0.15
"""Of a video. Its titles may follow a first scene of this length."""
MOSTLY = 0.8
"""A link is boilerplate when this share of one of its sides is."""


def find_boilerplate(
    passages: Mapping[int, Passage],
    lengths: Lengths,
    overlaps: Overlaps,
    compilations: Container[int],
    channels: Mapping[int, str],
) -> set[int]:
    """The short passages that recur at the ends of videos, or within one channel or series.

    A series is the videos that have no channel, and that open or close alike.
    """
    recurring = {}
    for id_, passage in passages.items():
        minor = _suspects(passage, lengths, compilations, channels)
        if len(minor) >= RECURRENCES:
            recurring[id_] = _families(minor, lengths, overlaps)

    at_ends = {
        id_
        for id_, families in recurring.items()
        if _is_most(
            [f for f in families if any(_at_end(span, lengths, channels) for span in f)], families
        )
    }
    series = {span.video: id_ for id_ in sorted(at_ends) for span in passages[id_]}
    owners: dict[int, Hashable] = {**series, **channels}
    return at_ends | {id_ for id_, families in recurring.items() if _is_owned(families, owners)}


def boilerplate_links(
    links: Iterable[SpanLink], boilerplate: Iterable[Passage], lengths: Lengths
) -> set[SpanLink]:
    """The links that show little else. Two uploads of one video are copies, whatever it holds."""
    marked: dict[int, list[Span]] = defaultdict(list)
    for passage in boilerplate:
        for span in _minor_spans(passage, lengths):
            marked[span.video].append(span)

    def is_marked(span: Span) -> bool:
        shown = covered_seconds(it.within(span) for it in marked.get(span.video, ()))
        return shown > 0 and shown >= MOSTLY * span.seconds

    def is_whole(link: SpanLink) -> bool:
        return all(span.seconds >= ENTIRE * lengths[span.video] for span in (link.a, link.b))

    return {it for it in links if (is_marked(it.a) or is_marked(it.b)) and not is_whole(it)}


def _minor_spans(passage: Passage, lengths: Lengths) -> Iterator[Span]:
    """The places where a passage is short, and with its repeats only a lesser part of its video."""
    shown: dict[int, float] = defaultdict(float)
    for span in passage:
        shown[span.video] += span.seconds
    for span in passage:
        if span.seconds <= LONGEST_S and shown[span.video] <= LARGEST_SHARE * lengths[span.video]:
            yield span


def _suspects(
    passage: Passage, lengths: Lengths, compilations: Container[int], channels: Mapping[int, str]
) -> list[Span]:
    """The places that may count towards making a passage boilerplate."""
    minor = list(_minor_spans(passage, lengths))
    by_itself = set(passage).difference(minor)
    # A clip that an outsider published as a video of its own is borrowed, wherever it is put.
    makers = {channels.get(span.video) for span in by_itself} - {None}
    if makers and makers.isdisjoint(channels.get(span.video) for span in minor):
        return []
    # So is a clip that compilations have picked, unless it opens or closes them all.
    opens = all(span.start <= EDGE_S for span in minor)
    closes = all(span.end >= lengths[span.video] - EDGE_S for span in minor)
    if by_itself or not (opens or closes):
        return [span for span in minor if span.video not in compilations]
    return minor


def _families(minor: Sequence[Span], lengths: Lengths, overlaps: Overlaps) -> list[list[Span]]:
    """Videos are related when half of what is left of one, without the passage, is in the other."""
    taken = {span.video: span.seconds for span in minor}
    related = Components(
        (video, other)
        for video, seconds in taken.items()
        for other, overlap in overlaps[video].items()
        if overlap.seconds - seconds > (lengths[video] - seconds) / 2
        and (other in taken or overlap.entire)
    )
    families = defaultdict(list)
    for span in minor:
        families[related[span.video]].append(span)
    return list(families.values())


def _at_end(span: Span, lengths: Lengths, channels: Mapping[int, str]) -> bool:
    """Near an end will do only where no channel is known, since bulletins lead with their news."""
    length = lengths[span.video]
    room = EDGE_S if span.video in channels else max(EDGE_S, NEAR_END * length)
    return min(span.start, length - span.end) <= room


def _is_owned(families: Sequence[list[Span]], owners: Mapping[int, Hashable]) -> bool:
    """Whether most who show it are of a channel or series that does so again and again."""
    shown_by = defaultdict(set)
    for number, family in enumerate(families):
        for span in family:
            if span.video in owners:
                shown_by[owners[span.video]].add(number)
    habitual = {n for numbers in shown_by.values() if len(numbers) >= RECURRENCES for n in numbers}
    return _is_most([families[number] for number in habitual], families)


def _is_most(some: Sequence[list[Span]], families: Sequence[list[Span]]) -> bool:
    return len(some) >= RECURRENCES and 2 * len(some) > len(families)
