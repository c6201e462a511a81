"""From candidates to links between contents. Stored, online and one-file mining all end here."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from vidmine_db.algorithms.copies import partners
from vidmine_db.algorithms.copies.buckets import Candidates
from vidmine_db.algorithms.copies.lists import Longs
from vidmine_db.algorithms.signatures.scheme import SequenceLink
from vidmine_db.pipeline.copies.contents import Contents, Footage

SLACK_S, SLACK_SHARE, MOST_SLACK_SHARE = 2.0, 0.02, 0.25
"""A link covers a video when it misses at most the greater of the first two, up to the third."""
DOUBTFUL = 8
"""In a large collection, nearly all pairs with at most this many candidates met by chance."""
BATCH_KEYFRAMES = 10_000
NOTHING_LINKED: Longs = np.zeros((0, 4), np.int64)


@dataclass(frozen=True)
class Found:
    """A link, with what the tables store beside it."""

    content_a: int
    content_b: int
    link: SequenceLink
    kind: str
    seconds_a: list[float]
    seconds_b: list[float]

    @property
    def similarities(self) -> tuple[float, float, float]:
        """The least, the mean and the greatest."""
        values = self.link.similarity.tolist()
        return min(values), sum(values) / len(values), max(values)


def worth_verifying(
    contents: Contents, candidates: Candidates, linked: Longs = NOTHING_LINKED
) -> Candidates:
    """Drop the pairs that met by chance, and the surplus of a crowd of copies."""
    if contents.scheme.check_distance is None:
        candidates = partners.distinct(candidates, contents.thresholds.length)
    else:
        candidates = partners.supported(candidates)
    return partners.thin_crowds(candidates, linked, contents.precedence)


def find_links(contents: Contents, candidates: Candidates) -> Iterator[Found]:
    """Verify and link what `worth_verifying` kept."""
    pairs = partners.by_pair(_plausible(contents, candidates))
    for (a, b, keyframes), sides in contents.in_batches(pairs, [pair[:2] for pair in pairs]):
        yield from link_pair(contents, a, b, sides[0], sides[1], keyframes)


def _plausible(contents: Contents, candidates: Candidates) -> Candidates:
    """Judge pairs that share little by those keyframes alone, and spare fetching their videos."""
    pair = partners.pair_numbers(candidates)
    kept = np.bincount(pair) > DOUBTFUL
    doubtful = np.flatnonzero(~kept[pair])
    for start in range(0, len(doubtful), BATCH_KEYFRAMES):
        batch = doubtful[start : start + BATCH_KEYFRAMES]
        sides = (contents.keyframe_rows(candidates[batch, side::2]) for side in (0, 1))
        for number, a, b in zip(pair[batch].tolist(), *sides, strict=True):
            kept[number] = kept[number] or bool(a and b and contents.scheme.plausible(a, b))
    return candidates[kept[pair]]


def link_pair(
    contents: Contents, a: int, b: int, side_a: Footage, side_b: Footage, keyframes: Candidates
) -> Iterator[Found]:
    """Verify and link the candidate keyframes of two contents."""
    first, second = side_a.signature, side_b.signature
    for link in contents.scheme.link(first, second, keyframes, contents.thresholds):
        times = first.seconds[link.keyframes_a].tolist(), second.seconds[link.keyframes_b].tolist()
        yield Found(a, b, link, kind_of(link, side_a.seconds, side_b.seconds), *times)


def kind_of(link: SequenceLink, seconds_a: float, seconds_b: float) -> str:
    """Tell which of the two videos a link covers."""
    all_a = _covers(link.end_a - link.start_a, seconds_a)
    all_b = _covers(link.end_b - link.start_b, seconds_b)
    return ("whole" if all_b else "a_in_b") if all_a else ("b_in_a" if all_b else "partial")


def _covers(linked: float, seconds: float) -> bool:
    return seconds - linked <= min(max(SLACK_S, SLACK_SHARE * seconds), MOST_SLACK_SHARE * seconds)
