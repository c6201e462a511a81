"""Finding an image's own frame in a file."""

import numpy as np
import pytest

from tests.support.footage import creeping, scene, write
from vidmine_db.media.finding import Search, find_frame

PAN = creeping(3, 30)
CROP = np.array([[256 / 200, 0, -20 / 200], [0, 144 / 120, -10 / 120], [0, 0, 1]])


def search(clip, at, likeliest):
    image = np.ascontiguousarray(clip.draw(at)[10:130, 20:220])
    return Search(image, CROP, likeliest, likeliest - 4, likeliest + 4)


def with_i_frames_every(frames):
    return lambda stream: setattr(stream.codec_context, "gop_size", frames)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts"])
def test_the_very_frame_is_found_on_the_players_clock(tmp_path, name):
    path = write(tmp_path / name, PAN, first_stamp=2.0, prepare=with_i_frames_every(20))
    _, (seconds, frame) = find_frame(path, search(PAN, 21.3, 23), 0.5)
    assert seconds == pytest.approx(21.3, abs=0.01)
    assert frame.likeness.correlation > 0.9
    assert frame.to_image == pytest.approx(CROP, abs=0.01)


def test_a_budget_bounds_what_is_decoded(tmp_path):
    often, once = (
        write(tmp_path / f"{frames}.mp4", PAN, prepare=with_i_frames_every(frames))
        for frames in (10, 1000)
    )
    cost, (seconds, _) = find_frame(often, search(PAN, 25.3, 25), 0.02)
    assert cost <= 0.02
    assert seconds == pytest.approx(25.3, abs=0.01)
    assert find_frame(once, search(PAN, 25.3, 25), 0.02) == (0, None)


def test_other_footage_is_unlike_every_frame(tmp_path):
    path = write(tmp_path / "a.mp4", PAN.cut(0, 4))
    _, (_, frame) = find_frame(path, search(scene(1), 1, 2), 0.5)
    assert frame.likeness.correlation < 0.4
