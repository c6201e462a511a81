"""From a patch's waves to its 64-bit code, and from that to its sentence and its check.

A letter is a blend of waves that differs much between patches and little between copies of one.
The blends, in letters.txt, were fitted by benchmarks/fit_letters.py and are part of the stored
format. Bit i of a code is the sign of letter i. The even letters blend real parts and the odd ones
imaginary parts, so a mirror flips just the odd bits. The first 34 letters describe the point's own
patch, the steadiest first. The others tell what its wide patch adds, which is how the join drops
most collisions between points that merely look alike.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.signatures.default.layout import Floats
from vidmine_db.algorithms.signatures.default.waves import WAVES

SENTENCE_BITS = 23
"""The first bits of a code, `HANDED` among them, are its sentence. One more halves the buckets,
and loses a sixth of the true collisions."""
CHECK_BITS = 40
"""The next ones are its check."""
NOISE = 0.3
"""How far a letter moves in a copy. More indexes bold points, less well-settled ones."""

Codes = NDArray[np.uint64]

MIRROR = np.uint64(0xAAAAAAAAAAAAAAAA)
HANDED = 1
"""Sentences are taken from the mirror image in which this letter is negative."""


def _blends() -> tuple[Floats, Floats]:
    """A column of weights for each letter, and the letters' means."""
    rows = np.loadtxt(Path(__file__).with_name("letters.txt"), np.float32)
    weights = np.zeros((2, 2, WAVES, 64), np.float32)  # By patch, real or imaginary part, and wave.
    for part in (0, 1):
        weights[:, part, :, part::2] = rows[part::2, 1:].T.reshape(2, WAVES, -1)
    return weights.reshape(-1, 64), rows[:, 0]


WEIGHTS, MEANS = _blends()


def _letters(waves: Floats) -> Floats:
    return waves.reshape(len(waves), -1) @ WEIGHTS - MEANS


def describe(waves: Floats) -> tuple[Codes, Floats]:
    """Each point's code, and the chance that no letter of its sentence flips in a copy."""
    letters = _letters(waves)
    codes = np.packbits(letters > 0, bitorder="little").view("<u8")
    lead = np.abs(letters[:, :SENTENCE_BITS]) / NOISE
    odds = 1 + lead * (1.7 + 2 * lead)  # Close to logistic.
    return codes, (odds / (1 + odds)).prod(1)


def shaky_bits(waves: Floats) -> Codes:
    """A column for each point: its sentence's bits, from the most likely to flip in a copy."""
    return np.uint64(1) << np.abs(_letters(waves)[:, :SENTENCE_BITS]).argsort(1).T.astype(np.uint64)


def sentences(codes: Codes) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The sentences and the checks of some codes, which copies share whether mirrored or not."""
    unmirrored = (codes ^ (codes >> np.uint64(HANDED) & np.uint64(1)) * MIRROR).view(np.int64)
    return unmirrored & 2**SENTENCE_BITS - 1, unmirrored >> SENTENCE_BITS & 2**CHECK_BITS - 1
