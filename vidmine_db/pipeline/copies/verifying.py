"""From candidates to links between contents. Stored, online and one-file mining all end here."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.arrays import Flags, Lists, numbered, run_bounds
from vidmine_db.algorithms.copies import lists, partners
from vidmine_db.algorithms.copies.buckets import DOUBT, IN_CROWD, Candidates
from vidmine_db.algorithms.copies.lists import Longs
from vidmine_db.algorithms.signatures.scheme import SequenceLink
from vidmine_db.pipeline.copies.contents import Contents

SLACK_S, SLACK_SHARE, MOST_SLACK_SHARE = 2.0, 0.02, 0.25
"""A link covers a video when it misses at most the greater of the first two, up to the third."""
DOUBTFUL = 8
"""In a large collection, nearly all pairs with at most this many seconded candidates are chance."""
SCREENED, TRIED = 2000, 40
"""Doubtful pairs are screened, and the best of them tried, this many at a time, until a batch gives
no link. More finds fainter copies in a large collection, and costs that much more in every job."""
FOLLOWERS = 16
"""A crowd's representative tries this many of the crowd at a time, until a batch gives no link.
Under one logo that is at once. More finds copies that share fewer points than a logo has."""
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
    contents: Contents,
    candidates: Candidates,
    linked: Longs = NOTHING_LINKED,
    crowd: partners.Crowd = partners.CROWD,
) -> Candidates:
    """Drop the pairs that met by chance, and the surplus of a crowd of copies."""
    if contents.scheme.check_distance is None:
        candidates = partners.distinct(candidates, contents.thresholds.length)
    else:
        candidates = partners.supported(candidates)
    return partners.thin_crowds(candidates, linked, contents.precedence, crowd)


def find_links(contents: Contents, candidates: Candidates) -> Iterator[Found]:
    """Verify and link what `worth_verifying` kept. Doubtful pairs come last, the likeliest first.

    Chance pairs grow with the square of a collection. Stopping where they begin keeps their cost
    in proportion to the links that are found.
    """
    if contents.scheme.check_distance is None:  # The join has verified each candidate.
        yield from _link_pairs(contents, partners.by_pair(candidates))
        return
    speaking, evidence = partners.evidence(candidates)
    pair = partners.pair_numbers(candidates)
    by_number, counts = Lists(run_bounds(pair), np.arange(len(pair))), np.bincount(pair, speaking)

    def link(numbers: Longs) -> Iterator[Found]:
        return _link_pairs(contents, partners.by_pair(candidates[by_number.take(numbers).values]))

    def screen(numbers: Longs) -> Iterator[Found]:
        rows, best = by_number.take(numbers).values, np.zeros(len(counts))
        rows = rows[speaking[rows]]
        np.maximum.at(best, pair[rows], plausibility(contents, candidates[rows]))
        return _while_fruitful(link, _best_first(numbers[best[numbers] > 0], best), TRIED)

    sure = sure_pairs(candidates, speaking)
    yield from link(np.flatnonzero(sure))
    crowded = _best_first(
        np.flatnonzero((counts > DOUBTFUL) & ~sure), partners.most_at_once(candidates)
    )
    representative = candidates[by_number.starts[crowded], 0]
    for _, followers in lists.split(crowded, numbered(representative)):
        yield from _while_fruitful(link, followers, FOLLOWERS)
    # How one rare collision compares with two common ones depends on the collection's size, so
    # the two kinds of pair take turns.
    kinds = counts == 1, (counts > 1) & (counts <= DOUBTFUL)
    ranked = [_best_first(np.flatnonzero(kind), evidence) for kind in kinds]
    turns = np.argsort(np.concatenate([np.arange(len(it)) for it in ranked]), kind="stable")
    yield from _while_fruitful(screen, np.concatenate(ranked)[turns], SCREENED)


def sure_pairs(candidates: Candidates, speaking: Flags) -> Flags:
    """Mark the pairs that are always verified, going by the candidates that speak for them."""
    own = speaking & (candidates[:, DOUBT] != IN_CROWD)
    return np.bincount(partners.pair_numbers(candidates), own) > DOUBTFUL


def _best_first(numbers: Longs, scores: NDArray[Any]) -> Longs:
    return numbers[np.argsort(-scores[numbers], kind="stable")]


def _while_fruitful(
    search: Callable[[Longs], Iterator[Found]], numbers: Longs, at_once: int
) -> Iterator[Found]:
    for start in range(0, len(numbers), at_once):
        if not (found := list(search(numbers[start : start + at_once]))):
            return
        yield from found


def plausibility(contents: Contents, candidates: Candidates) -> list[float]:
    """Judge candidates by their keyframes alone, which spares fetching their videos."""
    sides = (contents.keyframe_rows(candidates[:, [side, 2 + side]]) for side in (0, 1))
    return [contents.scheme.plausible(a, b) if a and b else 0 for a, b in zip(*sides, strict=True)]


def _link_pairs(contents: Contents, pairs: list[tuple[int, int, Candidates]]) -> Iterator[Found]:
    for (a, b, keyframes), (side_a, side_b) in contents.in_batches(pairs, [p[:2] for p in pairs]):
        first, second = side_a.signature, side_b.signature
        for link in contents.scheme.link(first, second, keyframes, contents.thresholds):
            times_a, times_b = first.seconds[link.keyframes_a], second.seconds[link.keyframes_b]
            kind = kind_of(link, side_a.seconds, side_b.seconds)
            yield Found(a, b, link, kind, times_a.tolist(), times_b.tolist())


def kind_of(link: SequenceLink, seconds_a: float, seconds_b: float) -> str:
    """Tell which of the two videos a link covers."""
    all_a = _covers(link.end_a - link.start_a, seconds_a)
    all_b = _covers(link.end_b - link.start_b, seconds_b)
    return ("whole" if all_b else "a_in_b") if all_a else ("b_in_a" if all_b else "partial")


def _covers(linked: float, seconds: float) -> bool:
    return seconds - linked <= min(max(SLACK_S, SLACK_SHARE * seconds), MOST_SLACK_SHARE * seconds)
