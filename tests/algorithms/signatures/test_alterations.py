"""What uploaders do to a video, and what its link then says."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.algorithms.signatures.candidates import colliding
from tests.support.footage import HEIGHT, WIDTH, Clip, resize, scene, still, texture
from vidmine_db.algorithms.signatures.default.scheme import DefaultScheme
from vidmine_db.algorithms.signatures.scheme import HEAD_BYTES, KeyframeRow

SOURCE = scene(1, 12)
PART = SOURCE.cut(2.3, 10.3)


@pytest.fixture(scope="module")
def source(sign):
    return sign(SOURCE)


def test_two_keyframes_alone_tell_a_copy_from_other_footage(sign, source):
    def plausible(other, pairs):
        sides = [
            [KeyframeRow(row.tobytes(), one.trace[:HEAD_BYTES]) for row in one.glocal]
            for one in (source, other)
        ]
        return [DefaultScheme().plausible(sides[0][i], sides[1][j]) for i, j in pairs]

    copy, unrelated = sign(PART.branded()), sign(scene(2, 12))
    assert np.mean(plausible(copy, colliding(source, copy))) > 0.9
    assert np.mean(plausible(unrelated, np.ndindex(10, 10))) < 0.05


def span(link):
    return link.start_a, link.end_a, link.start_b, link.end_b


def tilted(picture):
    turn = cv2.getRotationMatrix2D((WIDTH / 2, HEIGHT / 2), 4, 1)
    return cv2.warpAffine(picture, turn, (WIDTH, HEIGHT))


def over_its_blur(picture):
    frame = resize(resize(picture, (6, 8)), (WIDTH, 448))
    frame[152 : 152 + HEIGHT] = picture
    return frame


WHOLE_COPIES = {
    "recompressed": (PART, {"size": (144, 82), "crf": 34}),
    "recoloured": (PART.graded(gain=0.7, gamma=1.5), {}),
    "branded": (PART.branded(), {}),
    "black bars": (PART.padded(x=50), {}),
    "white bars": (PART.padded(y=40, grey=255), {}),
    "blurred bars": (PART.map(over_its_blur), {}),
    "stretched": (PART.resized(192, 144), {}),
    "tilted": (PART.map(tilted), {}),
    "fewer frames": (PART, {"rate": 6}),
    "more frames": (PART, {"rate": 30}),
}


@pytest.mark.parametrize("name", WHOLE_COPIES)
def test_altered_copy(sign, links, source, name):
    clip, options = WHOLE_COPIES[name]
    [link] = links(source, sign(clip, **options))
    assert span(link) == pytest.approx((2.3, 10.3, 0, 8), abs=0.3)
    assert (link.mirrored, link.turns, link.speed) == (False, 0, pytest.approx(1, abs=0.03))
    assert min(link.shown_a, link.shown_b) > 0.92


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("turns", range(4))
def test_every_orientation_from_either_side(sign, links, source, mirrored, turns):
    copy = sign((PART.mirrored() if mirrored else PART).turned(turns))
    [link], [back] = links(source, copy), links(copy, source)
    assert (link.mirrored, link.turns) == (mirrored, turns)
    assert (back.mirrored, back.turns) == (mirrored, turns if mirrored else -turns % 4)
    assert span(back) == span(link)[2:] + span(link)[:2]
    assert back.keyframes_a.tolist() == link.keyframes_b.tolist()


@pytest.mark.parametrize("speed", [0.5, 0.8, 1.25, 2])
def test_speed(sign, links, source, speed):
    [link] = links(source, sign(PART.faster(speed)))
    assert link.speed == pytest.approx(speed, rel=0.04)
    assert span(link) == pytest.approx((2.3, 10.3, 0, 8 / speed), abs=0.5)


@pytest.mark.parametrize(("width", "height"), [(0.9, 0.9), (0.75, 0.75), (0.56, 1)])
def test_a_crop_shows_part_of_its_source(sign, links, source, width, height):
    [link] = links(source, sign(PART.cropped(width, height)))
    assert (link.shown_a, link.shown_b) == pytest.approx((width * height, 1), abs=0.05)


def test_an_inset_is_part_of_its_picture(sign, links, source):
    [link] = links(source, sign(PART.over(scene(2), 0.5), size=(512, 288)))
    assert (link.shown_a, link.shown_b) == pytest.approx((1, 0.25), abs=0.08)


def test_a_very_short_excerpt(sign, links, source):
    [link] = links(source, sign(SOURCE.cut(5, 6.5)))
    assert span(link) == pytest.approx((5, 6.5, 0, 1.5), abs=0.3)


def test_a_dark_pause_does_not_split_a_link(sign, links):
    clip = scene(3, 4).then(still(np.zeros((HEIGHT, WIDTH), np.uint8), 8)).then(scene(4, 4))
    [link] = links(sign(clip), sign(clip, size=(192, 108)))
    assert span(link) == pytest.approx((0, 16, 0, 16), abs=0.1)


def test_a_slide_show_with_one_frame_a_slide(sign, links):
    slides = Clip(lambda t: texture(7, int(t / 6))[:HEIGHT, :WIDTH], 18)
    [link] = links(sign(slides), sign(slides, times=[0, 6, 12, 17.9], size=(192, 108)))
    assert span(link) == pytest.approx((0, 18, 0, 18), abs=0.3)


def test_thresholds_apply_to_stored_signatures(sign, links, source):
    copy, usual = sign(PART.branded()), DefaultScheme.thresholds
    [link] = links(source, copy)
    middling = float(np.median(link.similarity))
    [stricter] = links(source, copy, replace(usual, similarity=middling))
    assert link.similarity.min() < middling <= stricter.similarity.min()
    assert not links(source, copy, replace(usual, similarity=1.0))
    assert not links(source, copy, replace(usual, length=40))


def test_a_replaced_passage_splits_a_link_only_past_the_gap(sign, links, source):
    copy = sign(SOURCE.cut(0, 5).then(scene(9, 2)).then(SOURCE.cut(7, 12)))
    assert len(links(source, copy)) == 1
    before, after = links(source, copy, replace(DefaultScheme.thresholds, gap=1.8))
    assert (before.end_a, after.start_a) == pytest.approx((5, 7), abs=0.3)
