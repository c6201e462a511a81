"""Real detail and the sameness of sound, which decide what may be dropped."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.footage import scene, still, tune, write
from vidmine_db.algorithms.duplicates.detail import detail_between, no_less_detail
from vidmine_db.algorithms.duplicates.sound import same_sound

CLIP = scene(1, 6)


@pytest.fixture
def facts_of(tmp_path, read):
    return lambda clip, **options: read(write(tmp_path / "a.mp4", clip, **options))[1]


@pytest.mark.parametrize("size", [(128, 72), (256, 144), (512, 288)])
def test_a_small_copy_has_less_detail_at_any_size(facts_of, size):
    copy = facts_of(CLIP.resized(128, 72), size=size)
    assert not no_less_detail(copy.detail, facts_of(CLIP).detail)


@pytest.mark.parametrize(
    "copy",
    [CLIP.resized(512, 288), CLIP.padded(x=60), CLIP.padded(y=40), CLIP.graded(gain=1.2)],
    ids=["enlarged", "side bars", "top bars", "brighter"],
)
def test_an_alteration_adds_no_detail(facts_of, copy):
    assert no_less_detail(facts_of(CLIP).detail, facts_of(copy).detail)


def test_detail_is_known_second_by_second(facts_of):
    blurred = CLIP.resized(64, 36).resized(256, 144)
    sharpness = facts_of(CLIP.then(blurred)).sharpness
    assert detail_between(sharpness, 0, 6) == pytest.approx(facts_of(CLIP).detail, rel=0.03)
    assert detail_between(sharpness, 6, 12) == pytest.approx(facts_of(blurred).detail, rel=0.05)


def test_a_blank_video_has_no_detail_and_silence_is_no_sound(facts_of):
    facts = facts_of(still(np.zeros((72, 128), np.uint8), 2), sound=np.zeros_like)
    assert (facts.detail, facts.has_sound) == (0, False)


def commentary(t):
    return tune(1)(t) + tune(2)(t) * (t > 17)


@pytest.mark.parametrize(
    ("sound", "start", "speed", "same"),
    [
        (lambda t: tune(1)(t) / 5, 0, 1, True),
        (tune(1, start=3.27), 3.0, 1, True),
        (lambda t: tune(1)(t * 1.25), 0, 1.25, True),
        (tune(2), 0, 1, False),
        (commentary, 0, 1, False),
        (None, 0, 1, False),
    ],
    ids=["quieter", "excerpt, badly timed", "faster", "dubbed", "late commentary", "muted"],
)
def test_same_sound(facts_of, sound, start, speed, same):
    picture, seconds = np.zeros((16, 16), np.uint8), (23 - start) / speed
    original = facts_of(still(picture, 24), rate=1, sound=tune(1)).loudness
    copy = facts_of(still(picture, seconds), rate=1, sound=sound).loudness
    assert same_sound(original, copy, start, 23, 0, seconds) is same
    assert same_sound(copy, original, 0, seconds, start, 23) is same


@given(st.binary(max_size=300), st.floats(0, 40), st.floats(0, 40))
def test_any_sound_is_the_same_as_itself(loudness, start, seconds):
    assert same_sound(loudness, loudness, start, start + seconds, start, start + seconds)


def test_comparing_needs_no_decoder():
    program = (
        "import sys; from vidmine_db.algorithms.duplicates import detail, sound;"
        "sys.exit(bool({'av', 'cv2', 'numba'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
