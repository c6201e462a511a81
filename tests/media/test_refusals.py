"""What is no video, or is past a limit, is refused with the reason."""

import os

import av
import cv2
import numpy as np
import pytest

from tests.support.footage import scene, still, write
from vidmine_db.errors import UnreadableError

CLIP = scene(1, 1)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "empty"),
        (b"Dear diary,\n" * 500, "not a video"),
        (cv2.imencode(".png", CLIP.draw(0))[1].tobytes(), "not a video"),
        (b"ffconcat version 1.0\nfile real.ts\n", "not a video"),
        (b"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nreal.ts\n#EXT-X-ENDLIST\n", "not a video"),
    ],
    ids=["empty", "text", "photograph", "concat script", "playlist"],
)
def test_other_things_named_mp4(tmp_path, monkeypatch, read, content, reason):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "real.ts", CLIP)
    (tmp_path / "a.mp4").write_bytes(content)
    with pytest.raises(UnreadableError, match=reason):
        read("a.mp4")


def test_sound_with_cover_art(tmp_path, read):
    with av.open(str(tmp_path / "a.mp4"), "w") as output:
        sound = output.add_stream("aac", rate=16000, layout="mono")
        cover = output.add_stream("mjpeg", width=64, height=64, pix_fmt="yuvj420p")
        cover.disposition = av.stream.Disposition.attached_pic.value
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 16000), np.float32), "fltp", "mono")
        frame.sample_rate = 16000
        output.mux(cover.encode(av.VideoFrame(64, 64, "yuvj420p")) + cover.encode())
        output.mux(sound.encode(frame) + sound.encode())
    with pytest.raises(UnreadableError, match="holds sound and cover art"):
        read(tmp_path / "a.mp4")


def test_download_that_lacks_its_index(tmp_path, read):
    path = write(tmp_path / "a.mp4", CLIP)
    os.truncate(path, path.stat().st_size // 2)
    with pytest.raises(UnreadableError, match="cut short"):
        read(path)


def test_pipe_and_absent_file(tmp_path, read):
    os.mkfifo(tmp_path / "pipe.mp4")
    with pytest.raises(UnreadableError, match="not a regular file"):
        read(tmp_path / "pipe.mp4")
    with pytest.raises(UnreadableError, match="No such file"):
        read(tmp_path / "absent.mp4")


def test_frames_past_the_limit(tmp_path, read):
    path = tmp_path / "a.y4m"
    path.write_bytes(b"YUV4MPEG2 W16000 H9000 F25:1 Ip A1:1 C420\nFRAME\n" + bytes(4096))
    with pytest.raises(UnreadableError, match="16000x9000 are past the limit"):
        read(path)


@pytest.mark.parametrize("options", [{}, {"live": "1"}], ids=["declared", "undeclared"])
def test_length_past_the_limit(tmp_path, read, options):
    clip = still(CLIP.draw(0), 25 * 3600)
    path = write(tmp_path / "a.mkv", clip, times=[0, 1, 25 * 3600], options=options)
    with pytest.raises(UnreadableError, match="limit of 24 hours"):
        read(path)
