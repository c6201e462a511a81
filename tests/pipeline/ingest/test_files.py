"""Files are found, followed when they move, and joined to their rows."""

import json
import os
import shutil
from itertools import permutations

import pytest

from tests.formats.metadata.samples import row_versions, save, stored
from tests.support.databases import open_folder
from tests.support.footage import scene, write
from tests.support.settling import STAGES
from vidmine_db.pipeline.ingest.catalog import add

ID = "a6EWIh2D1Nx"
NOBODY = 65534


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clips")
    for seed in (1, 2):
        write(folder / f"{seed}.mp4", scene(seed, 2))
    return [(folder / f"{seed}.mp4").read_bytes() for seed in (1, 2)]


def read_pending(conn):
    reading = STAGES[0]
    for part in reading.pending(conn):
        reading.run(conn, part)


def contents(conn):
    return conn.execute("SELECT id, content_id FROM vidmine_data.videos ORDER BY id").fetchall()


def file_names(conn):
    return [path and os.path.basename(path) for path in stored(conn, "path")]


@pytest.fixture
def drive(conn, tmp_path, clips):
    """A folder with two videos that have been read."""
    for name, clip in zip(("a.mp4", "b.mp4"), clips, strict=True):
        save(tmp_path / "drive" / name, clip)
    add(conn, [tmp_path / "drive"])
    read_pending(conn)
    assert stored(conn, "status") == ["ready", "ready"]
    return tmp_path / "drive"


@pytest.mark.parametrize(
    ("renames", "names"),
    [
        pytest.param(["b c", "a b"], ["b.mp4", "c.mp4"], id="renumbered"),
        pytest.param(["a c", "b a", "c b"], ["b.mp4", "a.mp4"], id="swapped"),
    ],
)
def test_a_file_that_takes_another_videos_name_is_still_itself(conn, drive, renames, names):
    before = contents(conn)
    for old, new in map(str.split, renames):
        (drive / f"{old}.mp4").rename(drive / f"{new}.mp4")
    added = add(conn, [drive])
    assert (added.new, added.moved, added.updated) == (0, 2, 0)
    assert (file_names(conn), contents(conn)) == (names, before)
    assert stored(conn, "status") == ["ready", "ready"]


def test_no_two_videos_share_a_path_when_one_file_overwrites_another(conn, drive):
    (drive / "b.mp4").replace(drive / "a.mp4")
    add(conn, [drive])
    assert file_names(conn) == ["a.mp4", "b.mp4"]
    assert stored(conn, "status") == ["pending", "missing"]


def test_a_mistyped_path_is_listed_only_until_the_next_look(collection, drive):
    collection.add(drive / "nope")
    assert len(collection.failures()) == 1
    collection.add()
    assert collection.failures() == []


def test_a_folder_gives_its_videos_in_order_and_nothing_else(conn, tmp_path):
    for name in ("b.mkv", "sub/c.webm", f"Cats at home [{ID}].mp4"):
        save(tmp_path / name, name)
    save(tmp_path / "d.ts", b"G\x40\x00\x10")
    for name in ("z.srt", "b.jpg", "._b.mkv", "code.ts", ".Trash/e.mp4", "f.mp4.part", "app.json"):
        save(tmp_path / name, '{"title": "Settings"}')
    os.mkfifo(tmp_path / "pipe.mp4")
    added = add(conn, [tmp_path])
    assert stored(conn, "title, status") == [(t, "pending") for t in ("Cats at home", *"bdc")]
    assert (added.passed_over, added.problems) == ((f"{tmp_path}/app.json",), ())


def test_odd_names(conn, tmp_path, clips, monkeypatch):
    odd = ["-dash.mp4", "UPPER.MP4", "caf\udce9.mp4", "http:colon.mp4", "new\nline.mp4"]
    for name in odd:
        save(tmp_path / name, clips[0])
    monkeypatch.chdir(tmp_path)
    add(conn, [odd[0], "."])
    read_pending(conn)
    assert stored(conn, "status") == ["ready"] * 5
    assert stored(conn, "title") == ["-dash", "UPPER", "caf\ufffd", "http:colon", "new line"]
    before = row_versions(conn)
    add(conn, [tmp_path])
    assert row_versions(conn) == before


def test_links_are_one_file_and_loops_end(conn, tmp_path):
    real = save(tmp_path / "m.mp4", "m")
    (tmp_path / "a.mp4").symlink_to(real)
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "self.mp4").symlink_to(tmp_path / "self.mp4")
    add(conn, [tmp_path])
    (tmp_path / "b.mp4").hardlink_to(real)
    add(conn, [tmp_path / "b.mp4", tmp_path / "loop"])
    assert stored(conn, "path, title") == [(str(real), "m")]


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_file_that_is_replaced_by_a_link_is_no_second_copy(conn, drive, link):
    (drive / "b.mp4").unlink()
    link(drive / "a.mp4", drive / "b.mp4")
    add(conn, [drive])
    assert stored(conn, "status, problem") == [
        ("ready", None),
        ("missing", f"it is now a link to {drive}/a.mp4"),
    ]


def test_a_moved_file_stays_the_same_video(conn, drive, tmp_path):
    before = contents(conn)
    save(tmp_path / "other" / "renamed.mp4", (drive / "a.mp4").read_bytes())
    (drive / "a.mp4").unlink()
    added = add(conn, [tmp_path / "other"])
    assert (added.new, added.moved, added.missing, contents(conn)) == (0, 1, 0, before)
    assert stored(conn, "title, status") == [("renamed", "ready"), ("b", "ready")]


def test_equal_files_that_move_together_keep_their_own_videos(conn, drive, tmp_path):
    shutil.copy2(drive / "a.mp4", drive / "0.mp4")
    add(conn, [drive])
    read_pending(conn)
    assert add(conn, [drive.rename(tmp_path / "moved")]).moved == 3
    assert file_names(conn) == ["a.mp4", "b.mp4", "0.mp4"]


def test_a_folder_that_moved_and_left_a_link(conn, drive, tmp_path):
    drive.symlink_to(drive.rename(tmp_path / "moved"))
    assert add(conn, [drive]).moved == 2
    assert stored(conn, "path, status")[0] == (f"{tmp_path}/moved/a.mp4", "ready")


def test_other_content_at_an_old_path(conn, drive, clips):
    (_, first), (_, second) = contents(conn)
    save(drive / "a.mp4", clips[1])
    assert add(conn, [drive]).updated == 1
    read_pending(conn)
    assert contents(conn) == [(1, second), (2, second)] != [(1, first), (2, second)]


def test_a_touched_file_has_not_moved_to_its_copy(conn, drive):
    shutil.copy(drive / "a.mp4", drive / "c.mp4")
    os.utime(drive / "a.mp4", (1, 1))
    add(conn, [drive])
    assert file_names(conn) == ["a.mp4", "b.mp4", "c.mp4"]


@pytest.mark.parametrize("named", [True, False])
def test_an_unplugged_drive(conn, drive, tmp_path, named):
    before, paths = contents(conn), [drive] * named
    away = drive.rename(tmp_path / "away")
    added = add(conn, paths)
    assert (added.missing, added.problems, stored(conn, "status")) == (2, (), ["missing"] * 2)
    away.rename(drive)
    add(conn, paths)
    assert (contents(conn), stored(conn, "status")) == (before, ["ready"] * 2)


def test_a_file_that_changed_and_went_is_read_when_it_returns(conn, drive, tmp_path, clips):
    save(drive / "a.mp4", clips[0][::-1])
    add(conn, [])
    away = drive.rename(tmp_path / "away")
    add(conn, [])
    add(conn, [away.rename(drive)])
    assert stored(conn, "status") == ["pending", "ready"]


def test_what_cannot_be_read_is_reported_and_the_rest_is_scanned(conn):
    add(conn, [])
    with open_folder() as folder:
        for name in ("locked/a.mp4", "open/b.mp4", "b.srt"):
            save(folder / name, name)
        (folder / "locked").chmod(0)
        user = os.geteuid()
        os.seteuid(user or NOBODY)
        try:
            added = add(conn, [folder, folder / "typo", folder / "b.srt"])
        finally:
            os.seteuid(user)
            (folder / "locked").chmod(0o755)
    causes = {os.path.basename(problem.file): problem.cause for problem in added.refused}
    assert causes.keys() == {"locked", "typo", "b.srt"}
    assert "Permission denied" in causes["locked"]
    assert file_names(conn) == ["b.mp4"]


@pytest.mark.parametrize("order", [*permutations(range(3))])
def test_rows_meet_files_in_any_order(conn, tmp_path, order):
    for name in ("by path.mp4", "by sidecar.mp4", f"by name-{ID}.mp4", "v001.mp4", "James 007.mp4"):
        save(tmp_path / "videos" / name, name)
    rows = (
        "id,title,path\np,Path,..\\videos\\by path.mp4\n"
        f"{ID},Name,\nv001,Stem,\ns,Sidecar,\n007,No file,\n"
    )
    sidecar = json.dumps({"id": "s", "title": "Sidecar", "tags": ["x"]})
    inputs = [
        tmp_path / "videos",
        save(tmp_path / "lists" / "a.csv", rows),
        tmp_path / "videos" / "by sidecar.info.json",
    ]
    for index in order:
        if index == 2:
            save(inputs[2], sidecar)
        add(conn, [inputs[index]])
    assert dict(zip(stored(conn, "title"), file_names(conn), strict=True)) == {
        "Path": "by path.mp4",
        "Sidecar": "by sidecar.mp4",
        "Name": f"by name-{ID}.mp4",
        "Stem": "v001.mp4",
        "No file": None,
        "James 007": "James 007.mp4",
    }
    assert len(stored(conn, "id")) == 6
    before = row_versions(conn)
    add(conn, inputs)
    assert row_versions(conn) == before


def test_a_named_video_brings_its_sidecar(conn, tmp_path):
    save(tmp_path / "a.json", '{"title": "From beside it"}')
    added = add(conn, [save(tmp_path / "a.mp4", "a")])
    assert (stored(conn, "title"), added.metadata[0].sidecar) == (["From beside it"], True)


def test_two_downloads_of_one_upload_share_its_metadata(conn, tmp_path):
    rows = save(tmp_path / "a.csv", f"id,title,tags\n{ID},Old,x\n")
    add(conn, [rows, save(tmp_path / f"a [{ID}].mp4", "a")])
    add(conn, [save(tmp_path / f"a [{ID}].webm", "bb")])
    add(conn, [save(rows, f"id,title\n{ID},New\n")])
    assert stored(conn, "external_id, title, tags") == [(ID, "New", ["x"])] * 2


def test_a_row_waits_for_its_file(conn, tmp_path):
    assert add(conn, [save(tmp_path / "a.csv", "id,title,path\nv,One,typo.mp4\n")]).missing == 1
    add(conn, [save(tmp_path / "a.csv", "id,title,path\nv,One,a.mp4\n")])
    assert (file_names(conn), stored(conn, "status")) == (["a.mp4"], ["missing"])
    add(conn, [save(tmp_path / "a.mp4", "a")])
    assert stored(conn, "id, title, status") == [(1, "One", "pending")]


@pytest.mark.parametrize("together", [True, False])
def test_a_wrong_path_gives_way_to_the_id_in_a_name(conn, tmp_path, together):
    inputs = [
        save(tmp_path / "a.csv", "id,title,path\nv001,One,v001.mp4\n"),
        save(tmp_path / "videos" / "v001.mkv", "a"),
    ]
    for paths in [inputs] if together else [inputs[:1], inputs[1:], inputs]:
        add(conn, paths)
    assert (stored(conn, "title"), file_names(conn)) == (["One"], ["v001.mkv"])


def test_a_row_that_names_the_old_path_follows_the_file(conn, drive):
    rows = save(drive / "list.csv", "title,path\nOld,a.mp4\n")
    add(conn, [drive])
    (drive / "a.mp4").rename(drive / "c.mp4")
    add(conn, [drive])
    add(conn, [save(rows, "title,path\nNew,a.mp4\n")])
    assert (stored(conn, "title"), file_names(conn)) == (["New", "b"], ["c.mp4", "b.mp4"])


def test_two_ids_cannot_have_one_file(conn, tmp_path):
    save(tmp_path / "a.mp4", "a")
    added = add(conn, [save(tmp_path / "a.csv", "id,title,path\nv,One,a.mp4\nw,Two,a.mp4\n")])
    assert (stored(conn, "title"), file_names(conn)) == (["One", "Two"], ["a.mp4", None])
    assert [problem.line for problem in added.problems] == [3]
