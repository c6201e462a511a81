"""What each release stored still opens, whole: its backup, and its embedded home."""

import json
import os
import tarfile
import zipfile
from collections import Counter
from pathlib import Path

import pytest

import vidmine_db
from tests.pipeline.keywords.videos import work
from tests.support.sample import all_rows, links
from tests.support.settling import settle
from vidmine_db.algorithms.copies import lists
from vidmine_db.db import due, scalar
from vidmine_db.db.account import Account
from vidmine_db.db.connection import open_connection
from vidmine_db.db.embedded import EmbeddedServer
from vidmine_db.pipeline.copies.blocks import look_up
from vidmine_db.pipeline.copies.recipe import stored_recipe
from vidmine_db.pipeline.copies.stages import STAGES
from vidmine_db.pipeline.stages import ADOPT

RELEASED = Path(__file__).with_name("released")
BACKUPS = sorted(RELEASED.glob("*.zip"))
HOMES = sorted(RELEASED.glob("*.tar.xz"))
FIRST = RELEASED / "0.1.0.zip"
KEPT_OF_LINKS = "id", "video_a", "video_b", "path_a", "path_b", "kind", "mirrored", "turns"
TIME_CODES = "start_a", "end_a", "start_b", "end_b"
LINKS = "SELECT to_jsonb(l) FROM vidmine.links l"

# This runs before the upgrade, on the release's own tables, and fires none of their triggers.
MOVE_PATHS = """
    UPDATE vidmine_data.{table}
    SET path = replace(path, %(old)s, %(new)s),
        location = convert_to(replace(path, %(old)s, %(new)s) || '{ending}', 'UTF8')
"""


@pytest.fixture(params=BACKUPS, ids=lambda path: path.stem)
def backup(request):
    return request.param


@pytest.fixture(params=HOMES, ids=lambda path: path.name)
def shown(request, home):
    """Unpack a release's home and videos as if it had run here, and give what its views showed."""
    old, new = f"/tmp/vidmine-{request.param.name.removesuffix('.tar.xz')}", home.parent.resolve()
    with tarfile.open(request.param) as archive:
        archive.extraction_filter = getattr(tarfile, "tar_filter", None)  # New in Python 3.11.4.
        archive.extractall(new)
    account = Account.for_server()
    for path in (home / "postgres").rglob("*"):
        os.chown(path, account.uid, account.gid)
    server = EmbeddedServer(home)
    server.start()
    with open_connection(server.url) as conn:
        conn.execute("SET session_replication_role = replica")
        move = {"old": old, "new": str(new)}
        conn.execute(MOVE_PATHS.format(table="videos", ending=""), move)
        conn.execute(MOVE_PATHS.format(table="protected_folders", ending="/"), move)
    rows = (new / "shown.json").read_text().replace(old, str(new))
    return json.loads(rows.replace(old.encode().hex(), bytes(new).hex()))  # Paths as bytea.


def lost(collection, view, rows):
    """Those of the rows that the view no longer shows. It may have gained rows and columns."""
    assert rows, view
    now = [row for (row,) in collection.sql(f"SELECT to_jsonb(t) FROM {view} t").rows]
    then, now = (
        Counter(json.dumps({column: row[column] for column in rows[0]}) for row in side)
        for side in (rows, now)
    )
    return list(then - now)


def is_first(shown):
    return shown["vidmine.version"][0]["revision"] == "0008"


def withdraw_advice(shown):
    """The first release's advice rests on no comparison, so an upgrade is meant to change it."""
    assert not all(row["keep"] for row in shown["vidmine.duplicates"])
    for row in shown["vidmine.duplicates"]:
        if not row["keep"]:
            row |= {"keep": True, "reason": "not compared yet"}
            row |= {"covered_by": None, "covered_from": None}
    for row in shown["vidmine.duplicate_groups"]:
        row["bytes_freed"] = 0


def test_there_is_a_backup_and_a_home_to_try():
    assert BACKUPS
    assert HOMES


def test_it_opens_with_all_that_was_mined_and_all_that_people_said(collection, backup):
    collection.restore(backup)
    views = all_rows(collection.conn, "vidmine", "v")
    with zipfile.ZipFile(backup) as stored:
        assert views["videos"].total() == stored.read("videos.tsv").count(b"\n")
    for name in ("links", "keyframes", "duplicates", "keywords", "events", "predictions"):
        assert views[name], name
    assert "IMG_0042" in [hit.title for hit in collection.search("volcano")]
    assert collection.sql("SELECT FROM vidmine.verdicts").rows
    assert collection.links_of("balloons.mp4") == []
    assert collection.settings("decode.memory_mb")[0].value == 1500
    assert len(collection.dictionary()) == 1


@pytest.mark.parametrize("backup", BACKUPS[1:], ids=lambda path: path.stem)
def test_it_keeps_what_people_could_say_since_the_second_release(collection, backup):
    collection.restore(backup)
    assert collection.synonyms() == [["lava", "magma"]]
    assert collection.keyword_verdicts("reef.mp4")
    assert "The story of the month" in [topic.name for topic in collection.topics()]
    assert collection.sql("SELECT FROM vidmine.taken_out").rows
    assert collection.sql("SELECT FROM vidmine.sound_links").rows
    advice = "SELECT advice FROM vidmine.duplicates WHERE path LIKE '%/launch-144p.mp4'"
    assert ("drop",) not in collection.sql(advice).rows


def test_its_signatures_are_mined_again_without_the_files(collection, backup):
    collection.restore(backup)
    before = {link[:2] for link in links(collection)}
    collection.change_setting("copies.gap", 6)
    settle(collection)
    assert {link[:2] for link in links(collection)} == before


def test_its_lists_and_links_are_kept_and_nothing_is_mined_again(collection, backup):
    collection.restore(backup)
    ADOPT.run(collection.conn, "all")
    assert [stage.name for stage in STAGES if stage.pending(collection.conn)] == []
    with zipfile.ZipFile(backup) as stored:
        for table in ("list_blocks", "links"):
            rows = collection.conn.execute(f"SELECT FROM vidmine_data.{table}").rowcount
            assert rows == stored.read(f"{table}.tsv").count(b"\n") > 0
    conn, recipe = collection.conn, stored_recipe(collection.conn)
    blocks = "SELECT widths, postings FROM vidmine_data.list_blocks"
    filed = lists.unpack(conn.execute(blocks))
    assert scalar(conn, "SELECT max(depth) FROM vidmine_data.list_partitions") > 0
    assert scalar(conn, "SELECT sum(postings) FROM vidmine_data.list_partitions") == len(filed)
    filed = lists.unpack(conn.execute(f"{blocks} WHERE recipe_id = %s", [recipe.id]))
    with conn.transaction():
        assert len(look_up(conn, recipe, filed)) == len(filed) > 0


def test_a_home_opens_with_every_row_that_its_views_and_an_analysts_own_showed(home, shown):
    assert shown["public.copies_of_launches"]
    if is_first(shown):
        withdraw_advice(shown)
    del shown["vidmine.version"]
    with vidmine_db.connect(home=home) as collection:
        losses = {view: lost(collection, view, rows) for view, rows in shown.items() if rows}
        assert {view: rows for view, rows in losses.items() if rows} == {}
        assert collection.classifier()
        ADOPT.run(collection.conn, "all")
        assert [stage.name for stage in STAGES if stage.pending(collection.conn)] == []


def test_a_run_in_that_home_does_what_was_left_and_reads_its_files_again(home, shown):
    videos = shown["vidmine.videos"]
    files = {row["id"]: row["status"] for row in videos if row["path"]}
    (unplugged,) = (id_ for id_, status in files.items() if status == "missing")
    (waiting,) = (id_ for id_, status in files.items() if status == "pending")

    with vidmine_db.connect(home=home) as collection:
        drives_links = collection.links_of(unplugged)
        assert drives_links
        assert collection.search("glacier") == []
        reports = []
        collection.run(home.parent / "videos", workers=1, on_progress=reports.append)
        notes = [report.note or "" for report in reports]
        assert any("describes pictures in a new way" in note for note in notes) == is_first(shown)

        assert collection.failures(["job", "unseen"]) == []
        assert {id_: collection.video(id_).status for id_ in files} == files | {waiting: "ready"}
        assert collection.links_of(unplugged) == drives_links
        assert collection.video_id("storm.mp4") in [
            link.other_id for link in collection.links_of(waiting)
        ]
        late = {hit.external_id for hit in collection.search("glacier")}
        assert late >= {"late-1", "late-2", "late-3"}
        assert collection.predictions()
        # Links that are mined again keep their ids, and get new similarities.
        kept = [{key: row[key] for key in KEPT_OF_LINKS} for row in shown["vidmine.links"]]
        assert lost(collection, "vidmine.links", kept) == []
        now = {row["id"]: row for (row,) in collection.sql(LINKS).rows}
        for then in shown["vidmine.links"]:
            assert now[then["id"]]["speed"] == pytest.approx(then["speed"], abs=0.03)
            for column in TIME_CODES:
                assert now[then["id"]][column] == pytest.approx(then[column], abs=0.3)
        for name in ("verdicts", "dictionary", "protected_folders", "settings"):
            assert lost(collection, f"vidmine.{name}", shown[f"vidmine.{name}"]) == []
        assert collection.sql("SELECT FROM public.copies_of_launches").rows


def test_the_first_releases_words_gain_their_kinds_before_they_are_read_again(collection):
    collection.restore(FIRST)
    words = "SELECT video_id, fields FROM vidmine_data.video_words ORDER BY 1"
    migrated = collection.conn.execute(words).fetchall()
    assert {field >> 24 for _, fields in migrated for field in fields} == {1, 2}
    assert due.earliest(collection.conn, "words")


def test_the_first_releases_words_are_stemmed_again_whichever_stemmer_made_them(collection):
    collection.restore(FIRST)
    assert collection.search("volcano")[0].score > 1
    stem = "SELECT stem FROM vidmine_data.vocabulary WHERE keyword = 'volcano'"
    outdate = "UPDATE vidmine_data.vocabulary SET stem = 'vol' WHERE stem = 'volcano'"
    collection.conn.execute(outdate)
    work(collection.conn)
    assert collection.conn.execute(stem).fetchall() == [("volcano",)]


def test_the_first_releases_events_find_their_topics_again_and_are_named(collection):
    collection.restore(FIRST)
    assert due.earliest(collection.conn, "topics")
    settle(collection)
    assert not due.earliest(collection.conn, "topics")
    named = [it for it in collection.topics(min_size=3) if it.name != it.title]
    assert named
    assert sum(it.size for it in collection.topics(limit=None)) == sum(
        it.size for it in collection.events(limit=None)
    )
