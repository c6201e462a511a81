"""The paper's scheme against the paper's own examples and definitions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.pipeline.copies.planted import sentences as obvious_sentences
from tests.support.footage import scene, still, texture
from vidmine_db.algorithms.signatures.paper import cells, points
from vidmine_db.algorithms.signatures.paper.keyframes import Keyframe, KeyframeFinder
from vidmine_db.algorithms.signatures.paper.scheme import (
    PaperScheme,
    dice,
    glocal,
    sentences,
    to_width,
)


def spelt(words, length, depth=8):
    found, _ = sentences(glocal(np.array(words, int), depth)[None], length)
    return [tuple(int(n) >> 9 * k & 511 for k in reversed(range(length))) for n in found]


def signature(clip, depth=8, rate=25):
    extractor = PaperScheme(depth).extractor()
    for t in np.arange(round(clip.seconds * rate)) / rate:
        extractor.feed(t, np.ascontiguousarray(clip.draw(t)))
    return extractor.finish(clip.seconds)


def test_the_papers_worked_example():
    bits = "1 0 0 0 0 1 0 0 0 0 1 0 0 1 0 1"
    words = [position for position, bit in enumerate(bits.split(), 1) if bit == "1"]
    neighbours = [(1, 6), (6, 11), (11, 14), (14, 16)]
    one_of_two, one_of_three = [(1, 11), (6, 14), (11, 16)], [(1, 14), (6, 16)]
    # The paper's list stops before the one sentence of its fourth rule.
    assert spelt(words, 2) == [*neighbours, *one_of_two, *one_of_three, (1, 16)]


def test_17_words_make_the_papers_48_sentences():
    assert len(spelt(range(0, 170, 10), 3)) == 48


@given(st.sets(st.integers(0, 511), max_size=20).map(sorted), st.integers(2, 5))
def test_sentences_follow_the_four_rules(words, length):
    assert sorted(spelt(words, length, depth=9)) == sorted(obvious_sentences(words, length))


@given(st.sets(st.integers(0, 255), min_size=1), st.sets(st.integers(0, 255)))
def test_dice_is_that_of_the_sets(a, b):
    rows = (glocal(np.array(list(words), int), 8) for words in (a, b))
    assert dice(*rows) == pytest.approx(2 * len(a & b) / (len(a) + len(b)))


def test_keyframes_lie_at_the_extrema_of_motion():
    finder, found = KeyframeFinder(), []
    for t in np.arange(0, 7, 0.04):
        # Brightness that changes fastest at even seconds, and slowest at odd ones.
        level = 25 * t + 7 * np.sin(np.pi * t)
        dither = np.arange(26 * 44).reshape(26, 44) / (26 * 44)
        found += finder.feed(t, (level + dither).astype(np.uint8))
    found += finder.finish()
    assert [keyframe.seconds for keyframe in found] == pytest.approx(range(1, 7), abs=0.1)


def test_a_still_gets_keyframes_and_a_blank_none():
    assert len(signature(still(texture(1), 6)).seconds) == 3
    assert signature(still(np.full((90, 160), 50, np.uint8), 3)).glocal.shape == (0, 32)


@pytest.mark.parametrize(("shape", "seconds"), [((2, 600), 3), ((600, 2), 3), ((90, 160), 0.04)])
def test_odd_shapes_and_single_frames_do_no_harm(shape, seconds):
    picture = np.random.default_rng(1).integers(256, size=shape, dtype=np.uint8)
    found = signature(still(picture, seconds))
    assert len(found.seconds) == len(found.glocal)


def test_harris_finds_the_corners_of_a_square():
    picture = np.zeros((99, 176), np.uint8)
    picture[30:70, 50:120] = 200
    corners = sorted(points.harris_points(picture).tolist())
    assert np.allclose(corners, [(50, 30), (50, 69), (119, 30), (119, 69)], atol=2)


def test_a_descriptor_is_four_unit_jets_that_ignore_brightness_and_contrast():
    picture = to_width(texture(1)) // 4 * 2
    plain, faint = (points.describe(Keyframe(0, p, p, p)) for p in (picture, picture // 2 + 70))
    assert plain.shape == (20, 20)
    assert np.allclose(np.linalg.norm(plain.reshape(20, 4, 5), axis=2), 1, atol=1e-4)
    assert np.allclose(plain, faint, atol=1e-2)


def test_a_deeper_partition_halves_each_cell():
    descriptors = np.random.default_rng(1).normal(size=(500, 20)).astype(np.float32)
    assert (cells.cell_of(descriptors, 9) // 2 == cells.cell_of(descriptors, 8)).all()
    assert signature(scene(1, 3), depth=9).glocal.shape[1] == 64


def test_fitted_cuts_halve_the_descriptors():
    descriptors = np.random.default_rng(1).exponential(size=(500, 20)).astype(np.float32)
    cuts = cells.fit_cuts(descriptors)
    assert ((descriptors @ cuts[:, :-1].T > cuts[:, -1]).sum(axis=0) == 250).all()
