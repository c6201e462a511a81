"""Shared sound, from files to views, commands and pages."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from tests.algorithms.signatures.test_sound import links, samples, sign
from tests.pipeline.copies.planted import mine, plant
from tests.support.explorer import serving
from tests.support.ffmpeg import ffmpeg
from tests.support.footage import scene, write
from tests.support.settling import settle
from tests.support.sounds import joined, melody, music
from vidmine_db.db import scalar
from vidmine_db.media.decoder import Decoder
from vidmine_db.media.reader import read_signatures
from vidmine_db.pipeline.read.stages import reasons_to_read_again, store_signature

SOUND = "sound-1"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sounds")
    write(folder / "song.mp4", scene(1), sound=music(1))
    write(folder / "copy.mp4", scene(1), sound=music(1), size=(160, 90))
    write(folder / "dubbed.mp4", scene(1), sound=music(2), size=(192, 108))
    write(folder / "muted.mp4", scene(1), size=(224, 126))
    dance = joined(music(3), 5, music(1, 2, tempo=1.1, semitones=1))
    write(folder / "dance.mp4", scene(2, 10), sound=dance)
    rows = [{"path": "song.mp4", "title": "Volcano ballad", "tags": ["volcano"]}]
    (folder / "videos.json").write_text(json.dumps(rows))
    return folder


@pytest.fixture(scope="module")
def mined(new_collection, folder):
    with new_collection() as collection:
        settle(collection, folder)
        yield collection


def by_name(rows, values=None):
    return {Path(row.other_path).stem: it for row, it in zip(rows, values or rows, strict=True)}


def test_a_link_has_both_times_its_speed_and_its_pitch_from_either_side(mined):
    link = by_name(mined.sound_links_of("song.mp4"))["dance"]
    times = link.start_seconds, link.end_seconds, link.other_start, link.other_end
    assert times == pytest.approx((2, 7.5, 5, 10), abs=0.5)
    assert (link.speed, link.pitch) == pytest.approx((1.1, 1), abs=0.02)
    back = by_name(mined.sound_links_of("dance.mp4"))["song"]
    assert (back.speed, back.pitch) == pytest.approx((1 / link.speed, -link.pitch))


@pytest.mark.parametrize("many_videos", [0, 5000])
def test_each_medium_says_whether_the_other_agrees(mined, monkeypatch, many_videos):
    monkeypatch.setattr("vidmine_db.api.sound.MANY_VIDEOS", many_videos)
    heard, seen = mined.sound_links_of("song.mp4"), mined.links_of("song.mp4")
    assert by_name(heard, [it.pictures for it in heard]) == {"copy": "same", "dance": "other"}
    sounds = by_name(seen, mined.link_sounds(seen))
    assert sounds == {"copy": "same", "dubbed": "other", "muted": "muted"}
    assert (mined.totals().sound_links, len(mined.sound_links(alone=True))) == (3, 2)


def test_shared_sound_alone_makes_no_version_or_duplicate_and_passes_no_keyword(mined):
    dance = mined.video_id("dance.mp4")
    assert mined.links_of(dance) == []
    for view in ("versions WHERE versions > 1 AND", "duplicates WHERE"):
        assert mined.sql(f"SELECT FROM vidmine.{view} video_id = {dance}").rows == []
    assert "volcano" in [it.keyword for it in mined.keywords("copy.mp4")]
    assert "volcano" not in [it.keyword for it in mined.keywords(dance)]


def test_a_file_from_outside_is_matched_by_its_sound_too(mined, tmp_path):
    outside = write(tmp_path / "outside.mp4", scene(1), sound=music(3), size=(176, 100))
    seen = mined.match(outside)
    match = mined.match_sound(outside, seen)
    assert by_name(seen, match.link_sounds)["song"] == "other"
    assert by_name(match.shared)["dance"].other_end == pytest.approx(5, abs=0.5)
    assert match.unheard == 0


def test_the_commands_show_it_and_take_a_recording(mined, folder, vidmine, tmp_path):
    pictures, sound = vidmine("--database", mined.url, "copies", "song.mp4").stdout.split("\n\n")
    assert [line.split()[-1] for line in pictures.splitlines() if "dubbed" in line] == ["other"]
    assert "at 1.10× speed, 1.0 semitones higher" in sound
    assert "copy.mp4" not in sound
    ffmpeg(tmp_path, f"-i {folder / 'dubbed.mp4'} -ac 2 -ar 44100 tune.mp3")
    command = "--database", mined.url, "match", tmp_path / "tune.mp3", "--format", "json"
    (row,) = json.loads(vidmine(*command).stdout)
    assert (Path(row["other_path"]).name, row["kind"]) == ("dubbed.mp4", "whole")


def test_the_explorer_tells_other_sound_from_other_pictures(mined):
    song, dubbed, dance = map(mined.video_id, ["song.mp4", "dubbed.mp4", "dance.mp4"])
    with serving(mined.url) as client:
        alone, _, rest = client.get(f"/videos/{song}").text.partition("Same pictures, other sound")
        assert f"/links/{song}/{dance}" in alone.partition("Same sound, without")[2]
        assert f"/links/{song}/{dubbed}" in rest
        assert "Same pictures, other sound" in client.get(f"/links/{song}/{dubbed}").text
        assert "1.0 semitones higher" in client.get(f"/links/{song}/{dance}").text
        assert client.get("/sounds").text.count("other pictures") == 2


def test_a_tune_too_thin_to_link_is_not_other_sound(collection, tmp_path):
    for name, width in ("a.mp4", 256), ("b.mp4", 192), ("c.mp4", 160):
        sound = melody(1, rate=2, partials=2)
        path = write(tmp_path / name, scene(1, 7), sound=sound, size=(width, width * 9 // 16))
    settle(collection, tmp_path / "a.mp4", tmp_path / "b.mp4")
    assert collection.link_sounds(collection.links()) == [None]
    assert collection.match_sound(path, collection.match(path)).link_sounds == [None, None]


def test_a_stored_collection_is_decoded_again_only_for_the_medium_that_it_lacks(
    collection, conn, folder, tmp_path, monkeypatch
):
    videos = shutil.copytree(folder, tmp_path / "videos")
    settle(collection, videos)
    before = collection.links()
    conn.execute("DELETE FROM vidmine_data.signatures WHERE scheme = %s", [SOUND])
    conn.execute("DELETE FROM vidmine_data.links WHERE medium = 'sound'")
    mine(conn)
    (videos / "copy.mp4").rename(tmp_path / "away.mp4")
    collection.add(videos)
    (reason,) = reasons_to_read_again(conn)
    assert "3 of the stored files again: their sound" in reason

    asked, decode = [], Decoder.decode
    monkeypatch.setattr(Decoder, "decode", lambda *it: asked.append(it[2]) or decode(*it))
    settle(collection)
    assert asked == [[SOUND]] * 3
    assert collection.links() == before
    seen = collection.links_of("song.mp4")
    assert by_name(seen, collection.link_sounds(seen))["copy"] is None
    assert collection.match_sound(folder / "song.mp4").unheard == 1

    (tmp_path / "away.mp4").rename(videos / "copy.mp4")
    settle(collection, videos)
    assert len(collection.sound_links()) == 3
    assert reasons_to_read_again(conn) == []

    # The other way round: pictures that an earlier release described are read without the sound.
    former = "UPDATE vidmine_data.signatures SET scheme = 'former-0', indexed = false"
    conn.execute(f"{former} WHERE scheme <> %s", [SOUND])
    (reason,) = reasons_to_read_again(conn)
    assert "5 of the stored files again: this release describes pictures" in reason
    asked.clear()
    settle(collection)
    assert len(asked) == 5
    assert not any(SOUND in schemes for schemes in asked)
    assert [link.id for link in collection.links()] == [link.id for link in before]
    assert scalar(conn, "SELECT count(DISTINCT scheme) FROM vidmine_data.signatures") == 2


def test_sound_keeps_the_players_clock_through_a_late_start_a_gap_and_a_new_format(
    folder, tmp_path
):
    source = f"-i {folder / 'song.mp4'} -c:v mpeg2video"
    ffmpeg(tmp_path, f"{source} -af aselect=between(t\\\\,1\\\\,3)+gte(t\\\\,4) -c:a aac gaps.mkv")
    ffmpeg(tmp_path, f"{source} -t 4 -ar 48000 -ac 6 -c:a ac3 1.ts")
    ffmpeg(tmp_path, f"{source} -ss 4 -ar 32000 -ac 2 -c:a ac3 2.ts")
    (tmp_path / "spliced.ts").write_bytes(
        b"".join((tmp_path / f"{n}.ts").read_bytes() for n in "12")
    )
    for name, start in ("gaps.mkv", 1), ("spliced.ts", 0):
        heard = read_signatures(tmp_path / name, [SOUND]).signatures[SOUND]
        found = links(sign(samples(music(1), 8)), heard)
        assert (found[0].start_a, found[-1].end_a) == pytest.approx((start, 8), abs=0.4), name
        assert all(link.start_b == pytest.approx(link.start_a, abs=0.15) for link in found), name


def test_a_jingle_in_a_crowd_of_videos_gives_each_a_few_links(collection, conn):
    collection.change_setting("copies.method", "paper")
    jingle, count = samples(music(1), 4), 100
    for number in range(count):
        plant(conn, str(number), [[]] * 4)
        content = scalar(conn, "SELECT max(id) FROM vidmine_data.contents")
        store_signature(conn, content, SOUND, sign(np.zeros(number * 37, np.float32), jingle))
    mine(conn)
    found = collection.sound_links()
    assert len({video for link in found for video in (link.video_a, link.video_b)}) == count
    assert len(found) <= 8 * count
