"""Leaving frames out never changes those that are decoded."""

import av
import numpy as np
import pytest

from tests.support.footage import scene, write
from vidmine_db.media.container import Packets, open_container
from vidmine_db.media.picture_track import PictureTrack, SkimmedTrack


def with_options(options):
    def prepare(video):
        video.codec_context.options = options

    return prepare


def decoded(path, kind, interval):
    with open_container(path) as container:
        track = kind(container, interval)
        frames = [
            it for packet in Packets(container, [track.stream]) for it in track.decode(packet)
        ]
        frames += track.finish()
        assert not track.damaged
        return {round(seconds, 2): frame.to_ndarray() for seconds, frame in frames}, track.end


def in_full(path):
    with av.open(path) as container:
        container.streams.video[0].codec_context.options = {"skip_loop_filter": "all"}
        frames = list(container.decode(video=0))
    return {round(frame.time - frames[0].time, 2): frame.to_ndarray() for frame in frames}


@pytest.mark.parametrize(
    ("rate", "references", "step"), [(30, 1, 4), (60, 1, 4), (25, 1, 2), (30, 3, 2)]
)
def test_all_b_frames_are_left_out_only_where_no_frame_needs_them(tmp_path, rate, references, step):
    options = {"preset": "veryfast", "x264-params": f"ref={references}:b-adapt=0"}
    clip = scene(1, 41 / rate)
    path = write(tmp_path / "a.mp4", clip, rate=rate, prepare=with_options(options))
    (frames, end), whole = decoded(path, PictureTrack, 0.1), in_full(path)
    assert list(frames) == list(whole)[::step]
    assert all(np.array_equal(frame, whole[seconds]) for seconds, frame in frames.items())
    assert end == pytest.approx(clip.seconds, abs=0.04)


@pytest.mark.parametrize(
    ("name", "codec", "options"),
    [
        ("a.ts", "libx264", {"preset": "veryfast", "x264-params": "open-gop=1:scenecut=0"}),
        ("a.mkv", "mpeg2video", {"bf": "2"}),
        ("a.avi", "mpeg4", {}),
    ],
)
def test_a_skim_has_i_frames_that_are_some_time_apart(tmp_path, name, codec, options):
    prepare = with_options(options | {"g": "9"})
    path = write(tmp_path / name, scene(1, 3.9), codec=codec, prepare=prepare)
    (frames, end), whole = decoded(path, SkimmedTrack, 1.5), in_full(path)
    assert list(frames) == [0, 1.8, 3.6]
    assert all(np.array_equal(frame, whole[seconds]) for seconds, frame in frames.items())
    assert end == pytest.approx(3.9, abs=0.11)
