"""Real detail, which ranks the copies of one footage."""

import numpy as np
import pytest

from tests.support.footage import scene, still, write

CLIP = scene(1, 6)


@pytest.fixture
def facts_of(tmp_path, read):
    return lambda clip, **options: read(write(tmp_path / "a.mp4", clip, **options))[1]


@pytest.mark.parametrize("size", [(128, 72), (256, 144), (512, 288)])
def test_a_small_copy_has_less_detail_at_any_size(facts_of, size):
    copy = facts_of(CLIP.resized(128, 72), size=size)
    assert copy.detail < 0.97 * facts_of(CLIP).detail


@pytest.mark.parametrize(
    "copy",
    [CLIP.resized(512, 288), CLIP.padded(x=60), CLIP.padded(y=40), CLIP.graded(gain=1.2)],
    ids=["enlarged", "side bars", "top bars", "brighter"],
)
def test_an_alteration_adds_no_detail(facts_of, copy):
    assert facts_of(CLIP).detail >= 0.97 * facts_of(copy).detail


def test_a_blank_video_has_no_detail_and_silence_is_no_sound(facts_of):
    facts = facts_of(still(np.zeros((72, 128), np.uint8), 2), sound=np.zeros_like)
    assert (facts.detail, facts.has_sound) == (0, False)
