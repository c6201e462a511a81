import json
import zipfile

import pytest

import vidmine_db
from tests.support.sample import all_rows, links
from tests.support.settling import STAGES, settle
from vidmine_db.db import migrate, scalar
from vidmine_db.errors import VidmineError


@pytest.fixture(scope="module")
def backup(mined_sample, tmp_path_factory):
    path = tmp_path_factory.mktemp("backup") / "sample.zip"
    mined_sample.backup(path)
    return path


def test_a_collection_moves_whole_from_the_embedded_server_to_another(
    home, empty_url, backup, vidmine, tmp_path
):
    with vidmine_db.connect(home=home) as embedded:
        embedded.restore(backup)
        embedded.change_setting("decode.memory_mb", 999)
        embedded.conn.execute("INSERT INTO vidmine_data.verdicts VALUES (1, 2, false)")
        newest = scalar(embedded.conn, "SELECT max(id) FROM vidmine.videos")
        embedded.remove(newest)
        settle(embedded)
        expected = all_rows(embedded.conn, "vidmine_data", "r")
    vidmine("--home", home, "db", "backup", tmp_path / "moved.zip")
    vidmine("--database", empty_url, "db", "restore", tmp_path / "moved.zip")
    with vidmine_db.connect(empty_url) as moved:
        assert all_rows(moved.conn, "vidmine_data", "r") == expected
        assert not any(stage.pending(moved.conn) for stage in STAGES)
        (tmp_path / "more.csv").write_text("id,title\nnew,rocket launch\n")
        settle(moved, tmp_path / "more.csv")
        assert moved.video_id("new") > newest


def test_backup_and_restore_tell_how_far_they_are(collection, tmp_path):
    collection.add([{"title": f"{n} " + "long " * 50} for n in range(5000)])
    written, loaded = [], []
    collection.backup(tmp_path / "a.zip", on_progress=written.append)
    collection.restore(tmp_path / "a.zip", replace=True, on_progress=loaded.append)
    assert len(written) > 1
    assert loaded[0].done < loaded[-1].done == loaded[-1].total == written[-1].done


def test_restore_overwrites_only_when_asked_and_keeps_analysts_views(
    collection, conn, backup, mined_sample, tmp_path
):
    (tmp_path / "mine.csv").write_text("id,title\nmine,My own\n")
    collection.add(tmp_path / "mine.csv")
    conn.execute("CREATE VIEW titles AS SELECT title FROM vidmine.videos")
    with pytest.raises(VidmineError, match="--replace"):
        collection.restore(backup)
    assert collection.sql("TABLE titles").rows == [("My own",)]
    collection.restore(backup, replace=True)
    assert len(collection.sql("TABLE titles").rows) == mined_sample.totals().videos
    assert links(collection) == links(mined_sample)


@pytest.mark.parametrize("damage", ["cut short", "a table missing", "newer"])
def test_a_bad_backup_is_refused_and_nothing_is_lost(collection, backup, tmp_path, damage):
    bad = tmp_path / "bad.zip"
    with zipfile.ZipFile(backup) as source, zipfile.ZipFile(bad, "w") as target:
        members = {name: source.read(name) for name in source.namelist()}
        if damage == "newer":
            manifest = json.loads(members["manifest.json"]) | {"revision": "9999"}
            members["manifest.json"] = json.dumps(manifest)
        del members["pictures.tsv"]
        for name, data in members.items():
            target.writestr(name, data)
    if damage == "cut short":
        bad.write_bytes(backup.read_bytes()[:5000])
    collection.restore(backup)
    before = all_rows(collection.conn, "vidmine_data", "r")
    with pytest.raises(VidmineError, match="newer" if damage == "newer" else "not a whole"):
        collection.restore(bad, replace=True)
    assert all_rows(collection.conn, "vidmine_data", "r") == before


def test_a_backup_is_private_and_never_replaces_a_file(collection, backup):
    assert backup.stat().st_mode & 0o077 == 0
    with pytest.raises(VidmineError, match="exists already"):
        collection.backup(backup)


def test_a_backup_of_an_earlier_revision_is_migrated(collection, conn, tmp_path):
    conn.execute("DROP SCHEMA vidmine, vidmine_data, vidmine_jobs CASCADE")
    with migrate.transaction(collection.url) as connection:
        migrate.upgrade(connection, "0003")
    conn.execute("INSERT INTO vidmine_data.settings VALUES ('decode.memory_mb', '777')")
    collection.backup(tmp_path / "early.zip")
    with migrate.transaction(collection.url) as connection:
        migrate.upgrade(connection)
    conn.execute("CREATE VIEW titles AS SELECT title FROM vidmine.videos")
    conn.execute("DELETE FROM vidmine_data.settings")
    collection.restore(tmp_path / "early.zip")
    with vidmine_db.connect(collection.url) as restored:
        assert restored.settings("decode.memory_mb")[0].value == 777
