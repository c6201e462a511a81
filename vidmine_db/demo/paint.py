"""Brushes for the demo's scenes: skies, land, water and shapes. Pictures are RGB."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

WIDTH, HEIGHT = 640, 360
"""The canvas, over which the camera moves."""

Image: TypeAlias = NDArray[Any]
Random: TypeAlias = np.random.Generator

_SUBPIXEL_BITS = 4
_SUBPIXELS = 1 << _SUBPIXEL_BITS
ROWS, COLUMNS = np.mgrid[:HEIGHT, :WIDTH].astype(np.float32)


def rgb(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour))


def ramp(values: Image, colours: str) -> Image:
    """Colour values from 0 to 1, by hexadecimal colours that are spread evenly over them."""
    stops = np.array([rgb(colour) for colour in colours.split()])
    at, steps = np.linspace(0, 1, len(stops)), np.linspace(0, 1, 256)
    table = np.stack([np.interp(steps, at, channel) for channel in stops.T], 1).astype(np.float32)
    return np.asarray(table.take((np.clip(values, 0, 1) * 255).astype(np.uint8), axis=0))


def mix(under: Image, over: ArrayLike, share: Image) -> Image:
    share = np.clip(share, 0, 1).astype(np.float32)[..., None]
    return np.asarray(under + (np.asarray(over, np.float32) - under) * share)


def noise(
    rng: Random, cells: tuple[int, int], size: tuple[int, int] = (WIDTH, HEIGHT), *, crests: bool
) -> Image:
    """Fractal noise from 0 to 1. Folding each octave about its middle gives it sharp crests."""
    total = np.zeros(size[::-1], np.float32)
    for octave in range(7):
        grid = rng.uniform(-1, 1, (cells[1] << octave, cells[0] << octave)).astype(np.float32)
        layer = cv2.resize(grid, size, interpolation=cv2.INTER_CUBIC)
        total += (-np.abs(layer) if crests else layer) * 0.5**octave
    return np.asarray((total - total.min()) / np.ptp(total))


def sky(rng: Random, colours: str, horizon: int, cloud: str = "", stars: int = 0) -> Image:
    image = ramp(ROWS / horizon, colours)
    rows, columns = rng.integers(horizon, size=stars), rng.integers(WIDTH, size=stars)
    image[rows, columns] += 200 * rng.random((stars, 1)) ** 2
    if cloud:
        cover = noise(rng, (4, 9), crests=False)
        image = mix(image, rgb(cloud), np.clip((cover - 0.52) * 3.5, 0, 0.85))
    return image


def glow(image: Image, x: float, y: float, radius: float, colour: str) -> Image:
    return mix(image, rgb(colour), 1.5 / (1 + ((COLUMNS - x) ** 2 + (ROWS - y) ** 2) / radius**2))


def relief(rng: Random, cells: int = 4) -> Image:
    """Heights for `land`, with the far rows last."""
    return noise(rng, (cells, cells), (512, 512), crests=True)


def land(image: Image, heights: Image, colours: str, haze: str, foot: int, tall: float) -> Image:
    """Draw a relief in perspective, lit from the left. Its far edge stands on the row `foot`."""
    # The nearest ground sinks out of the picture, or its edge would show as a wall.
    heights = heights * np.minimum(np.linspace(0, 4, 512, dtype=np.float32), 1)[:, None]
    slope = cv2.Sobel(heights, cv2.CV_32F, 1, 0) * 9
    lit = ramp(heights + slope * 0.12, colours) * np.clip(0.9 + slope, 0.4, 1.3)[..., None]
    depth = np.linspace(0, 1, 480, dtype=np.float32)[:, None]
    distance = 0.3 + 0.7 * depth
    across = (256 + (COLUMNS[:1] / WIDTH - 0.5) * 510 * distance).astype(np.float32)
    along = np.repeat(depth * 511, WIDTH, axis=1)
    ground = cv2.remap(lit, across, along, cv2.INTER_LINEAR)
    ground = mix(ground, rgb(haze), 0.55 * depth**2)
    height = cv2.remap(heights, across, along, cv2.INTER_LINEAR)
    skyline = np.minimum.accumulate(foot - 60 + (60 - tall * height) / distance)
    # A pixel shows the nearest ground that rises above it.
    seen = np.stack([np.searchsorted(-column, -ROWS[:, 0]) for column in skyline.T], 1)
    return mix(image, ground[np.minimum(seen, 479), np.arange(WIDTH)], ROWS - skyline[-1])


def water(rng: Random, image: Image, shore: int, tint: str) -> Image:
    """Mirror all that is above the row `shore` in ripples below it."""
    below = ROWS - shore
    ripple = cv2.resize(rng.normal(size=(HEIGHT // 2, 24)).astype(np.float32), (WIDTH, HEIGHT))
    rows = np.clip(shore - 1 - below * 1.2 + ripple * 2, 0, shore - 1)
    mirrored = cv2.remap(
        image, COLUMNS + ripple * below / 25, rows, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT
    )
    return mix(image, mix(mirrored, rgb(tint), 0.3 + below / 400 + ripple * 0.05), below)


def finished(image: Image) -> Image:
    """Round to bytes, which OpenCV needs to draw smooth edges."""
    return np.ascontiguousarray(np.clip(image, 0, 255), np.uint8)


def shape(
    image: Image, colour: str, points: ArrayLike, at: Sequence[float] = (0, 0), scale: float = 1
) -> None:
    """Fill a polygon, given as x, y, x, y... about the point `at`."""
    corners = (np.reshape(points, (-1, 2)) * scale + at) * _SUBPIXELS
    cv2.fillPoly(image, [corners.astype(np.int32)], rgb(colour), cv2.LINE_AA, _SUBPIXEL_BITS)


def line(image: Image, colour: str, points: ArrayLike, width: int = 1) -> None:
    corners = (np.reshape(points, (-1, 2)) * _SUBPIXELS).astype(np.int32)
    cv2.polylines(image, [corners], False, rgb(colour), width, cv2.LINE_AA, _SUBPIXEL_BITS)


def disc(image: Image, colour: str, x: float, y: float, wide: float, high: float = 0) -> None:
    centre = int(x * _SUBPIXELS), int(y * _SUBPIXELS)
    axes = int(wide * _SUBPIXELS), int((high or wide) * _SUBPIXELS)
    cv2.ellipse(image, centre, axes, 0, 0, 360, rgb(colour), -1, cv2.LINE_AA, _SUBPIXEL_BITS)


def box(image: Image, colour: str, x: float, y: float, wide: float, high: float) -> None:
    cv2.rectangle(image, (int(x), int(y), int(wide), int(high)), rgb(colour), -1)


def sparks(image: Image, colour: str, x: Image, y: Image) -> None:
    """Light many points at once, each two pixels square."""
    inside = (x >= 0) & (x < WIDTH - 1) & (y >= 0) & (y < HEIGHT - 1)
    rows, columns = y[inside].astype(int), x[inside].astype(int)
    for down, right in np.ndindex(2, 2):
        image[rows + down, columns + right] = rgb(colour)


def pines(rng: Random, image: Image, colour: str, left: int, right: int, foot: int) -> None:
    for x, size, sunk in rng.uniform((left, 2.5, 0), (right, 7, 22), ((right - left) // 9, 3)):
        for tier in range(6):
            at = x, foot + sunk - tier * size * 2.1
            shape(image, colour, [-3.2, 0, 0, -0.6, 3.2, 0, 0, -6], at, size * (1 - tier / 7.5))
