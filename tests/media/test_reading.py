"""Awkward files decode as a player shows them."""

import os
import shutil
import struct
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from tests.support.footage import resize, scene, tune, write
from vidmine_db.algorithms.signatures.default.scheme import DefaultScheme
from vidmine_db.media.reader import read_video

CLIP = scene(1, 3)


def likeness(a, b):
    return np.corrcoef(a.ravel(), resize(b, a.shape[::-1]).ravel())[0, 1]


def assert_shows(recorder, clip):
    for seconds, sample in zip(recorder.times, recorder.samples, strict=True):
        assert likeness(sample, clip.draw(seconds)) > 0.9, seconds


def patch(path, box, offset, data):
    """Overwrite bytes that lie `offset` past the name of an MP4 box."""
    content = bytearray(path.read_bytes())
    at = content.rindex(box) + 4 + offset
    content[at : at + len(data)] = data
    path.write_bytes(content)


@pytest.mark.parametrize(
    ("name", "codec", "stored_as"),
    [
        ("a.mp4", "libx264", "h264"),
        ("a.mkv", "libx264", "h264"),
        ("a.ts", "libx264", "h264"),
        ("a.flv", "flv", "flv1"),
        ("a.avi", "mpeg4", "mpeg4"),
        ("a.wmv", "wmv2", "wmv2"),
        ("a.mpg", "mpeg2video", "mpeg2video"),
        ("a.gif", "gif", "gif"),
    ],
)
def test_containers_and_codecs(tmp_path, read, name, codec, stored_as):
    recorder, facts = read(write(tmp_path / name, CLIP, codec=codec))
    assert (facts.width, facts.height, facts.codec, facts.problem) == (256, 144, stored_as, None)
    assert facts.seconds == pytest.approx(3, abs=0.11)
    assert len(recorder.times) == 30
    assert_shows(recorder, CLIP)


def test_ten_bit_video(tmp_path, read):
    def deepen(stream):
        stream.codec_context.pix_fmt = "yuv420p10le"

    deep, _ = read(write(tmp_path / "a.mkv", CLIP, codec="ffv1", prepare=deepen))
    plain, _ = read(write(tmp_path / "b.mkv", CLIP, codec="ffv1"))
    assert np.abs(np.array(deep.samples, int) - plain.samples).max() <= 1


def test_skipped_frames_do_not_shorten_the_video(tmp_path, read):
    path = write(tmp_path / "a.mp4", CLIP, rate=30)
    sparse, facts = read(path)
    dense, _ = read(path, interval=0)
    assert facts.seconds == pytest.approx(3, abs=0.01)
    assert len(dense.times) == 90
    assert 20 <= len(sparse.times) <= 31


def test_large_frames_are_halved_down_to_the_width_asked_for(tmp_path, read):
    clip = CLIP.cut(0, 0.3)
    recorder, facts = read(write(tmp_path / "a.mp4", clip, size=(1280, 720)))
    assert (facts.width, recorder.samples[0].shape) == (1280, (180, 320))
    assert_shows(recorder, clip)


@pytest.mark.parametrize(
    ("matrix", "shown"),
    [
        ((0, 1, -1, 0), CLIP.turned(1)),
        ((-1, 0, 0, -1), CLIP.turned(2)),
        ((0, -1, 1, 0), CLIP.turned(3)),
        ((-1, 0, 0, 1), CLIP.mirrored()),
        ((0, 1, 1, 0), CLIP.turned(1).mirrored()),
    ],
)
def test_display_matrix(tmp_path, read, matrix, shown):
    path = write(tmp_path / "a.mp4", CLIP.cut(0, 1))
    a, b, c, d = (value << 16 for value in matrix)
    patch(path, b"tkhd", 40, struct.pack(">5i", a, b, 0, c, d))
    recorder, facts = read(path)
    assert (facts.height, facts.width) == shown.draw(0).shape
    assert_shows(recorder, shown)
    seconds, jpeg = facts.pictures[0]
    picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE)
    assert likeness(picture, shown.draw(seconds)) > 0.9


def test_pixels_that_are_not_square(tmp_path, read):
    def widen(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(16, 9)

    recorder, facts = read(write(tmp_path / "a.mp4", CLIP, size=(144, 144), prepare=widen))
    assert (facts.width, facts.height, recorder.samples[0].shape) == (256, 144, (144, 256))


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts"])
def test_late_first_stamp(tmp_path, read, name):
    recorder, facts = read(write(tmp_path / name, CLIP, first_stamp=10))
    assert (recorder.times[0], facts.problem) == (pytest.approx(0, abs=1e-3), None)
    assert facts.seconds == pytest.approx(3, abs=0.11)


def test_variable_rate(tmp_path, read):
    times = [0, 0.1, 0.2, 1.5, 1.6, 2.0, 2.9]
    recorder, _ = read(write(tmp_path / "a.mkv", CLIP, times=times))
    assert recorder.times == pytest.approx(times)


def test_stamps_that_start_again_in_joined_broadcasts(tmp_path, read):
    parts = [write(tmp_path / f"{n}.ts", CLIP, first_stamp=n) for n in (20, 0, 500)]
    (tmp_path / "joined.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    recorder, facts = read(tmp_path / "joined.ts")
    assert recorder.times == pytest.approx(np.arange(90) / 10, abs=0.01)
    assert facts.seconds == pytest.approx(9, abs=0.11)


@pytest.mark.parametrize("declared", [0.5, 3600, 1e6])
def test_false_duration(tmp_path, read, declared):
    path = write(tmp_path / "a.mkv", CLIP)
    content = path.read_bytes()
    at = content.index(b"\x44\x89\x88") + 3
    path.write_bytes(content[:at] + struct.pack(">d", declared * 1000) + content[at + 8 :])
    recorder, facts = read(path)
    assert (len(recorder.times), facts.seconds) == (30, pytest.approx(3, abs=0.11))
    assert facts.pictures


@pytest.mark.parametrize(("name", "options"), [("a.mkv", {"live": "1"}), ("a.h264", {})])
def test_no_duration(tmp_path, read, name, options):
    _, facts = read(write(tmp_path / name, CLIP, rate=25, options=options))
    assert (facts.seconds, facts.problem) == (pytest.approx(3, abs=0.11), None)


@pytest.mark.parametrize(("name", "options"), [("a.mp4", {"movflags": "faststart"}), ("a.mkv", {})])
def test_download_cut_short(tmp_path, read, name, options):
    path = write(tmp_path / name, scene(1, 8), options=options)
    os.truncate(path, path.stat().st_size // 2)
    recorder, facts = read(path)
    assert 2 < facts.seconds < 6
    assert "cut short" in facts.problem
    assert likeness(recorder.samples[15], CLIP.draw(recorder.times[15])) > 0.9


@pytest.mark.parametrize(
    ("name", "codec", "frames", "size"),
    [("a.mp4", "libx264", 1, None), ("a.gif", "gif", 2, None), ("b.mp4", "libx264", 9, (2, 2))],
)
def test_hardly_a_video(tmp_path, name, codec, frames, size):
    path = write(tmp_path / name, CLIP.cut(0, frames / 10), codec=codec, size=size)
    signature, facts = read_video(path, DefaultScheme().extractor())
    assert facts.seconds == pytest.approx(frames / 10, abs=0.01)
    assert len(facts.pictures) == 1
    assert set(signature.seconds) == (set() if size else {0})


@pytest.mark.parametrize(
    "name", [b"a\nb.mp4", b"concat:a.mp4", b"-a.mp4", b"A.MP4", b"\xff.mp4", b"%d.png", b"a"]
)
def test_odd_names(tmp_path, monkeypatch, read, name):
    monkeypatch.chdir(tmp_path)
    shutil.move(write(tmp_path / "written.mp4", CLIP.cut(0, 0.5)), os.fsdecode(name))
    assert len(read(name)[0].times) == 5


def test_cover_art_is_not_the_video(tmp_path, read):
    with (
        av.open(str(write(tmp_path / "a.mp4", CLIP))) as source,
        av.open(str(tmp_path / "b.mp4"), "w") as output,
    ):
        cover = output.add_stream("mjpeg", width=640, height=640, pix_fmt="yuvj420p")
        cover.disposition = av.stream.Disposition.attached_pic.value
        video = output.add_stream_from_template(source.streams.video[0])
        output.mux(cover.encode(av.VideoFrame(640, 640, "yuvj420p")) + cover.encode())
        for packet in source.demux():
            if packet.size:
                packet.stream = video
                output.mux(packet)
    assert read(tmp_path / "b.mp4")[1].width == 256


def test_pictures_are_few_and_spread_out_when_no_length_is_declared(tmp_path, read):
    path = write(tmp_path / "a.mkv", scene(1, 60), rate=1, options={"live": "1"})
    times = [picture.seconds for picture in read(path)[1].pictures]
    assert 4 <= len(times) <= 8
    assert np.diff([0, *times, 60]).max() <= 20


def test_progress_and_sound(tmp_path):
    reported = []
    path = write(tmp_path / "a.mp4", CLIP, sound=tune(1))
    _, facts = read_video(path, DefaultScheme().extractor(), reported.append)
    assert reported == pytest.approx([0, 1, 2])
    assert facts.has_sound


def test_a_tag_that_is_not_utf8_does_no_harm(tmp_path):
    path = write(
        tmp_path / "a.mkv", CLIP, prepare=lambda video: video.metadata.update(title="Cafe")
    )
    path.write_bytes(path.read_bytes().replace(b"Cafe", b"Caf\xe9"))
    assert read_video(path, DefaultScheme().extractor())[1].seconds == pytest.approx(3, abs=0.1)
