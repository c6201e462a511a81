"""Two like pictures as an encoder sees them: blocks of cosines, in bands from coarse to fine."""

import operator
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.fft import dct

from vidmine_db.algorithms.duplicates.differences import Levels

BLOCK = 8
COSINES = dct(np.eye(BLOCK, dtype=np.float32), norm="ortho", axis=0)
BAND_OF = np.hypot(*np.divmod(np.arange(BLOCK**2), BLOCK)).round().clip(max=BLOCK - 1).astype(int)
"""A coefficient's band is the number of half waves across its block. Band 0 is the block's mean."""
IN_BAND = np.eye(BLOCK, dtype=np.float32)[BAND_OF]
MIDDLE, FINE, FINEST = slice(1, 4), slice(4, 8), slice(5, 8)
STRONG = 12
"""A coefficient is strong if it has this many times the energy of the noise in its block."""
ROUNDING = 0.05
"""The least noise of a coefficient, in squared grey levels."""
TINY = 1e-3
ENOUGH_PIXELS, FEWEST_STRIPS = 240_000, 7
"""A larger picture is sampled down to about so many pixels, but at least a strip in seven."""

Sums = NDArray[np.float64]


def strips(picture: Levels, enough_pixels: int) -> Levels:
    """Its rows of whole blocks, or an even sample of them if it is large."""
    every = min(FEWEST_STRIPS, 1 + picture.size // enough_pixels)
    rows, columns = (side // BLOCK * BLOCK for side in picture.shape)
    return picture[:rows, :columns].reshape(-1, BLOCK, columns)[::every]


def coefficients(strips: Levels) -> Levels:
    """A row for each block."""
    blocks = (COSINES @ strips).reshape(len(strips), BLOCK, -1, BLOCK).transpose(0, 2, 1, 3)
    return np.asarray(blocks.reshape(-1, BLOCK) @ COSINES.T).reshape(-1, BLOCK**2)


class Bands(NamedTuple):
    """Sums over the coefficients of a and b, with a column for each band."""

    energies: Sums = np.zeros((3, BLOCK))
    """Of a, of b, and of their difference."""
    typical: Sums = np.zeros((3, BLOCK))
    """The same with little weight on blocks that differ much, as under a logo."""
    strong: Sums = np.zeros((5, BLOCK))
    """For fitting y, by which a is the stronger, to the noise n and the strength x of strong
    coefficients: the sums of nn, nx, xx, ny and xy, each divided by nn."""
    shares: Sums = np.zeros(BLOCK)
    """How much more energy a has, as a share of both, in the mean block. Flat ones count fully."""
    tail: float = 0.0
    """In one block of ten, some coefficient differs by more than this."""

    @classmethod
    def of(cls, a: Levels, b: Levels) -> Self:
        if min(a.shape) < BLOCK:
            return cls()
        a, b = (strips(it, ENOUGH_PIXELS) for it in (a, b))
        both, apart = coefficients((a + b) / 2), coefficients(a - b)
        squares = both * both
        mean, crossed, differing = (it @ IN_BAND for it in (squares, both * apart, apart * apart))
        mean += differing / 4
        blocks = np.stack([mean + crossed, mean - crossed, differing])
        noise = differing[:, 1:] @ np.full(BLOCK - 1, 1 / (BLOCK**2 - 1), np.float32)
        noise += noise.mean() / 2 + ROUNDING
        weights = np.stack([np.ones_like(noise), noise.mean() / noise]) / len(noise) / BLOCK**2
        energies, typical = (weights @ blocks).astype(np.float64).transpose(1, 0, 2)

        shares = weights[0] @ (crossed / (mean + ROUNDING * IN_BAND.sum(0))) * BLOCK**2

        squares[:, 0] = 0
        strong = np.flatnonzero(squares > STRONG * noise[:, None])
        strength, scale = both.take(strong), noise[strong // BLOCK**2] ** -0.5
        x, y = np.abs(strength) * scale, apart.take(strong) * np.sign(strength) * scale
        terms = np.stack([np.ones_like(x), x, x * x, y, x * y])
        worst = np.sort(np.abs(apart[::3]).max(1))
        fitted = (terms @ IN_BAND[strong % BLOCK**2]).astype(np.float64)
        return cls(energies, typical, fitted, shares, float(worst[len(worst) * 9 // 10]))

    def plus(self, other: "Bands") -> "Bands":
        return Bands._make(map(operator.add, self, other))

    def reversed(self) -> "Bands":
        order, signs = [1, 0, 2], np.array([[1], [1], [1], [-1], [-1]])
        energies, typical = self.energies[order], self.typical[order]
        return Bands(energies, typical, self.strong * signs, -self.shares, self.tail)

    def apart(self, bands: slice = slice(1, None)) -> float:
        """The energy of the difference, in squared grey levels a pixel."""
        return float(self.energies[2, bands].sum())

    def lead(self, bands: slice, *, typical: bool = False) -> float:
        """How much more energy a has than b, in units of their difference."""
        a, b, apart = (self.typical if typical else self.energies)[:, bands].sum(1)
        return float((a - b) / (apart + TINY))

    def ratio(self, bands: slice) -> float:
        """The energy of a over that of b."""
        a, b, _ = self.energies[:, bands].sum(1)
        return float(a / (b + TINY))

    def gain(self, shape: tuple[float, ...]) -> float:
        """By what share a filter has lifted a above b.

        `shape` is how much the filter would lift each band. Compression takes about the same
        amount from every strong coefficient, whereas a filter takes a share, so that the slope
        of their difference against their strength is the filter's alone.
        """
        count, x, xx, y, xy = self.strong
        count = count + 5  # A few coefficients cannot tell an amount from a share.
        spread = (xx - x * x / count) @ np.square(shape) + 1
        return float((xy - x * y / count) @ shape / spread)

    def least_gain(self, shape: tuple[float, ...]) -> float:
        """A bound on that. A filter lifts the whole energy of every band, by twice its gain."""
        a, b, _ = self.energies
        lifted = np.flatnonzero(shape)
        return float(((a - b)[lifted] / ((a + b) * shape + TINY)[lifted]).min())

    @property
    def rounding(self) -> float:
        """That amount, in units of the noise. It is above 0 if b is the more compressed."""
        count, x, xx, y, xy = self.strong[:, 1:6]
        return float((y - x * xy / (xx + 1)).sum() / ((count - x * x / (xx + 1)).sum() + 1))
