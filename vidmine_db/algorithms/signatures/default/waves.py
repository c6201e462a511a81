"""From a patch to its direction, and to numbers that no turn of the picture changes.

A patch's slopes are projected on the standing waves of a round drum. A wave with m crests around
the centre gives a complex number, which turning the patch by θ multiplies by exp(imθ), and which
mirroring it conjugates. The slowest wave points the patch's direction, and all are turned back by
that angle.
"""

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.compiled import kernel
from vidmine_db.algorithms.signatures.default.layout import Floats

PATCH = 16
"""Samples along a patch's side. Its slopes are known at all but the outermost."""
WAVES = 56
"""How many are taken, slowest first. More adds nothing that survives recompression."""


def _drum() -> tuple[Floats, NDArray[np.int64]]:
    """Columns of slopes for the waves' real parts and then their imaginary ones, and the crests."""
    across = (np.arange(PATCH - 2) + 0.5) / (PATCH - 2) * 2 - 1
    places = (across + 1j * across[:, None]).ravel()
    window = np.exp(-(np.abs(places) ** 2) / 3) * np.clip((1.1 - np.abs(places)) / 0.2, 0, 1)
    # A wave with k rings has about this frequency: a zero of a Bessel function's derivative.
    waves = [(m + 0.8 * m ** (1 / 3) + 3.3 * (k + (m == 0)), m) for m, k in np.ndindex(14, 7)]
    frequencies, crests = np.array(sorted(waves)[:WAVES]).T
    # A drum's wave is a sum of straight waves from all sides.
    headings = np.exp(2j * np.pi * np.arange(48) / 48)
    straight = np.exp(1j * frequencies[:, None, None] * (places[:, None] / headings).real)
    straight *= 1j * (headings / 1j) ** crests[:, None, None]
    slopes = np.hstack([straight @ part * window for part in (headings.real, headings.imag)])
    slopes /= np.linalg.norm(slopes, axis=1, keepdims=True)
    return np.vstack([slopes.real, slopes.imag]).T.astype(np.float32, "C"), crests.astype(np.int64)


BASIS, CRESTS = _drum()


def turned_back(slopes: Floats) -> tuple[Floats, Floats]:
    """Each point's direction in radians, and its waves, from slopes as (point, patch, slope).

    The first patch gives the direction, and its first wave is then that direction's strength.
    """
    waves = (slopes.reshape(-1, len(BASIS)) @ BASIS).reshape(*slopes.shape[:2], 2 * WAVES)
    directions = np.arctan2(waves[:, 0, WAVES], waves[:, 0, 0])
    _turn_back(waves, directions)
    return directions, waves


@kernel
def _turn_back(waves: Floats, directions: Floats) -> None:
    cos, sin = np.ones(CRESTS.max() + 1, np.float32), np.zeros(CRESTS.max() + 1, np.float32)
    for point, direction in enumerate(directions):
        x, y = np.cos(direction), np.sin(direction)
        for m in range(1, len(cos)):
            cos[m], sin[m] = cos[m - 1] * x - sin[m - 1] * y, sin[m - 1] * x + cos[m - 1] * y
        for wave in waves[point]:
            for at in range(WAVES):
                real, imaginary, m = wave[at], wave[WAVES + at], CRESTS[at]
                wave[at] = real * cos[m] + imaginary * sin[m]
                wave[WAVES + at] = imaginary * cos[m] - real * sin[m]
