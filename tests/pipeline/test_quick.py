"""`run --quick` skims large files, and reads in full those that seem to have a copy."""

import json
import os
import shutil
import struct

import pytest

import vidmine_db
from tests.support.databases import database
from tests.support.explorer import serving
from tests.support.footage import scene, write
from tests.support.settling import settle
from tests.support.sounds import joined, music, silence
from tests.workers.processes import started, wait_for
from vidmine_db.db import queries
from vidmine_db.errors import UsageError
from vidmine_db.pipeline.read.stages import LARGE_BYTES

LENGTH, OPENING = 64, 12
EPISODES = {"episode0", "episode1", "episode2"}
UNREAD = {"lonely", *EPISODES}
LINKS = """SELECT path_a, path_b, start_a, end_a, start_b, end_b, kind, mean_similarity
           FROM vidmine.{} ORDER BY 1, 2, 3"""


def large(path, clip, group=8, **options):
    """A video with an I-frame every `group` frames, padded to the size from which it is skimmed."""

    def in_groups(video):
        video.codec_context.gop_size = group

    with write(path, clip, rate=4, prepare=in_groups, **options).open("ab") as file:
        file.write(struct.pack(">I4s", LARGE_BYTES, b"free"))
        file.truncate(file.tell() + LARGE_BYTES - 8)
    return path


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    large(folder / "film.mp4", scene(1, LENGTH))
    large(folder / "copy.mp4", scene(1).cut(1.25, LENGTH), group=11, size=(192, 108))
    large(folder / "lonely.mp4", scene(2, LENGTH))
    theme = joined(music(1), OPENING, silence)
    for number in range(3):
        episode = scene(3, OPENING).then(scene(4 + number, LENGTH - OPENING))
        large(folder / f"episode{number}.mp4", episode, sound=theme if number else None)
    years = {"lonely": 2020, "film": 2021, "copy": 2022}
    rows = [
        {"path": f"{it}.mp4", "title": it, "published_at": f"{years[it]}-01-01"} for it in years
    ]
    (folder / "videos.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return folder


def quickly(collection, *paths):
    collection.add(*paths, quick=True)
    settle(collection)


def skimmed(collection):
    rows = collection.sql("SELECT path FROM vidmine.videos WHERE skimmed").rows
    return {os.path.basename(path).removesuffix(".mp4") for (path,) in rows}


def links(collection, view="links"):
    return collection.sql(LINKS.format(view)).rows


@pytest.fixture(scope="module")
def template(server_url, folder):
    with database(server_url) as (name, url):
        with vidmine_db.connect(url) as collection:
            quickly(collection, folder)
        yield name


@pytest.fixture
def quick(server_url, template):
    with database(server_url, template) as (_, url), vidmine_db.connect(url) as collection:
        yield collection


def test_only_copies_are_read_and_an_opening_is_no_reason_to(quick):
    assert skimmed(quick) == UNREAD
    assert quick.totals().skimmed == len(quick.skimmed_videos()) == len(UNREAD)
    assert quick.sql("SELECT count(*) FROM vidmine_data.hints").rows[0][0] >= 3
    (link,) = quick.links()
    assert (link.kind, link.start_a - link.start_b) == ("whole", pytest.approx(1.25, abs=0.3))
    lengths = quick.sql("SELECT seconds FROM vidmine.videos WHERE skimmed").rows
    assert [seconds for (seconds,) in lengths] == pytest.approx([LENGTH] * len(UNREAD), abs=0.3)


def test_reading_the_rest_gives_what_a_plain_run_gives(quick, collection, folder):
    settle(collection, folder)
    assert set(links(quick)) < set(links(collection))
    settle(quick, folder)  # Adding again leaves the skims alone.
    assert skimmed(quick) == UNREAD
    quick.conn.execute(queries("skims")["complete"])
    settle(quick)
    assert skimmed(quick) == set()
    for view in ("links", "sound_links"):
        assert links(quick, view) == links(collection, view) != []
    for query in (
        "SELECT count(*), sum(size) FROM vidmine.buckets",
        "SELECT path, seconds, detail, has_sound FROM vidmine.videos ORDER BY 1",
        "SELECT count(*) FROM vidmine_data.contents",
        "SELECT count(*) FROM vidmine_data.hints",
    ):
        assert quick.sql(query).rows == collection.sql(query).rows
    assert quick.sql("SELECT DISTINCT provisional FROM vidmine.provenance").rows == [(False,)]


def test_no_answer_passes_for_complete(quick, caplog, folder, tmp_path):
    assert quick.sql("SELECT pictures FROM vidmine.sound_links").rows == [(None,)]
    assert quick.sql("SELECT DISTINCT provisional FROM vidmine.provenance").rows == [(True,)]
    assert quick.sql("SELECT vidmine.is_mined(NULL)").rows == [(False,)]
    assert len(quick.rerank(list(range(1, 7))).links) == 1
    for call in ("links", "provenance", "reused_sequences", "duplicates"):
        caplog.clear()
        with vidmine_db.connect(quick.url) as fresh:
            getattr(fresh, call)(**{"compare": False} if call == "duplicates" else {})
        assert "4 files are only skimmed" in caplog.text
    assert quick.match(write(tmp_path / "clip.mp4", scene(2).cut(32, 40))) == []
    assert "lonely.mp4' is only skimmed, and seems to match near 0:3" in caplog.text
    with serving(quick.url) as client:
        assert "4 files are only skimmed" in client.get("/duplicates").text
        assert "lonely" in client.get("/skimmed").text
        page = client.get(f"/videos/{quick.video_id(folder / 'lonely.mp4')}")
        assert "This file is only skimmed" in page.text


def test_a_later_excerpt_or_a_verdict_has_a_skimmed_file_read(quick, folder, tmp_path):
    write(tmp_path / "excerpt.mp4", scene(4).cut(20, 32))
    shutil.copy(folder / "episode0.mp4", tmp_path / "twin.mp4")
    quickly(quick, tmp_path)
    assert skimmed(quick) == UNREAD - {"episode0"}
    found = quick.links_of("excerpt.mp4")
    assert [row.other_start for row in found] == pytest.approx([OPENING + 20] * 2, abs=0.5)

    quick.verdict("lonely.mp4", "film.mp4", "same", wait=False)
    settle(quick)
    assert skimmed(quick) == {"episode1", "episode2"}
    assert len(quick.sql("SELECT * FROM vidmine.verdicts").rows) == 1


def test_a_file_with_too_few_i_frames_is_read_in_full(collection, tmp_path):
    large(tmp_path / "short.mp4", scene(1, 8))
    large(tmp_path / "sparse.mp4", scene(2, 3).faster(3 / LENGTH), group=1000)
    quickly(collection, tmp_path)
    assert (collection.totals().files, collection.totals().pending) == (2, 0)
    assert skimmed(collection) == set()


def test_the_papers_method_cannot_skim(collection, folder):
    collection.change_setting("copies.method", "paper")
    with pytest.raises(UsageError, match=r"copies\.method"):
        collection.add(folder, quick=True)
    assert collection.totals().videos == 0


def test_workers_go_on_from_a_quick_run_that_was_killed(collection, quick, folder):
    with started(collection.url, "run", "--quick", "--workers=1", folder):
        wait_for(collection.skimmed_videos)
    wait_for(lambda: not collection.workers())
    settle(collection)
    assert (skimmed(collection), links(collection)) == (UNREAD, links(quick))
