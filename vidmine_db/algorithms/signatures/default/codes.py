"""From a patch to its 64-bit code and its sentence.

A patch's slopes are projected on 8×8 cosines, and bit 8i + j of the code is the sign for i waves
down and j across. Mirroring or turning a patch only flips and swaps those bits, so one stored code
serves all eight orientations. An orientation is a number: 1 flips x, 2 flips y, and 4 then swaps x
with y. Sentences are taken in the orientation that the two slowest waves single out.
"""

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.compiled import kernel, popcount
from vidmine_db.algorithms.signatures.default.layout import WORDS, Bytes, Floats

PATCH = 16
"""Samples along a patch's side."""
NOISE = 0.8
"""How far a wave's strength moves in a copy. More indexes bold points, less well-settled ones."""

Codes = NDArray[np.uint64]

ODD_ACROSS = np.uint64(0xAAAAAAAAAAAAAAAA)
ODD_DOWN = np.uint64(0xFF00FF00FF00FF00)
SWAPPED = np.uint64(1)
"""The constant wave says nothing, so its bit tells whether the upright orientation swaps axes."""


def _window(spread: float) -> NDArray[np.float64]:
    across = (np.arange(PATCH - 2) + 0.5) / (PATCH - 2) * 2 - 1
    return np.asarray(np.exp(-(across[:, None] ** 2 + across**2) / (2 * spread**2)))


def _basis() -> Floats:
    """Slopes of the cosines under a window, orthonormal in the way that keeps their symmetries."""
    waves = np.arange(8)[:, None]
    phase = np.pi * waves * (np.arange(PATCH - 2) + 0.5) / (PATCH - 2)
    level, slope = np.cos(phase), waves * np.sin(phase)
    fields = [np.einsum("iy,jx->yxij", *pair) for pair in ((level, slope), (slope, level))]
    columns = (np.stack(fields) * _window(1.2)[..., None, None]).reshape(-1, 64)[:, 1:]
    left, _, right = np.linalg.svd(columns / np.linalg.norm(columns, axis=0), full_matrices=False)
    # Faster waves are weaker in real pictures; the gain evens them out within a word.
    gain = np.hypot(waves, waves.T).ravel() ** 0.5
    return np.asarray(np.pad(left @ right, ((0, 0), (1, 0))) * gain, np.float32)


BASIS = _basis()
FOCUS = _window(0.6).ravel().astype(np.float32)
_SLOWEST = np.argsort(np.add.outer(np.arange(8) ** 2, np.arange(8) ** 2).ravel(), kind="stable")
LETTERS = np.ascontiguousarray(_SLOWEST[3 : 3 + 8 * WORDS].reshape(8, WORDS).T)
"""The eight waves of each word: the slowest, after those that chose the orientation."""


def describe(slopes: Floats) -> tuple[Codes, Bytes, Floats]:
    """Each patch's code, its words, and how far it is from having other words."""
    return quantise(slopes @ BASIS)


@kernel
def quantise(waves: Floats) -> tuple[Codes, Bytes, Floats]:
    codes = np.zeros(len(waves), np.uint64)
    words = np.empty((len(waves), WORDS), np.uint8)
    margins = np.ones(len(waves), np.float32)
    letters = np.empty(8, np.float32)
    for point in range(len(waves)):
        across, down = waves[point, 1], waves[point, 8]
        swap = abs(down) > abs(across)
        code = np.uint64(swap)
        for wave in range(1, 64):
            code |= np.uint64(waves[point, wave] > 0) << np.uint64(wave)
        codes[point] = code
        margin = _sure(min(abs(across), abs(down))) * _sure(abs(abs(across) - abs(down)) / 1.41)
        for word in range(WORDS):
            for letter in range(8):
                i, j = divmod(LETTERS[word, letter], 8)
                if swap:
                    i, j = j, i
                flipped = (j % 2 == 1 and across <= 0) != (i % 2 == 1 and down <= 0)
                letters[letter] = -waves[point, 8 * i + j] if flipped else waves[point, 8 * i + j]
            words[point, word], lead = nearest_root(letters)
            margin *= _sure(lead / 1.41)
        margins[point] = margin
    return codes, words, margins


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


@kernel
def orient(code: np.uint64, orientation: int) -> np.uint64:
    """The code that the patch would have if it were flipped and swapped so."""
    if orientation & 1:
        code ^= ODD_ACROSS
    if orientation & 2:
        code ^= ODD_DOWN
    if orientation & 4:
        # The usual three steps that transpose a matrix of 8×8 bits.
        for shift, mask in ((7, 0x00AA00AA00AA00AA), (14, 0x0000CCCC0000CCCC), (28, 0xF0F0F0F0)):
            moved = (code ^ (code >> np.uint64(shift))) & np.uint64(mask)
            code ^= moved ^ (moved << np.uint64(shift))
        code ^= SWAPPED
    return code


@kernel
def upright(codes: Codes) -> Codes:
    """Codes in the orientation of their sentences, which copies share however they are turned."""
    turned = np.empty(len(codes), np.uint64)
    for point, code in enumerate(codes):
        across, down = code & np.uint64(1 << 1), code & np.uint64(1 << 8)
        turned[point] = orient(code, (across == 0) + 2 * (down == 0) + 4 * (code & SWAPPED != 0))
    return turned


@kernel
def distance(a: np.uint64, b: np.uint64) -> int:
    """Bits that differ."""
    return popcount(a ^ b)
