"""Edits that hide a copy from simpler tools, and edits in time."""

import cv2
import numpy as np
import pytest

from tests.support.footage import HEIGHT, WIDTH, Clip, scene, still, studio, texture

SOURCE = scene(1, 10)
PART = SOURCE.cut(1.3, 9.3)


@pytest.fixture(scope="module")
def source(sign):
    return sign(SOURCE)


def span(link):
    return link.start_a, link.end_a, link.start_b, link.end_b


def warped(clip, degrees=lambda t: 0, zoom=lambda t: 1, shift=lambda t: (0, 0)):
    """Turned clockwise, enlarged and moved, each by a function of time."""

    def draw(t):
        matrix = cv2.getRotationMatrix2D((WIDTH / 2, HEIGHT / 2), -degrees(t), zoom(t))
        matrix[:, 2] += shift(t)
        return cv2.warpAffine(np.ascontiguousarray(clip.draw(t)), matrix, (WIDTH, HEIGHT))

    return Clip(draw, clip.seconds)


def filmed(clip):
    def shake(t):
        return 14 * np.sin(1.9 * t), 8 * np.cos(1.2 * t)

    return warped(clip, lambda t: 3 * np.sin(t), lambda t: 0.88, shake)


@pytest.mark.parametrize(("angle", "mirrored"), [(20, False), (-45, False), (130, True)])
def test_a_link_gives_the_angle(sign, links, source, angle, mirrored):
    copy = sign(warped(PART.mirrored() if mirrored else PART, lambda t: angle))
    [link], [back] = links(source, copy), links(copy, source)
    assert span(link) == pytest.approx((1.3, 9.3, 0, 8), abs=0.4)
    assert (link.angle, link.mirrored) == (pytest.approx(angle, abs=1.5), mirrored)
    assert back.angle == (link.angle if mirrored else -link.angle)


def test_a_link_gives_the_place_of_a_small_inset(sign, links, source):
    [link] = links(source, sign(PART.over(scene(2), 0.35), size=(384, 216)))
    assert link.box_a == pytest.approx((0, 0, 1, 1), abs=0.03)
    left, top = 12 / WIDTH, 8 / HEIGHT
    assert link.box_b == pytest.approx((left, top, left + 0.35, top + 0.35), abs=0.02)


EDITS = {
    "filmed by hand": filmed(PART),
    "slowly zoomed": warped(PART, zoom=lambda t: 1 + t / 30),
    "blended": Clip(lambda t: cv2.addWeighted(PART.draw(t), 0.8, scene(2).draw(t), 0.2, 0), 8),
}


@pytest.mark.parametrize("name", EDITS)
def test_one_whole_link(sign, links, source, name):
    [link] = links(source, sign(EDITS[name]))
    assert span(link) == pytest.approx((1.3, 9.3, 0, 8), abs=0.6)


def test_a_filmed_screen_is_followed_for_a_long_time(sign, links):
    film = studio(3, 60)
    [link] = links(sign(film), sign(filmed(film)))
    assert span(link) == pytest.approx((0, 60, 0, 60), abs=1)


def test_tracking_links_neither_another_moment_nor_the_same_shake(sign, any_links):
    first, later = studio(1, 60).cut(0, 6), studio(1, 60).cut(30, 36)
    assert not any_links(sign(first), sign(filmed(later)))
    assert not any_links(sign(filmed(first)), sign(filmed(studio(2, 6))))


@pytest.mark.parametrize(
    ("between", "resumes"),
    [(SOURCE.cut(0, 0), 5.4), (still(SOURCE.draw(5), 2), 5)],
    ids=["cut", "pause"],
)
def test_an_edit_in_time_gives_two_links_at_plain_speed(sign, links, source, between, resumes):
    edited = SOURCE.cut(0, 5).then(between).then(SOURCE.cut(resumes, 10))
    before, after = links(source, sign(edited))
    assert (before.speed, after.speed) == (1, 1)
    assert span(before) == pytest.approx((0, 5, 0, 5), abs=0.5)
    assert span(after) == pytest.approx((resumes, 10, 5 + between.seconds, edited.seconds), abs=0.5)


@pytest.mark.parametrize("held", [3.5, 6])
def test_a_cut_or_a_pause_in_a_frozen_shot_is_somewhere_in_that_shot(sign, links, held):
    def frozen_for(seconds):
        return scene(3, 1).then(still(SOURCE.draw(0), seconds)).then(scene(2, 3))

    before, after = links(sign(frozen_for(4)), sign(frozen_for(held)))
    assert (before.speed, after.speed) == (1, 1)
    assert (before.start_a, before.start_b) == pytest.approx((0, 0), abs=0.2)
    assert (after.end_a, after.end_b) == pytest.approx((8, held + 4), abs=0.2)
    assert 0.8 < min(before.end_a, after.start_a) <= max(before.end_a, after.start_a) < 5.2


def test_backwards_is_a_negative_speed(sign, links, source):
    [link] = links(source, sign(Clip(lambda t: PART.draw(8 - t), 8)))
    assert link.speed == pytest.approx(-1, abs=0.03)
    assert span(link) == pytest.approx((1.3, 9.3, 0, 8), abs=0.4)


def test_a_slow_shot_does_not_make_a_backward_copy_a_forward_one(sign, links):
    def draw(t):
        return PART.draw(t / 50 if t < 6 else t - 3)

    [link] = links(sign(Clip(draw, 10)), sign(Clip(lambda t: draw(10 - t), 10)))
    assert link.speed == pytest.approx(-1, abs=0.03)
    assert span(link) == pytest.approx((0, 10, 0, 10), abs=0.5)


def test_a_long_still_and_its_copy_have_one_whole_link(sign, links):
    picture, times = still(texture(4)[:HEIGHT, :WIDTH], 1200), np.arange(0, 1201, 20)
    [link] = links(sign(picture, times=times), sign(picture, times=times, size=(224, 126), crf=32))
    assert (link.start_a, link.start_b, link.speed) == (0, 0, 1)
    assert link.end_a == link.end_b >= 1200
