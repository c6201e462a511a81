"""Each fast kernel against a slow and obvious version."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from tests.support.footage import scene, still
from vidmine_db.algorithms.signatures.default import (
    codes,
    geometry,
    layout,
    moments,
    placements,
    points,
    timeline,
    waves,
)
from vidmine_db.algorithms.signatures.default.bars import WHOLE, find_box
from vidmine_db.algorithms.signatures.default.extractor import shrink
from vidmine_db.algorithms.signatures.default.insets import InsetFinder
from vidmine_db.algorithms.signatures.default.overlap import overlap
from vidmine_db.algorithms.signatures.default.scheme import DefaultScheme
from vidmine_db.algorithms.signatures.scheme import Signature

PICTURE = scene(1).draw(0)
RANDOM = st.integers(0, 2**32).map(np.random.default_rng)


@given(RANDOM, st.integers(1, moments.CHUNK), st.sampled_from([0, 2, 30]))
def test_moments_are_kept_more_finely_where_they_change_less(random, count, change):
    cells = random.uniform(0, 255, (1, 24, 24)) + np.zeros((count, 1, 1))
    cells[:, :8] += random.normal(0, change, (count, 8, 24))
    cells, boxes = cells.clip(0, 255), random.integers(65, size=(count, 4), dtype=np.uint8)
    trace = layout.pack_trace(1, count / moments.RATE, [moments.pack_chunk(boxes, cells)])
    rows = layout.unpack(
        Signature(np.zeros(0, np.float32), np.zeros((0, 8), np.uint8), trace)
    ).moments
    assert np.array_equal(rows[:][:, :4], boxes)
    error = rows[:][:, 4:].reshape(cells.shape) - cells
    assert error[:, 8:].std() < 0.6
    assert error[:, :8].std() < 0.6 + 2 * change
    assert np.array_equal(rows.backwards()[0], rows[count - 1])


@given(RANDOM)
def test_a_keyframe_keeps_its_points(random):
    poses = random.uniform((0, 0, 1.4, -3.1), (1, 1, 12, 3.1), (layout.POINTS, 4)).T
    code = random.integers(2**64, size=layout.POINTS, dtype=np.uint64)
    row = np.frombuffer(layout.pack_keyframe(code, poses, WHOLE), np.uint8)
    (x, y, sigma, right, down), kept = geometry.points_of(row, 1.0)
    assert kept.tolist() == code.tolist()
    assert np.array([x, y]) == pytest.approx(poses[:2] - 0.5, abs=0.004)
    assert sigma * layout.SIDE_PX == pytest.approx(poses[2], rel=0.08)
    assert right + 1j * down == pytest.approx(np.exp(1j * poses[3]), abs=0.05)


def described(seed, angle=0.0, side=1):
    """Describe smooth patches that are mirrored, if `side` is -1, and then turned clockwise."""
    random, across = np.random.default_rng(seed), np.linspace(-1, 1, waves.PATCH)
    places = (across + 1j * across[:, None]) * np.exp(-1j * angle)
    ripples = np.stack([side * places.real, places.imag], -1) @ random.normal(0, 3, (2, 60))
    patches = np.cos(ripples + random.uniform(0, 7, 60)).reshape(*places.shape, 2, 30).sum(3)
    patches = np.moveaxis(patches, 2, 0).astype(np.float32)
    down, right = (slopes[:, 1:-1, 1:-1] for slopes in np.gradient(patches, axis=(1, 2)))
    [direction], turned = waves.turned_back(np.stack([right, down], 1).reshape(1, 2, -1))
    return direction, codes.describe(turned)[0]


@given(st.integers(0, 100), st.integers(0, 3))
def test_a_mirror_flips_the_odd_bits_and_keeps_the_sentence(seed, turns):
    _, code = described(seed)
    _, mirrored = described(seed, turns * np.pi / 2, side=-1)
    assert mirrored ^ codes.MIRROR == code
    assert codes.sentences(mirrored) == codes.sentences(code)


@given(st.integers(0, 100), st.floats(-3, 3))
def test_a_turn_moves_the_direction_and_hardly_the_code(seed, angle):
    (direction, code), (turned, turned_code) = described(seed), described(seed, angle)
    assert np.cos(turned - direction - angle) > 0.95
    assert np.bitwise_count(code ^ turned_code) <= 14


def test_shrink():
    picture = cv2.resize(PICTURE, (320, 192))
    assert np.abs(shrink(picture) - picture.reshape(64, 3, 64, 5).mean((1, 3))).max() <= 0.501


def test_blur():
    image, weights = PICTURE.astype(np.float32), points.BLURS[2]
    taps, blurred = np.r_[weights[:0:-1], weights], np.empty_like(image)
    points.blur(image, weights, blurred)
    assert np.allclose(blurred, ndimage.convolve(image, np.outer(taps, taps), mode="nearest"))


@pytest.mark.parametrize("sigma", [2.0, 3.5, 7.0])
def test_a_blob_is_found_at_its_place_and_size(sigma):
    y, x = np.indices((114, 202))
    picture = 40 + 150 * np.exp(-((x - 90.3) ** 2 + (y - 50.6) ** 2) / (2 * sigma**2))
    _, blobs = points.scale_space(picture.astype(np.uint8))
    assert blobs[blobs[:, 3].argmax(), :3] == pytest.approx((90.3, 50.6, sigma), abs=0.5)


@given(RANDOM)
def test_fit_recovers_a_placement_despite_an_outlier(random):
    placement = np.eye(2, 3) + random.uniform(-0.15, 0.15, (2, 3))
    a = random.uniform(-0.5, 0.5, (30, 2))
    b = a @ placement[:, :2].T + placement[:, 2]
    b[0] += 0.1
    fitted = placements.fit(np.c_[a, b, np.ones(30)], False)
    assert fitted == pytest.approx(placement, abs=0.005)
    there = placements.place(fitted, 0.2, 0.1)
    assert placements.place(placements.inverse(fitted), *there) == pytest.approx((0.2, 0.1))


@given(RANDOM)
def test_best_stretch_has_the_greatest_sum(random):
    steps = np.zeros((20, 6))
    steps[:, timeline.APPEARANCE] = random.uniform(0, 1, 20)
    votes = [
        timeline.evidence(*np.float32([x, 0, 0, 0]), (0.0, 0.42))
        for x in steps[:, timeline.APPEARANCE]
    ]
    first, end = timeline.best_stretch(steps, 99.0, (0.0, 0.42))
    best = max(sum(votes[i:j]) for i in range(21) for j in range(i, 21))
    assert sum(votes[first:end]) == pytest.approx(best)


@given(RANDOM, st.sampled_from([0, 1e-7, 3e-4, 0.3]))
def test_the_overlap_of_two_pictures_even_where_their_sides_nearly_coincide(random, error):
    video = layout.Unpacked(None, None, np.array([[*WHOLE, 0]], np.uint8), 1.0, 1.0)
    placement = np.eye(2, 3) + random.uniform(-error, error, (2, 3))
    places = placement[:, :2] @ (np.indices((200, 200)).reshape(2, -1) / 200 - 0.4975)
    inside = (np.abs(places + placement[:, 2:]) < 0.5).all(0).mean()
    assert overlap(video, video, placement, 0, 0).share_a == pytest.approx(inside, abs=0.01)


def test_bars_and_insets():
    assert find_box(shrink(PICTURE), WHOLE) == WHOLE
    assert find_box(shrink(scene(1).padded(x=128).draw(0)), WHOLE) == (17, 0, 47, 64)
    inset = scene(1).over(scene(2).graded(gain=0.4)).draw(0)
    assert InsetFinder().find(inset) == pytest.approx((12, 8, 140, 80), abs=1)


def test_a_still_scene_posts_each_sentence_once_in_thirty_seconds(sign):
    signature = sign(still(PICTURE, 70), times=[0, 69])
    postings = DefaultScheme().postings(signature)
    stretches = signature.seconds[postings.keyframe] // 30
    assert len(set(zip(postings.sentence, stretches, strict=True))) == len(stretches)
    assert set(stretches) == {0, 1, 2}
