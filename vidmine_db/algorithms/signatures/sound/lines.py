"""Two sounds are the same where their peaks meet along one line in time, at one shift of pitch."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.compiled import kernel
from vidmine_db.algorithms.signatures.sound.layout import PITCH, STEPS, TICKS, TIME, Rows
from vidmine_db.algorithms.signatures.sound.sentences import MEMBERS, SENTENCE, describe

NEAR_OCTAVES, NEAR_HZ = 0.008, 4.0
"""Two peaks meet when their pitches differ by less than the greater of these."""
RIVALS_S = 2.0
"""A note that recurs within this time could be met by chance, so each meeting counts for less."""
MOST_SPEED, MOST_OCTAVES = 1.6, 0.5
"""A copy plays at most this many times as fast or as slowly, and this much higher or lower."""

Floats = NDArray[np.float64]
Longs = NDArray[np.int64]


class Peaks(NamedTuple):
    """Peaks as parallel arrays."""

    seconds: Floats
    octaves: Floats

    @classmethod
    def of(cls, peaks: Rows, start: "Floats | float" = 0.0) -> "Peaks":
        """Unpack stored peaks, whose keyframes begin at `start`."""
        return cls(start + peaks[:, TIME] / TICKS, peaks[:, PITCH] / STEPS)

    def take(self, which: Longs | slice) -> "Peaks":
        return Peaks(self.seconds[which], self.octaves[which])


class Line(NamedTuple):
    """What a plays at time t, b plays at `offset + slope * t`, higher by `octaves`."""

    offset: float
    slope: float
    octaves: float

    @classmethod
    def through(cls, a: Peaks, b: Peaks) -> "Line":
        """Fit pairs of peaks by least squares."""
        count = len(a.seconds)
        middle_a, middle_b = a.seconds.sum() / count, b.seconds.sum() / count
        from_middle = a.seconds - middle_a
        slope = (from_middle * b.seconds).sum() / max((from_middle**2).sum(), 1e-9)
        return cls(middle_b - slope * middle_a, slope, (b.octaves - a.octaves).sum() / count)

    @property
    def is_likely(self) -> bool:
        """Whether an editor might have changed the speed and the pitch so much."""
        return 1 / MOST_SPEED <= self.slope <= MOST_SPEED and abs(self.octaves) <= MOST_OCTAVES


def shared_sentences(row_a: Rows, row_b: Rows) -> tuple[Longs, Longs]:
    """The places in two rows of the four peaks of each sentence that they share."""
    described, (count, _) = describe(np.stack([row_a, row_b]))
    a, b = described[:count], described[count:]
    in_a, in_b = np.nonzero(a[:, SENTENCE, None] == b[:, SENTENCE])
    return a[in_a, MEMBERS:], b[in_b, MEMBERS:]


@kernel
def meet(a: Peaks, b: Peaks, line: Line, jitter: float) -> tuple[Longs, Floats]:
    """For each peak of a, the peak of b that it meets or -1, and the evidence that this gives.

    Both are in order of time. The evidence is 1 for a note that b plays only once around then.
    """
    met = np.full(len(a.seconds), -1, np.int64)
    evidence = np.zeros(len(a.seconds))
    first = 0
    for peak in range(len(a.seconds)):
        seconds = line.offset + line.slope * a.seconds[peak]
        octaves = a.octaves[peak] + line.octaves
        near = max(NEAR_OCTAVES, NEAR_HZ / (2**octaves * np.log(2)))
        while first < len(b.seconds) and b.seconds[first] < seconds - RIVALS_S:
            first += 1
        rivals = 0
        for other in range(first, len(b.seconds)):
            if b.seconds[other] > seconds + RIVALS_S:
                break
            if abs(b.octaves[other] - octaves) < near:
                rivals += 1
                if abs(b.seconds[other] - seconds) < jitter:
                    met[peak] = other
        if met[peak] >= 0:
            evidence[peak] = 1 / rivals
    return met, evidence
