"""From a patch's waves to its 64-bit code and its sentence.

A letter is a blend of waves that differs much between patches and little between copies of one.
The blends, in letters.txt, were fitted by benchmarks/fit_letters.py and are part of the stored
format. Bit i of a code is the sign of letter i. The even letters blend real parts and the odd ones
imaginary parts, so a mirror flips just the odd bits. The first 34 letters describe the point's own
patch, the steadiest first, and make its sentence. The others tell what its wide patch adds, which
is how the join drops most collisions between points that merely look alike.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.compiled import kernel
from vidmine_db.algorithms.signatures.default.layout import WORDS, Bytes, Floats
from vidmine_db.algorithms.signatures.default.waves import WAVES

NOISE = 0.4
"""How far a letter moves in a copy. More indexes bold points, less well-settled ones."""
STEADY = 1.8
"""The strength of a patch's direction at which a copy loses it as often as it keeps it."""

Codes = NDArray[np.uint64]

MIRROR = np.uint64(0xAAAAAAAAAAAAAAAA)
HANDED = 1
"""Sentences are taken from the mirror image in which this letter is negative."""
SPELLING = np.delete(np.arange(64), HANDED)[: 8 * WORDS].reshape(8, WORDS).T.copy()
"""The eight letters of each word."""


def _blends() -> tuple[Floats, Floats]:
    """A column of weights for each letter, and the letters' means."""
    rows = np.loadtxt(Path(__file__).with_name("letters.txt"), np.float32)
    weights = np.zeros((2, 2, WAVES, 64), np.float32)  # By patch, real or imaginary part, and wave.
    for part in (0, 1):
        weights[:, part, :, part::2] = rows[part::2, 1:].T.reshape(2, WAVES, -1)
    return weights.reshape(-1, 64), rows[:, 0]


WEIGHTS, MEANS = _blends()


def describe(waves: Floats) -> tuple[Codes, Bytes, Floats]:
    """Each patch's code, its words, and the chance that a copy has the same words."""
    codes, words, sureness = _spell(waves.reshape(len(waves), -1) @ WEIGHTS - MEANS)
    strength = waves[:, 0, 0]
    return codes, words, sureness * strength**2 / (strength**2 + STEADY**2)


@kernel
def _spell(letters: Floats) -> tuple[Codes, Bytes, Floats]:
    codes = np.zeros(len(letters), np.uint64)
    words = np.empty((len(letters), WORDS), np.uint8)
    sureness = np.empty(len(letters), np.float32)
    word = np.empty(8, np.float32)
    for point, own in enumerate(letters):
        for bit in range(64):
            codes[point] |= np.uint64(own[bit] > 0) << np.uint64(bit)
        sureness[point] = _sure(abs(own[HANDED]))
        for number in range(WORDS):
            for place, at in enumerate(SPELLING[number]):
                word[place] = -own[at] if at % 2 and own[HANDED] > 0 else own[at]
            words[point, number], lead = nearest_root(word)
            sureness[point] *= _sure(lead / 1.41)
    return codes, words, sureness


@kernel
def _sure(lead: float) -> float:
    """The chance that a decision won by this much goes the same way in a copy."""
    odds = 1 + lead / NOISE * (1.7 + 2 * lead / NOISE)  # Close to logistic, and far quicker.
    return odds / (1 + odds)


@kernel
def nearest_root(letters: Floats) -> tuple[int, float]:
    """Number the nearest of the E8 lattice's 240 shortest vectors, and give its lead on the next.

    They cut the sphere into rounder cells than signs do, so a copy stays in its cell more often.
    Of them, 112 are ±1 on two axes, and 128 are ±½ on all, with an even count of minus signs.
    """
    first = second = third = -1.0
    least = next_least = np.inf
    first_at = second_at = least_at = signs = negatives = 0
    total = 0.0
    for at in range(8):
        size = abs(letters[at])
        total += size
        if letters[at] < 0:
            signs, negatives = signs | 1 << at, negatives + 1
        if size > first:
            first, second, third, first_at, second_at = size, first, second, at, first_at
        elif size > second:
            second, third, second_at = size, second, at
        else:
            third = max(third, size)
        if size < least:
            least, next_least, least_at = size, least, at
        else:
            next_least = min(next_least, size)
    if negatives % 2:
        signs ^= 1 << least_at
        halves, next_halves = total / 2 - least, total / 2 - next_least
    else:
        halves, next_halves = total / 2, total / 2 - least - next_least
    if halves > first + second:
        return signs & 127, halves - max(next_halves, first + second)
    low, high = min(first_at, second_at), max(first_at, second_at)
    axes = high * (high - 1) // 2 + low
    root = 128 + 4 * axes + 2 * int(letters[low] < 0) + int(letters[high] < 0)
    return root, first + second - max(first + third, halves)


def unmirrored(codes: Codes) -> Codes:
    """Codes as their sentences have them, which copies share whether mirrored or not."""
    return codes ^ (codes >> np.uint64(HANDED) & np.uint64(1)) * MIRROR
