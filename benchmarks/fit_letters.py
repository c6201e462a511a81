#!/usr/bin/env python3
"""Fit the blends of waves that are the default scheme's letters, and print them as letters.txt.

Each frame is paired with a slightly later one that is turned, scaled, stretched, graded and
compressed. The letters are the blends that vary most between points for how little they vary
between such a pair: linear discriminant analysis. New letters need a new name for the scheme.
"""

import argparse
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import av
import cv2
import numpy as np
import scipy.linalg
from numpy.typing import NDArray

from vidmine_db.algorithms.signatures.default.bars import WHOLE
from vidmine_db.algorithms.signatures.default.layout import Bytes, Floats
from vidmine_db.algorithms.signatures.default.points import find_points, scaled_picture
from vidmine_db.algorithms.signatures.default.waves import WAVES

FRAMES, EVERY, LATER = 150, 30, 3
"""Of a clip's first frames, one in so many is paired with the one so many later."""
EDITS = 4
"""Of each such pair."""
OWN_LETTERS, KNOWN_LETTERS = 17, 12
"""Of 32, so many describe a point's own patch. The rest omit what the first so many tell."""
OTHER_NOISE = 0.3
"""Edits that are not made here are taken to move all waves alike, by this share of the noise."""
UNMOVED = np.zeros((64, 64), np.uint8)

Matrix = NDArray[np.float64]


def frame_pairs(clip: Path) -> Iterator[tuple[Bytes, Bytes]]:
    with av.open(clip) as container:
        frames = list(islice(container.decode(video=0), FRAMES))
    for pair in zip(frames[::EVERY], frames[LATER::EVERY], strict=False):
        first, second = (scaled_picture(it.to_ndarray(format="gray"), WHOLE) for it in pair)
        yield first, second


def edited(picture: Bytes, random: np.random.Generator) -> tuple[Bytes, Matrix]:
    """An altered copy of a picture, and the matrix that moves its places there."""
    height, width = picture.shape
    turn = random.uniform(0, 360) * random.integers(2), np.exp(random.uniform(-0.3, 0.4))
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), *turn)
    matrix[0] *= np.exp(random.normal(0, 0.12))
    copy = cv2.warpAffine(picture, matrix, (width, height), flags=cv2.INTER_CUBIC)
    copy = cv2.GaussianBlur(copy, (0, 0), random.uniform(0.1, 1.0))
    copy = (255 * (copy / 255) ** np.exp(random.normal(0, 0.25))).astype(np.uint8)
    _, jpeg = cv2.imencode(".jpg", copy, [cv2.IMWRITE_JPEG_QUALITY, int(random.uniform(30, 90))])
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE), np.uint8), matrix


def same_points(first: Bytes, second: Bytes, matrix: Matrix) -> Floats:
    """The waves of the points that both pictures have, as (point, picture, patch, wave)."""
    a, b = (find_points(picture, WHOLE, UNMOVED) for picture in (first, second))
    linear = matrix[:, :2]
    places = a.blobs[:, :2] @ linear.T + matrix[:, 2]
    sizes = a.blobs[:, 2] * np.sqrt(np.linalg.det(linear))
    x, y = linear @ [np.cos(a.direction), np.sin(a.direction)]
    same = np.linalg.norm(places[:, None] - b.blobs[:, :2], axis=2) < 0.8 * sizes[:, None]
    same &= np.abs(np.log(sizes[:, None] / b.blobs[:, 2])) < 0.25
    same &= np.cos(np.arctan2(y, x)[:, None] - b.direction) > np.cos(0.35)
    in_a, in_b = np.nonzero(same)
    return np.stack([a.waves[in_a], b.waves[in_b]], 1)


def steadiest(pairs: Matrix, count: int) -> Matrix:
    """Columns of weights for the best blends of waves that are centred on 0."""
    waves = pairs.reshape(-1, WAVES)
    spread, noise = waves.T @ waves / len(waves), np.cov((pairs[:, 0] - pairs[:, 1]).T)
    noise += OTHER_NOISE * np.trace(noise) / WAVES * np.eye(WAVES)
    ratios, weights = (it[..., : -count - 1 : -1] for it in scipy.linalg.eigh(spread, noise))
    # A steadier letter is bolder, and so has more say in its word. None is bolder than the second.
    return np.asarray(weights * np.sqrt(np.minimum(ratios, ratios[1]) / ratios))


def blends(pairs: Matrix, *, centred: bool) -> Matrix:
    """Rows of a mean and weights for 32 letters, from either real or imaginary parts."""
    mean = pairs.mean((0, 1)) * centred
    own, wide = np.moveaxis(pairs - mean, 2, 0)
    inner = steadiest(own, OWN_LETTERS)
    known = inner[:, :KNOWN_LETTERS]
    told = known @ np.linalg.lstsq(own[:, 0] @ known, wide[:, 0])[0]
    outer = steadiest(wide - own @ told, 32 - OWN_LETTERS)
    weights = np.block([[inner, -told @ outer], [np.zeros_like(inner), outer]])
    return np.column_stack([mean.ravel() @ weights, weights.T])


def letters(pairs: Matrix) -> Matrix:
    """The rows of letters.txt, scaled so that the letters of sentences have a variance of 1."""
    real = blends(pairs[..., :WAVES], centred=True)
    imaginary = blends(pairs[..., WAVES:], centred=False)  # A mirror must only change the sign.
    spelt = pairs[:, 0, :, :WAVES].reshape(len(pairs), -1) @ real[:OWN_LETTERS, 1:].T
    return np.stack([real, imaginary], 1).reshape(64, -1) / np.sqrt(spelt.var(0).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path, nargs="+")
    random = np.random.default_rng(0)
    pairs = np.concatenate(
        [
            same_points(first, *edited(second, random))
            for clip in parser.parse_args().clips
            for first, second in frame_pairs(clip)
            for _ in range(EDITS)
        ]
    )
    header = "A row a letter: its mean, and its weight for each wave. See codes.py."
    np.savetxt(sys.stdout, letters(pairs.astype(np.float64)).round(3) + 0.0, "%g", header=header)


if __name__ == "__main__":
    main()
