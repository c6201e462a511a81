"""`match` with images, folders and `--against`."""

import json

import cv2
import numpy as np
import pytest

from tests.support.footage import creeping, scene, studio, texture, write
from tests.support.settling import settle
from vidmine_db.errors import UnreadableError, UsageError

FILM, CAMERA, PAN = scene(1, 12), studio(2, 40), creeping(3, 12)


def encoded(picture, suffix=".png"):
    return cv2.imencode(suffix, np.ascontiguousarray(picture))[1].tobytes()


def on_a_phone(picture):
    screen = cv2.resize(texture(9), (540, 1170))
    screen[300:604] = cv2.resize(picture, (540, 304))
    return screen


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("matching").resolve()
    for folder in ("videos", "videos/old", "asked"):
        (root / folder).mkdir()
    write(root / "videos" / "film.mp4", FILM)
    write(root / "videos" / "camera.mp4", CAMERA)
    write(root / "videos" / "pan.mp4", PAN)
    write(root / "videos" / "old" / "opening.mp4", FILM.cut(0, 3))
    (root / "videos" / "videos.csv").write_text("path,title,channel\nfilm.mp4,A film,Studio 9\n")
    write(root / "asked" / "clip.mp4", FILM.cut(6, 11))
    (root / "asked" / "shot.jpg").write_bytes(encoded(FILM.draw(5), ".jpg"))
    (root / "asked" / "broken.png").write_text("no image")
    return root


@pytest.fixture(scope="module")
def mined(new_collection, root):
    with new_collection() as collection:
        settle(collection, root / "videos")
        yield collection


def names(matches):
    return sorted(row.other_path.rpartition("/")[2] for row in matches)


@pytest.mark.parametrize(
    "alter",
    [
        lambda picture: cv2.resize(picture, (160, 90), interpolation=cv2.INTER_AREA),
        lambda picture: picture[20:135, 10:215],
        lambda picture: picture[:, ::-1],
        on_a_phone,
    ],
    ids=["scaled", "cropped", "mirrored", "on a phone"],
)
@pytest.mark.parametrize(("clip", "name", "at"), [(FILM, "film", 6.4), (CAMERA, "camera", 27.3)])
def test_a_frame_gives_its_video_and_its_time(mined, alter, clip, name, at):
    [found] = mined.match(encoded(alter(clip.draw(at))))
    assert found.other_id == mined.video_id(f"{name}.mp4")
    assert found.other_start == pytest.approx(at, abs=1)


def test_the_file_settles_the_time_and_is_not_needed(mined, root):
    images = {at: encoded(PAN.draw(at)[14:129, 20:225]) for at in (3.0, 6.5, 9.0)}
    for at, image in images.items():
        [found] = mined.match(image)
        assert found.other_start == pytest.approx(at, abs=0.01)
    path = root / "videos" / "pan.mp4"
    away = path.rename(root / "away.mp4")
    try:
        assert names(mined.match(images[6.5])) == ["pan.mp4"]
    finally:
        away.rename(path)


def test_other_footage_and_a_blank_image_match_nothing(mined):
    for picture in (scene(5).draw(1), on_a_phone(scene(6).draw(1)), np.zeros((16, 900), np.uint8)):
        assert mined.match(encoded(picture)) == []


@pytest.mark.parametrize("suffix", [".jpg", ".webp", ".bmp", ".tiff"])
def test_an_image_is_known_by_its_bytes(mined, tmp_path, suffix):
    (tmp_path / "shot.PNG").write_bytes(encoded(FILM.draw(5), suffix))
    assert names(mined.match(tmp_path / "shot.PNG")) == ["film.mp4"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a JPEG"),
        (b"\0\0\0\x18ftypheic", "HEIC"),
        (encoded(np.ones((2, 90), "u1")), "under 16"),
    ],
    ids=["empty", "HEIC", "a sliver"],
)
def test_a_bad_image_says_why(mined, data, cause):
    with pytest.raises(UnreadableError, match=cause):
        mined.match(data)


def test_against_a_folder_or_a_channel(mined, root):
    image = encoded(FILM.draw(1))
    assert names(mined.match(image)) == ["film.mp4", "opening.mp4"]
    assert names(mined.match(image, against=root / "videos" / "old")) == ["opening.mp4"]
    assert names(mined.match(image, against="studio 9")) == ["film.mp4"]
    with pytest.raises(UsageError, match="no folder or channel"):
        mined.match(image, against=root / "videos" / "ol")


def test_the_command_takes_a_folder_and_goes_on_past_a_bad_file(mined, root, vidmine):
    done = vidmine("--database", mined.url, "match", root / "asked", "--format=json", status=1)
    rows = {row["file"].rpartition("/")[2]: row["other_start"] for row in json.loads(done.stdout)}
    assert rows == pytest.approx({"clip.mp4": 6, "shot.jpg": 5}, abs=0.5)
    assert "broken.png: not a JPEG" in done.stderr
