"""From candidate keyframes to links: start a line at a shared sentence, and follow it both ways."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.arrays import run_bounds
from vidmine_db.algorithms.signatures.scheme import SequenceLink, Signature, Thresholds
from vidmine_db.algorithms.signatures.sound.layout import PITCH, STEPS, TICKS, TIME, Rows, rows_of
from vidmine_db.algorithms.signatures.sound.lines import (
    RIVALS_S,
    Longs,
    Peaks,
    SoundLine,
    fit,
    is_likely,
    meet,
)
from vidmine_db.algorithms.signatures.sound.seeds import seed

KEYFRAME_EVIDENCE, LINK_EVIDENCE = 1.5, 24.0
"""What a keyframe and a whole link must give. Chance has given a link up to about 10."""
EXACT, EXACT_EVIDENCE, EXACT_NOTES = 0.85, 6.0, 14
"""With this mean similarity, so much evidence from so many notes in turn is enough. A short, thin
tune has no more."""
ABOVE_CHANCE, CHANCE_RANK = 4.0, 12
"""Other tunes on one instrument and one beat meet about as often when they are some beats out of
step. So a link needs this many times the meetings of the twelfth best lag, a rank that lies past
the link's own lag and those of a loop."""
MOST_FAILURES = 200
"""Two videos are left after so many seeds that led to no link."""
FIRST_REACH_S = 2.0
"""A line is first followed this far each way, then twice as far, and fitted again each time."""


class Heard(NamedTuple):
    """A signature with each of its peaks once, in order of time."""

    starts: NDArray[np.float64]
    rows: Rows
    peaks: Peaks
    keyframe: Longs
    """Of each peak."""

    @classmethod
    def of(cls, signature: Signature) -> "Heard":
        starts, rows = signature.seconds.astype(np.float64), rows_of(signature.glocal)
        keyframe, place = np.nonzero((rows[..., PITCH] > 0) & (rows[..., TIME] < TICKS))
        own = rows[keyframe, place]
        peaks = Peaks(starts[keyframe] + own[:, TIME] / TICKS, own[:, PITCH] / STEPS)
        order = np.argsort(peaks.seconds, kind="stable")
        return cls(starts, rows, peaks.take(order), keyframe[order])

    def between(self, start: float, end: float) -> slice:
        """The peaks of the keyframes that overlap this time."""
        return slice(*np.searchsorted(self.peaks.seconds, [np.floor(start), np.ceil(end)]).tolist())


class Run(NamedTuple):
    """Similar keyframes that follow one another, and the peaks that meet in them."""

    peaks_a: Longs
    peaks_b: Longs
    evidence: float
    similarity: NDArray[np.float64]
    """The Dice coefficient of each keyframe's peaks and those that b has at that time."""


def find_links(
    a: Heard, b: Heard, candidates: NDArray[np.int32], thresholds: Thresholds
) -> list[SequenceLink]:
    """Link two sounds. A chorus or a loop gives one link, and not one for each of its repeats."""
    links: list[SequenceLink] = []
    linked_a, linked_b = np.zeros(len(a.starts), np.bool_), np.zeros(len(b.starts), np.bool_)
    failures = 0
    for in_a, in_b in _likeliest_first(a, b, candidates).tolist():
        if linked_a[in_a] and linked_b[in_b]:
            continue
        link = _follow(a, b, in_a, in_b, thresholds)
        if link and not any(_lies_within(link, other) for other in links):
            links = [other for other in links if not _lies_within(other, link)] + [link]
            linked_a[link.keyframes_a[0] : link.keyframes_a[-1] + 1] = True
            linked_b[link.keyframes_b[0] : link.keyframes_b[-1] + 1] = True
        elif (failures := failures + 1) == MOST_FAILURES:
            break
    return sorted(links, key=lambda link: (link.start_a, link.start_b))


def _likeliest_first(a: Heard, b: Heard, candidates: NDArray[np.int32]) -> NDArray[np.int32]:
    """Each pair of keyframes once, by the sentences shared at its offset and then by its own."""
    pairs, shared = np.unique(candidates, axis=0, return_counts=True)
    offset = (b.starts[pairs[:, 1]] - a.starts[pairs[:, 0]]).astype(np.int64)
    votes = np.bincount(offset - offset.min(), shared)[offset - offset.min()]
    ordered: NDArray[np.int32] = pairs[np.lexsort((-shared, np.abs(offset), -votes))]
    return ordered


def _lies_within(inner: SequenceLink, outer: SequenceLink) -> bool:
    """To within a keyframe, on both sides."""
    early = max(outer.start_a - inner.start_a, outer.start_b - inner.start_b)
    return max(early, inner.end_a - outer.end_a, inner.end_b - outer.end_b) < 1


def _follow(
    a: Heard, b: Heard, in_a: int, in_b: int, thresholds: Thresholds
) -> SequenceLink | None:
    line = seed(np.stack([a.rows[in_a], b.rows[in_b]]), thresholds.jitter)
    if not line:
        return None
    line = line._replace(offset=float(line.offset + b.starts[in_b] - line.slope * a.starts[in_a]))
    middle, reach, met = a.starts[in_a] + 1, FIRST_REACH_S / 2, 0
    while True:
        run = _run_around(a, b, line, middle, reach, thresholds)
        if not run:
            return None
        ours, theirs = a.peaks.take(run.peaks_a), b.peaks.take(run.peaks_b)
        line = fit(ours, theirs)
        if not is_likely(line):
            return None
        # The search ends when it has looked past both ends, and a better fit gains nothing.
        first, last = a.keyframe[run.peaks_a[[0, -1]]] + np.array([-1, 1]) * int(thresholds.gap)
        needed = np.abs(a.starts.take([first, last], mode="clip") - middle).max() + 1
        if reach >= needed and len(run.peaks_a) <= met:
            break
        reach, met = reach * 2 if reach < needed else reach, len(run.peaks_a)
    if len(run.similarity) < thresholds.length or not _is_believed(a, b, line, run, thresholds):
        return None
    firsts = run_bounds(a.keyframe[run.peaks_a])[:-1]
    return SequenceLink(
        start_a=float(ours.seconds.min()),
        end_a=float(ours.seconds.max()),
        start_b=float(theirs.seconds.min()),
        end_b=float(theirs.seconds.max()),
        speed=float(1 / line.slope),
        pitch=float(12 * line.octaves),
        keyframes_a=a.keyframe[run.peaks_a[firsts]].astype(np.int32),
        keyframes_b=b.keyframe[run.peaks_b[firsts]].astype(np.int32),
        similarity=run.similarity.astype(np.float32),
    )


def _is_believed(a: Heard, b: Heard, line: SoundLine, run: Run, thresholds: Thresholds) -> bool:
    met = a.peaks.seconds[run.peaks_a]
    exact = run.similarity.mean() >= EXACT
    if run.evidence < LINK_EVIDENCE:
        notes = 1 + (np.diff(met) > 2 * thresholds.jitter).sum()  # Overtones come with their note.
        return bool(exact and run.evidence >= EXACT_EVIDENCE and notes >= EXACT_NOTES)
    if exact:
        return True
    start, end = met[[0, -1]]
    theirs = b.between(*line.offset + line.slope * np.array([start - RIVALS_S, end + RIVALS_S]))
    lags = meet(a.peaks.take(a.between(start, end)), b.peaks.take(theirs), line, thresholds.jitter)[
        2
    ]
    # Peaks meet within a jitter either way, which spans two counts.
    by_chance = np.sort(lags[1:] + lags[:-1])[-CHANCE_RANK]
    return bool(len(run.peaks_a) >= ABOVE_CHANCE * by_chance)


def _run_around(
    a: Heard, b: Heard, line: SoundLine, middle: float, reach: float, thresholds: Thresholds
) -> Run | None:
    """Verify a's keyframes within `reach` of `middle`, and keep the run that is nearest to it."""
    ours = a.between(middle - reach, middle + reach)
    theirs = b.between(
        *(line.offset + line.slope * (middle + way * (reach + 2)) for way in (-1, 1))
    )
    met, evidence, _ = meet(a.peaks.take(ours), b.peaks.take(theirs), line, thresholds.jitter)
    bounds = run_bounds(a.keyframe[ours])
    keyframes, sizes = a.keyframe[ours][bounds[:-1]], np.diff(bounds)
    edges = line.offset + line.slope * (a.starts[keyframes] + [[0], [1]])
    first_b, stop_b = np.searchsorted(b.peaks.seconds, edges)
    dice = 2 * np.add.reduceat(met >= 0, bounds[:-1]) / (sizes + stop_b - first_b)
    weight = np.add.reduceat(evidence, bounds[:-1])
    telling = (weight >= KEYFRAME_EVIDENCE) | (dice >= EXACT)
    similar = np.flatnonzero((dice >= thresholds.similarity) & telling)
    if not len(similar):
        return None

    # A gap is counted in keyframes, so a silence that both have does not end a run.
    steps = np.maximum(np.diff(similar), np.diff(b.keyframe.take(first_b[similar], mode="clip")))
    number = np.r_[0, np.cumsum(steps > thresholds.gap)]
    nearest = np.abs(a.starts[keyframes[similar]] + 0.5 - middle).argmin()
    kept = similar[number == number[nearest]]
    peaks = np.flatnonzero((met >= 0) & np.isin(a.keyframe[ours], keyframes[kept]))
    similarity = np.minimum(dice[kept], 1)
    return Run(peaks + ours.start, met[peaks] + theirs.start, weight[kept].sum(), similarity)
