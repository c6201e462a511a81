"""Two sounds are the same where their peaks meet along one line in time, at one shift of pitch."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.compiled import kernel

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

    def take(self, which: Longs | slice) -> "Peaks":
        return Peaks(self.seconds[which], self.octaves[which])


class SoundLine(NamedTuple):
    """What a plays at time t, b plays at `offset + slope * t`, higher by `octaves`."""

    offset: float
    slope: float
    octaves: float


@kernel
def fit(a: Peaks, b: Peaks) -> SoundLine:
    """The line through pairs of peaks, by least squares."""
    count = len(a.seconds)
    middle_a = middle_b = octaves = 0.0
    for pair in range(count):
        middle_a += a.seconds[pair] / count
        middle_b += b.seconds[pair] / count
        octaves += (b.octaves[pair] - a.octaves[pair]) / count
    spread, product = 1e-9, 0.0
    for pair in range(count):
        spread += (a.seconds[pair] - middle_a) ** 2
        product += (a.seconds[pair] - middle_a) * (b.seconds[pair] - middle_b)
    return SoundLine(middle_b - product / spread * middle_a, product / spread, octaves)


@kernel
def is_likely(line: SoundLine) -> bool:
    """Whether an editor might have changed the speed and the pitch so much."""
    return 1 / MOST_SPEED <= line.slope <= MOST_SPEED and abs(line.octaves) <= MOST_OCTAVES


@kernel
def meet(a: Peaks, b: Peaks, line: SoundLine, jitter: float) -> tuple[Longs, Floats, Longs]:
    """For each peak of a, the peak of b that it meets or -1, and the evidence that this gives.

    Both are in order of time. The evidence is 1 for a note that b plays only once around then.
    Last come the counts of all peaks of one pitch by how far they lie off the line, in jitters.
    """
    met = np.full(len(a.seconds), -1, np.int64)
    evidence = np.zeros(len(a.seconds))
    lags, first = np.zeros(int(2 * RIVALS_S / jitter) + 2, np.int64), 0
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
                lags[int((b.seconds[other] - seconds + RIVALS_S) / jitter)] += 1
                if abs(b.seconds[other] - seconds) < jitter:
                    met[peak] = other
        if met[peak] >= 0:
            evidence[peak] = 1 / rivals
    return met, evidence, lags
