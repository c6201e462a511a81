"""Comparing two videos' traces on the part of the picture that both show.

Each moment gives two vectors. The *appearance* is the direction of the picture's gradients, which
tells one scene from another. The *change* is what differs between the moments before and after,
which tells one moment of a scene from another and is blind to logos, captions and bars.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.compiled import f32, kernel
from vidmine_db.algorithms.signatures.default.layout import Floats
from vidmine_db.algorithms.signatures.default.tracking import camera_flows, explain
from vidmine_db.algorithms.signatures.default.views import GRID

SLOPE_FLOOR = 3.0
"""Grey levels at which a slope counts half. Steeper ones count alike, so contrast is no matter."""
BLANK = 0.02
"""The strength of appearance under which a picture is blank, and agrees with another blank one."""
BOLD = 12.0
"""Grey levels past which a change counts little more, so that an overlay cannot drown the rest."""
NOISE = 0.6
"""Grey levels of change, as a root mean square, that coding noise can make."""
CALM = 0.2 / GRID**2
"""A place whose squared change is under this, in `Features.change`, hardly moves."""


class Features(NamedTuple):
    """A row for each moment."""

    appearance: Floats
    """Of unit length."""
    change: Floats
    """Of a length that tends to 1 as the change rises above the noise."""
    motion: Floats
    """That length, squared."""
    carry: Floats
    """The product of each change with the next, by which a length between them is known."""


class Comparison(NamedTuple):
    """Products of features: a row for each moment of a and a column for each of b."""

    appearance: Floats
    change: Floats
    motion_a: Floats
    motion_b: Floats
    carry_b: Floats


def compare(a: Features, b: Features) -> Comparison:
    return Comparison(
        a.appearance @ b.appearance.T, a.change @ b.change.T, a.motion, b.motion, b.carry
    )


class Detail(NamedTuple):
    """Three correlations of the changes along a line, which look past an overlay."""

    echo: float
    """Weighted by the size of either side's changes, whatever else changes on the other."""
    places: float
    """Of each place over time, averaged. A sticker spoils only the places that it covers."""
    quick: float
    """Of how each change differs from the last. Like movements at other times differ in this."""


def detail(
    a: Features, b: Features, rows: NDArray[np.float64], columns: NDArray[np.float64]
) -> Detail:
    before = np.clip(columns, 0, len(b.change) - 1).astype(np.int64)
    late = (columns - before).clip(0, 1).astype(np.float32)[:, None]
    own = a.change[rows.astype(np.int64)]
    other = b.change[before] * (1 - late) + b.change.take(before + 1, 0, mode="clip") * late
    products = np.stack([own * other, own * own, other * other])
    both, first, second = products.reshape(3, -1) @ products[1:].reshape(2, -1).T
    echo = (both / np.sqrt(first * second + 1e-6)).max()
    both, first, second = products.mean(1)
    lively = np.minimum(first, second) / (np.minimum(first, second) + CALM)
    places = lively @ (both / np.sqrt(first * second + 1e-9)) / (lively.sum() + 1)
    u, v = (np.diff(side / np.sqrt(side * side + CALM), axis=0) for side in (own, other))
    quick = np.vdot(u, v) / np.sqrt(np.vdot(u, u) * np.vdot(v, v) + 1)
    return Detail(float(echo), float(places), float(quick))


@kernel
def features(grey: Floats, inside: Floats, steadied: bool) -> Features:
    """Of all but the first and last rows of `grey`.

    A `steadied` change leaves out what a moving camera explains. Tracking makes any two views of
    one place share that much, whenever they were filmed.
    """
    count = len(grey) - 2
    appearance = np.empty((count, 2 * GRID * (GRID - 1)), np.float32)
    change = np.empty((count, GRID * GRID), np.float32)
    motion, carry = np.empty(count, np.float32), np.zeros(count, np.float32)
    squares, step = np.zeros(GRID * (GRID - 1), np.float32), np.empty(GRID * GRID, np.float32)
    for spot in range(len(squares) - 1):
        corners = inside[spot] * inside[spot + 1] * inside[spot + GRID] * inside[spot + GRID + 1]
        squares[spot] = corners * (spot % GRID < GRID - 1)
    for t in range(count):
        _appearance(grey[t + 1], squares, appearance[t])
        for spot in range(GRID * GRID):
            step[spot] = grey[t + 2, spot] - grey[t, spot]
        if steadied:
            flows = camera_flows((grey[t + 2] + grey[t]) * f32(0.5), inside)
            for flow, amount in enumerate(explain(step, flows)):
                for spot in range(GRID * GRID):
                    step[spot] -= f32(amount) * flows[flow, spot]
        motion[t] = _change(step, inside, change[t])
        product = f32(0)
        for spot in range(GRID * GRID if t else 0):
            product += change[t - 1, spot] * change[t, spot]
        carry[t - 1] = product
    return Features(appearance, change, motion, carry)


@kernel
def _appearance(grey: Floats, squares: Floats, slopes: Floats) -> None:
    """Fill `slopes` from the squares of four places that are marked with a 1."""
    count = GRID * (GRID - 1)  # As a constant, it lets the loop vectorise.
    blank, strength = f32(1e-3), f32(0)
    for spot in range(count - 1):
        falling = grey[spot + GRID + 1] - grey[spot]
        rising = grey[spot + 1] - grey[spot + GRID]
        steep = np.sqrt(falling * falling + rising * rising)
        gain = squares[spot] / (steep + f32(SLOPE_FLOOR))
        slopes[spot], slopes[count + spot] = falling * gain, rising * gain
        strength += steep * gain * steep * gain
        blank += f32(BLANK) * squares[spot]
    slopes[count - 1], slopes[-1] = 0, np.sqrt(blank)
    gain = f32(1) / np.sqrt(strength + blank)
    for spot in range(2 * count):
        slopes[spot] *= gain


@kernel
def _change(step: Floats, inside: Floats, change: Floats) -> float:
    """Fill `change` from the step in grey levels, and give its motion."""
    places, mean, energy = f32(1e-3), f32(0), f32(0)
    for spot in range(GRID * GRID):
        change[spot] = step[spot] / np.sqrt(f32(1) + abs(step[spot]) * f32(1 / BOLD))
        places, mean = places + inside[spot], mean + change[spot] * inside[spot]
    # Any two fades or flashes are alike, so the change of overall brightness is left out.
    for spot in range(GRID * GRID):
        change[spot] = (change[spot] - mean / places) * inside[spot]
        energy += change[spot] * change[spot]
    noisy = energy + f32(NOISE**2) * places
    gain = f32(1) / np.sqrt(noisy)
    for spot in range(GRID * GRID):
        change[spot] *= gain
    return energy / noisy
