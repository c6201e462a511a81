"""Files, pictures and conversion."""

import io

import av
import numpy as np
import pytest

from tests.support.explorer import serving
from tests.support.footage import scene, tune, write
from vidmine_db.errors import UnreadableError
from vidmine_db.web import media
from vidmine_db.web.converter import SAMPLE_RATE, convert


def decoded(piece):
    with av.open(io.BytesIO(piece)) as container:
        frames = list(container.decode(video=0, audio=0))
    pictures = [it.to_ndarray(format="gray") for it in frames if isinstance(it, av.VideoFrame)]
    sound = [it.to_ndarray()[0] for it in frames if isinstance(it, av.AudioFrame)]
    return pictures, np.concatenate(sound)


def likeness(a, b):
    return np.corrcoef(a.ravel(), b.ravel())[0, 1]


def test_a_file_is_served_in_ranges(client, mined):
    whole = (mined.folder / "launch.mp4").read_bytes()
    part = client.get(f"/media/{mined.launch}", headers={"Range": "bytes=100-199"})
    assert (part.status_code, part.content) == (206, whole[100:200])
    assert part.headers["content-range"] == f"bytes 100-199/{len(whole)}"
    assert client.get(f"/media/{mined.launch}").content == whole


def test_a_name_that_is_not_utf8_is_served(client, mined):
    assert client.get(f"/media/{mined.other}").headers["content-type"] == "video/mp4"


def test_nothing_is_served_by_path_or_without_having_decoded_as_a_video(client, mined):
    for address in [
        f"/media/{mined.broken}",
        f"/media/{mined.broken}/pieces/0",
        f"/media/{mined.broken}/picture",
        f"/media/{mined.folder}/launch.mp4",
        "/media/launch.mp4",
        "/static/%2e%2e/app.py",
    ]:
        assert client.get(address).status_code == 404, address


def test_a_file_that_was_replaced_is_not_served(mined, tmp_path):
    (tmp_path / "launch.mp4").symlink_to(mined.folder / "faster.mp4")
    (tmp_path / "faster.mp4").write_bytes(b"x" * (mined.folder / "faster.mp4").stat().st_size)
    with serving(mined.url, mounts={str(mined.folder): str(tmp_path)}) as client:
        assert client.get(f"/media/{mined.launch}").status_code == 404
        assert client.get(f"/media/{mined.faster}").status_code == 415
        assert client.get(f"/media/{mined.faster}/pieces/0").status_code == 422


def test_pictures_outlast_the_file_and_a_mount_finds_it(client, mined, unplugged):
    assert client.get(f"/media/{mined.launch}").status_code == 404
    early, late = (client.get(f"/media/{mined.launch}/picture?at={at}").content for at in (0, 99))
    assert early != late
    assert early[:2] == late[:2] == b"\xff\xd8"
    with serving(mined.url, mounts={str(mined.folder): str(unplugged)}) as mounted:
        assert mounted.get(f"/media/{mined.launch}").status_code == 200


def test_a_conversion_has_a_deadline(client, mined, monkeypatch):
    monkeypatch.setattr(media, "DEADLINE_S", 0.01)
    assert client.get(f"/media/{mined.old}/pieces/0").status_code == 504


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("old.avi", {"codec": "mpeg4"}),
        ("late_start.ts", {"first_stamp": 7.0}),
        ("slides.mkv", {"times": [0, 4.4, 9]}),
    ],
)
def test_a_piece_shows_its_own_seconds_without_gaps(tmp_path, name, options):
    clip, output = scene(3, 10), io.BytesIO()
    convert(str(write(tmp_path / name, clip, **options)), 4, 2, output)
    pictures, sound = decoded(output.getvalue())
    shown = pictures[len(pictures) // 5]
    assert max([0, 4, 4.2, 4.4, 4.6, 9], key=lambda at: likeness(shown, clip.draw(at))) == 4.4
    assert len(pictures) >= 20
    assert len(sound) >= 2 * SAMPLE_RATE
    assert not sound.any()


def test_a_piece_has_its_own_sound(tmp_path):
    output = io.BytesIO()
    convert(str(write(tmp_path / "a.mp4", scene(3, 7), sound=tune(3))), 4, 2, output)
    heard = decoded(output.getvalue())[1][: 2 * SAMPLE_RATE]
    assert likeness(heard, tune(3)(4 + np.arange(len(heard)) / SAMPLE_RATE)) > 0.8


def test_a_playlist_is_not_followed(tmp_path):
    write(tmp_path / "private.mp4", scene(3, 1))
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile private.mp4\n")
    with pytest.raises(UnreadableError):
        convert(str(tmp_path / "list.mp4"), 0, 1, io.BytesIO())
