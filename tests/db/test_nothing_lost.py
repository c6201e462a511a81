"""What a person entered stays until they ask for it to go."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psycopg
import pytest

import vidmine_db
from tests.db.roles import as_new_role
from tests.pipeline.graphs.planted import Planted
from tests.support.sample import relations
from tests.support.settling import settle
from vidmine_db.api.demo import FOLDER, UNTITLED
from vidmine_db.db import migrate, scalar
from vidmine_db.db.address import Address
from vidmine_db.db.connection import open_connection
from vidmine_db.errors import UsageError, VidmineError

CLIP = (1, 0, 12)
RELEASED = Path(__file__).with_name("released") / "0.1.0.zip"


def verdicts(collection):
    return [verdict for (verdict,) in collection.sql("SELECT verdict FROM vidmine.verdicts").rows]


def add_pair(collection, names="ab"):
    planted = Planted(collection)
    return [planted.add(name, CLIP) for name in names]


def judge_and_remove(collection):
    pair = add_pair(collection)
    collection.verdict(*pair, "different", wait=False)
    collection.remove(*pair)


def wait_for_a_blocked_session(conn):
    waiting = """SELECT true FROM pg_locks
                 WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid))"""
    for _ in range(3000):
        if scalar(conn, waiting):
            return
        time.sleep(0.02)
    raise AssertionError("No session came to wait.")


def test_a_verdict_outlives_its_files_until_it_is_undone(collection):
    judge_and_remove(collection)
    assert verdicts(collection) == []
    pair = add_pair(collection, "ba")
    assert (verdicts(collection), collection.links()) == (["different"], [])
    collection.verdict(*pair, "undo", wait=False)
    collection.remove(*pair)
    add_pair(collection)
    assert verdicts(collection) == []


def test_a_verdict_returns_when_two_workers_each_add_one_of_its_files(collection, conn):
    judge_and_remove(collection)
    with vidmine_db.connect(collection.url) as other, ThreadPoolExecutor() as pool:
        with conn.transaction():
            add_pair(collection, "a")
            second = pool.submit(add_pair, other, "b")
            wait_for_a_blocked_session(conn)
        second.result()
    assert verdicts(collection) == ["different"]


ENTERED = {
    "a dictionary": lambda it: it.add_to_dictionary("Heron 3"),
    "protected folders": lambda it: it.protect(RELEASED.parent),
    "verdicts": judge_and_remove,
    "a classifier": lambda it: it.sql(
        "INSERT INTO vidmine_data.classifiers VALUES (true, 'linear', false, 0, 1)"
    ),
}


@pytest.mark.parametrize("kind", ENTERED)
def test_restore_refuses_to_erase_what_a_person_entered(collection, kind):
    ENTERED[kind](collection)
    with pytest.raises(VidmineError, match=f"{kind}.*--replace"):
        collection.restore(RELEASED)


def test_an_earlier_releases_backup_keeps_grants_and_views_and_its_verdicts_last(collection, conn):
    conn.execute("CREATE VIEW titles AS SELECT title FROM vidmine.videos")
    with as_new_role(collection.url) as (role, url):
        collection.grant("worker", role)
        collection.restore(RELEASED)
        with vidmine_db.connect(url) as worker:
            count = len(collection.sql("TABLE titles").rows)
            assert worker.remove(under="/") > 0
            assert len(collection.sql("TABLE titles").rows) < count
            assert worker.sql("TABLE vidmine_data.lasting_verdicts").rows


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has files without a name.")
def test_a_killed_backup_leaves_nothing(collection, conn, tmp_path):
    command = [sys.executable, "-m", "vidmine_db", "--database", collection.url, "db", "backup"]
    with conn.transaction():
        conn.execute("LOCK vidmine_data.pictures")
        with subprocess.Popen([*command, tmp_path / "a.zip"]) as backup:
            try:
                wait_for_a_blocked_session(conn)
            finally:
                backup.kill()
    assert list(tmp_path.iterdir()) == []


def test_the_demo_does_not_take_a_users_videos_or_metadata_for_its_own(collection, tmp_path):
    table = tmp_path / FOLDER / "metadata.csv"
    table.parent.mkdir()
    table.write_text(f"title,path\nMine,{UNTITLED}\n")
    with pytest.raises(UsageError, match="not the demo's"):
        collection.demo(tmp_path)
    (tmp_path / "own.csv").write_text("id,title\nsynthetic-01,Synthetic fibres\n")
    assert collection.add(table, tmp_path / "own.csv").new == 2
    assert collection.demo_videos() == []


def test_not_even_the_owner_can_write_to_a_public_view(conn):
    for view in relations(conn, "vidmine", "v"):
        column = conn.execute(f"TABLE vidmine.{view}").description[0].name
        for write in (
            f"INSERT INTO vidmine.{view} DEFAULT VALUES",
            f'UPDATE vidmine.{view} SET "{column}" = NULL',
            f"DELETE FROM vidmine.{view}",
        ):
            with pytest.raises(psycopg.errors.ObjectNotInPrerequisiteState, match="read-only"):
                conn.execute(write)


def test_a_setting_is_stored_as_it_was_understood(collection, tmp_path):
    collection.change_setting("text.neighbour_days", "\N{FULLWIDTH DIGIT SEVEN}")
    assert collection.sql("SELECT value FROM vidmine.settings").rows == [("7",)]
    (tmp_path / "a.csv").write_text("title,published_at\nRocket launch,2024-05-01\n")
    settle(collection, tmp_path / "a.csv")
    assert collection.search("rocket")


def test_settings_that_were_stored_as_typed_are_made_plain(empty_url):
    typed = {"a": "\uff17", "b": "\u3000\u0661_0 ", "c": "5e-1", "d": "paper"}
    with migrate.transaction(empty_url) as connection:
        migrate.upgrade(connection, "0008")
    with open_connection(empty_url) as conn:
        conn.cursor().executemany(
            "INSERT INTO vidmine_data.settings VALUES (%s, %s)", typed.items()
        )
        Address(empty_url).upgrade()
        assert dict(conn.execute("TABLE vidmine.settings").fetchall()) == typed | {
            "a": "7",
            "b": "10",
        }


def record_other_views(conn, release):
    conn.execute(f"""
        CREATE OR REPLACE VIEW vidmine.version AS
        SELECT version_num::text AS revision, 'other' AS definitions, '{release}' AS release
        FROM vidmine_data.alembic_version""")


def test_an_embedded_database_whose_views_alone_differ_is_upgraded_only_if_older(home):
    with vidmine_db.connect(home=home) as collection:
        record_other_views(collection.conn, "0.0.9")
        vidmine_db.connect(home=home).close()
        assert scalar(collection.conn, "SELECT definitions FROM vidmine.version") != "other"

        record_other_views(collection.conn, "100.0.0")
        for attempt in (lambda: vidmine_db.connect(home=home), Address(collection.url).upgrade):
            with pytest.raises(VidmineError, match="newer"):
                attempt()
        assert scalar(collection.conn, "SELECT definitions FROM vidmine.version") == "other"


def test_a_view_with_more_columns_than_ours_is_newer(collection, conn):
    conn.execute("""CREATE OR REPLACE VIEW vidmine.dictionary AS
                    SELECT entry, stop, 1 AS later FROM vidmine_data.dictionary""")
    with pytest.raises(VidmineError, match="newer"):
        Address(collection.url).upgrade()
