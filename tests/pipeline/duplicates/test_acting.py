"""Setting files aside, putting them back, and listing them for deletion."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.footage import scene, write
from tests.support.settling import settle
from vidmine_db.errors import UsageError
from vidmine_db.formats.names import MANIFEST
from vidmine_db.pipeline.duplicates import moving

ODD_NAME = os.fsdecode(b"-caf\xe9\n.mp4")


@pytest.fixture
def videos(collection, tmp_path):
    """A filed clip, and two identical copies in a folder of downloads."""
    root = tmp_path / "videos"
    (root / "Downloads").mkdir(parents=True)
    clip = write(root / "clip.mp4", scene(1, 1))
    for name in ("a.mp4", ODD_NAME):
        shutil.copy(clip, root / "Downloads" / name).chmod(0o640)
        os.utime(root / "Downloads" / name, ns=(10**18, 10**18 + 7))
    settle(collection, root)
    return root


@pytest.fixture
def other_disk(tmp_path):
    if not os.path.isdir("/dev/shm") or os.stat("/dev/shm").st_dev == tmp_path.stat().st_dev:
        pytest.skip("there is no second file system")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        yield Path(folder)


def state(root):
    files = (it for it in root.rglob("*") if it.is_file())
    return {it: (it.read_bytes(), it.stat().st_mode, it.stat().st_mtime_ns) for it in files}


def dropped(collection):
    return collection.sql("SELECT count(*) FROM vidmine.duplicates WHERE NOT keep").rows[0][0]


def test_files_are_set_aside_not_scanned_back_and_put_back_as_they_were(collection, videos):
    before, aside = state(videos), videos / "aside"
    assert len(collection.set_aside(aside).paths) == 2
    assert {it.name for it in (aside / "Downloads").iterdir()} == {"a.mp4", ODD_NAME}
    assert dropped(collection) == 0
    settle(collection, videos, aside)
    assert collection.sql("SELECT FROM vidmine.videos WHERE path LIKE '%/aside/%'").rows == []
    assert len(collection.bring_back(aside).paths) == 2
    assert (state(videos), list(aside.iterdir()), dropped(collection)) == (before, [], 2)


def test_a_keeper_that_has_rotted_unseen_costs_no_copy(collection, videos, tmp_path):
    keeper = videos / "clip.mp4"
    was = keeper.stat()
    keeper.write_bytes(keeper.read_bytes()[:-64] + bytes(64))
    os.utime(keeper, ns=(was.st_atime_ns, was.st_mtime_ns))
    moved = collection.set_aside(tmp_path / "aside")
    assert (moved.paths, dropped(collection)) == ([], 0)
    assert set(moved.left.values()) == {"the kept file has changed since it was read"}


def test_nothing_is_overwritten(collection, videos, tmp_path):
    with pytest.raises(UsageError, match="other files"):
        collection.set_aside(videos)
    collection.set_aside(aside := tmp_path / "aside")
    (newcomer := videos / "Downloads" / "a.mp4").write_text("new")
    assert collection.bring_back(aside).left == {newcomer: "another file is in its place"}
    assert newcomer.read_text() == "new"
    newcomer.unlink()
    assert collection.bring_back(aside).paths == [newcomer]


def test_a_target_without_the_space_is_refused(collection, videos, other_disk, monkeypatch):
    full = shutil.disk_usage(other_disk)._replace(free=100)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: full)
    with pytest.raises(UsageError, match="100 bytes free"):
        collection.set_aside(other_disk)
    assert list(other_disk.iterdir()) == []


def test_a_move_between_disks_that_is_killed_at_any_step_can_be_ended_or_undone(
    collection, videos, other_disk
):
    before, source = state(videos), videos / "Downloads" / "a.mp4"
    digest = moving.file_digest(bytes(source))

    def move_and_die(calls_left):
        def count(frame, event, function):
            nonlocal calls_left
            if event == "c_call" and function.__name__ in ("fsync", "rename", "unlink", "utime"):
                calls_left -= 1
                if calls_left < 0:
                    os._exit(9)

        if not (child := os.fork()):
            with suppress(BaseException), moving.aside_folder(other_disk, create=True) as aside:
                sys.setprofile(count)
                aside.take(source, "Downloads/a.mp4", digest)
            os._exit(0)
        return os.waitpid(child, 0)[1]

    step = 0
    while move_and_die(step):
        whole = [it for it in (source, other_disk / "Downloads" / "a.mp4") if it.exists()]
        assert {moving.file_digest(bytes(it)) for it in whole} == {digest}
        if step % 2:
            assert not collection.set_aside(other_disk).left
            assert not source.exists()
        assert not collection.bring_back(other_disk).left
        assert (state(videos), list(other_disk.iterdir())) == (before, [])
        step += 1
    assert step > 6
    assert (other_disk / MANIFEST).exists()


def test_paths_are_printed_byte_for_byte_and_missing_files_are_forgotten(
    collection, videos, vidmine
):
    command = ["--database", collection.url, "duplicates"]
    rows = json.loads(vidmine(*command, "--format", "json").stdout)
    assert [os.path.exists(row["location"]) for row in rows] == [True] * 3
    listed = vidmine(*command, "--print0", errors="surrogateescape").stdout
    subprocess.run(["xargs", "-0", "rm"], input=os.fsencode(listed), check=True)
    assert list(state(videos)) == [videos / "clip.mp4"]
    said = vidmine("--database", collection.url, "remove", "--missing", input="").stderr
    assert said.index("2 files are gone") < said.index("Forgot 2 videos")


def test_the_file_with_its_subtitles_or_its_still_is_the_keeper(collection, videos):
    downloads = videos / "Downloads"
    (downloads / "a.en.srt").write_text("1\n00:00:00,000 --> 00:00:01,000\nHello\n")
    assert [it.advice for it in collection.duplicates(compare=False)] == ["keep", "keep", "drop"]
    settle(collection, videos)
    assert collection.duplicates(compare=False)[0].location == str(downloads / "a.mp4")
    assert dropped(collection) == 2
    (videos / "clip.JPG").write_bytes(b"a still")
    assert collection.droppable().paths == [downloads / ODD_NAME]


def test_match_says_when_the_only_copy_is_missing(collection, videos, tmp_path):
    shutil.rmtree(videos / "Downloads")
    outside = (videos / "clip.mp4").rename(tmp_path / "clip.mp4")
    settle(collection, videos)
    assert {row.kind for row in collection.match(outside)} == {"missing"}
