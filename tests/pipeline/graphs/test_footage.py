"""From files to advice, through real decoding and mining."""

import json
import os
import shutil
from pathlib import Path

import pytest

from tests.support.footage import scene, tune, write
from tests.support.settling import compared, settle


def dropped(collection, folder=""):
    rows = compared(collection)
    names = {row.video_id: Path(row.path).stem for row in rows}
    wanted = (row for row in rows if row.covered_by and f"/{folder}" in row.path)
    return {names[row.video_id]: names[row.covered_by] for row in wanted}


def titles(collection, view, *columns):
    named = ", ".join(f"(SELECT title FROM vidmine.videos WHERE id = {it})" for it in columns)
    return set(collection.sql(f"SELECT {named} FROM vidmine.{view}").rows)


@pytest.fixture(scope="module")
def mined(new_collection, tmp_path_factory):
    root = tmp_path_factory.mktemp("footage")

    def put(name, clip, **options):
        (root / name).parent.mkdir(exist_ok=True)
        return write(root / f"{name}.mp4", clip, **options)

    film = scene(1, 10)
    put("plain/original", film, sound=tune(1), crf=18)
    put("plain/smaller", film, sound=tune(1), size=(160, 90))
    put("plain/enlarged", film.resized(160, 90), sound=tune(1), size=(384, 216))
    put("plain/excerpt", film.cut(1.3, 6.8), sound=tune(1, start=1.3), crf=26)

    film = scene(2)
    put("altered/source", film, sound=tune(2), crf=30)
    put("altered/dubbed", film, sound=tune(3), crf=18)
    put("altered/silent", film, crf=18)
    put("altered/branded", film.branded(), sound=tune(2), crf=18)
    put("altered/cropped", film.cropped(0.94, 0.94), sound=tune(2), crf=18)
    put("altered/mirrored", film.mirrored(), sound=tune(2), crf=18)

    put("compiled/first", scene(3, 7), crf=28)
    put("compiled/second", scene(4, 7), crf=28)
    put("compiled/both", scene(3, 7).then(scene(4, 7)), crf=18)

    for number in (5, 6, 7):
        put(f"series/episode{number}", scene(8, 6).then(scene(number)))
    with new_collection() as collection:
        settle(collection, root)
        yield collection


def test_the_original_is_kept_and_its_plain_copies_may_go(mined):
    expected = dict.fromkeys(["smaller", "enlarged", "excerpt"], "original")
    assert dropped(mined, "plain/") == expected


def test_copies_with_other_sound_or_pictures_are_linked_and_all_kept(mined):
    linked = {other.title for other in mined.graph(videos=["source.mp4"], around=True).vertices}
    assert linked == {"source", "dubbed", "silent", "branded", "cropped", "mirrored"}
    assert dropped(mined, "altered/") == {}


def test_a_compilation_and_its_parts_are_all_kept(mined):
    parts = titles(mined, "compilation_parts", "compilation_id", "video_id")
    assert parts == {("both", "first"), ("both", "second")}
    assert dropped(mined, "compiled/") == {}
    assert titles(mined, "versions", "video_id").isdisjoint({("both",), ("first",), ("second",)})


def test_mining_in_memory_tells_a_compilation_from_its_parts_too(mined):
    ranked = mined.rerank(["both.mp4", "first.mp4", "second.mp4"], online=True)
    assert len(ranked.links) == 2
    assert [video.versions for video in ranked.order] == [1, 1, 1]


def test_the_opening_of_three_episodes_is_boilerplate(mined):
    (opening,) = mined.reused_sequences(boilerplate=True)
    assert (opening.uses, opening.seconds) == (3, pytest.approx(6, abs=1))
    episodes = {(f"episode{number}",) for number in (5, 6, 7)}
    assert titles(mined, "boilerplate", "video_id") == episodes
    assert titles(mined, "video_graph", "video_a").isdisjoint(episodes)
    assert dropped(mined, "series/") == {}


def test_the_commands_print_the_same(mined, vidmine):
    done = vidmine("--database", mined.url, "duplicates")
    assert "2 groups. Dropping 3 videos would free" in done.stderr
    advice = [line.split()[2] for line in done.stdout.splitlines()]
    assert advice[:5] == ["advice", "keep", *["drop"] * 3]
    assert set(advice[5:]) == {"review"}
    parts = vidmine("--database", mined.url, "compilations", "--format", "json").stdout
    assert [part["title"] for part in json.loads(parts)] == ["first", "second"]
    assert "episode" in vidmine("--database", mined.url, "reused", "--boilerplate").stdout


@pytest.fixture
def pair(collection, tmp_path):
    write(tmp_path / "good.mp4", scene(1, 6))
    write(tmp_path / "poor.mp4", scene(1, 6), size=(160, 90))
    settle(collection, tmp_path)
    assert dropped(collection) == {"poor": "good"}
    return tmp_path / "good.mp4", tmp_path / "poor.mp4"


def test_advice_is_withheld_when_the_keeper_has_changed_since_the_run(collection, pair):
    good, poor = pair
    aside = good.rename(good.with_suffix(".aside"))
    assert dropped(collection) == {}
    good.symlink_to(poor)
    assert dropped(collection) == {}
    aside.replace(good)
    assert dropped(collection) == {"poor": "good"}
    good.write_bytes(good.read_bytes()[:-100])
    assert dropped(collection) == {}


def test_of_identical_files_one_is_kept_and_links_to_them_are_no_copies(collection, tmp_path):
    clip = write(tmp_path / "clip.mp4", scene(1, 2))
    shutil.copy(clip, tmp_path / "clip (1).mp4")
    shutil.copy(clip, tmp_path / os.fsdecode(b"caf\xe9 clip.mp4"))
    (tmp_path / "a.mp4").symlink_to(clip)
    os.link(clip, tmp_path / "hard link.mp4")
    settle(collection, tmp_path)
    assert dropped(collection) == {"clip (1)": "clip", "caf\\xe9 clip": "clip"}


@pytest.mark.parametrize("make_link", [os.symlink, os.link])
def test_a_file_is_kept_for_as_long_as_a_link_leads_to_it(collection, pair, make_link):
    _, poor = pair
    link = poor.parent / "library" / "favourite.mp4"
    link.parent.mkdir()
    make_link(poor, link)
    for scanned in ([link.parent], []):
        collection.add(*scanned)
        settle(collection)
        assert dropped(collection) == {}
    link.unlink()
    settle(collection, poor.parent)
    assert dropped(collection) == {"poor": "good"}


def test_a_moved_file_leaves_its_symlink_behind(collection, pair):
    _, poor = pair
    poor.with_name("favourite.mp4").symlink_to(poor)
    settle(collection, poor.parent)
    poor.rename(poor.with_name("moved.mp4"))
    settle(collection, poor.parent)
    assert dropped(collection) == {"moved": "good"}


def test_protection_outlives_renaming_the_folder(collection, pair):
    folder = pair[0].parent
    collection.protect(folder)
    settle(collection, folder.rename(folder.with_name(f"{folder.name} renamed")))
    assert dropped(collection) == {}
    collection.protect(folder, undo=True)
    assert dropped(collection) == {"poor": "good"}


def test_a_verdict_outlives_a_move_and_mining_again(collection, pair, vidmine):
    good, poor = pair
    vidmine("--database", collection.url, "verdict", good, poor, "different")
    poor.rename(poor.with_name("moved.mp4"))
    collection.change_setting("copies.gap", 4)
    settle(collection, good.parent)
    assert collection.sql("SELECT FROM vidmine.links").rows == []
    assert collection.graph().edges == ()
    collection.verdict(good, "moved.mp4", "undo", wait=False)
    assert dropped(collection) == {"moved": "good"}
