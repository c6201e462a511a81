import shutil
import signal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.db.roles import as_new_role
from tests.support.sample import links
from tests.workers.processes import started, wait_for, wait_until_done
from vidmine_db.db import scalar
from vidmine_db.errors import UsageError
from vidmine_db.media.mounts import local_path, parse_mounts
from vidmine_db.pipeline.read import stages as reading
from vidmine_db.workers import planner


def test_a_worker_that_cannot_see_a_file_leaves_it_to_one_that_mounts_it_elsewhere(
    collection, sample, mined_sample, tmp_path
):
    added, here = shutil.copytree(sample, tmp_path / "added"), tmp_path / "here"
    collection.add(added)
    added.rename(here)
    with as_new_role(collection.url) as (role, url):
        collection.grant("worker", role)
        with started(url, "worker", "--workers=1") as blind:
            wait_for(lambda: len(collection.failures(["unseen"])) == 6)
            assert collection.totals().failed == 0
            with started(url, "worker", "--workers=1", "--mount", f"{added}={here}"):
                wait_for(lambda: collection.totals().pending == 0)
                wait_until_done(collection)
                assert len(collection.workers()) == 2
            blind.send_signal(signal.SIGTERM)
            log = blind.communicate()[1]
        wait_for(lambda: not collection.workers())
    assert collection.failures() == []
    assert links(collection) == links(mined_sample)
    assert blind.returncode == 0
    assert "to another worker" in log
    assert log.endswith(" INFO Stopped\n")
    assert "\x1b" not in log


def test_a_job_that_keeps_failing_is_given_up_and_reported_and_the_next_run_does_it(
    collection, conn, sample, vidmine
):
    conn.execute("ALTER TABLE vidmine_data.pictures ADD CONSTRAINT sabotage CHECK (false)")
    failed = vidmine(
        "--database", collection.url, "run", sample / "storm.mp4", "--workers=1", status=1
    )
    assert "Gave up 1 job" in failed.stdout
    assert "sabotage" in collection.failures(["job"])[0].reason
    assert collection.video("storm.mp4").status == "pending"
    conn.execute("ALTER TABLE vidmine_data.pictures DROP CONSTRAINT sabotage")
    assert collection.run(workers=1).given_up == ()
    assert collection.video("storm.mp4").status == "ready"


def test_a_worker_stops_when_the_database_is_upgraded_under_it(collection, conn, sample):
    with started(collection.url, "worker", "--workers=1") as worker:
        wait_for(collection.workers)
        conn.execute("UPDATE vidmine_data.alembic_version SET version_num = '9999'")
        collection.add(sample)
        assert "newer than this vidmine" in worker.communicate(timeout=60)[1]
    assert worker.returncode == 1
    assert collection.totals().pending == 6


def test_only_a_job_whose_lock_is_free_is_rescued(collection, conn, sample):
    collection.add(sample / "storm.mp4")
    conn.execute("SET search_path = vidmine_jobs")
    job = scalar(conn, "UPDATE procrastinate_jobs SET status = 'doing' RETURNING id")
    with conn.transaction():
        planner.lock_until_commit(conn, planner.Lock.JOB, job)
        planner.rescue(conn, stopped=True)
        assert collection.stages()[0].running == 1
    planner.rescue(conn, stopped=True)
    assert (collection.stages()[0].running, collection.stages()[0].waiting) == (0, 1)


def test_mining_catches_up_between_waves_of_reading(collection, conn, sample, monkeypatch):
    monkeypatch.setattr(planner, "WAVE", 1)
    monkeypatch.setattr(reading, "LARGE_BYTES", 0)
    collection.add(sample)
    conn.execute("SET search_path = vidmine_jobs")
    finish = "DELETE FROM procrastinate_jobs RETURNING args ->> 'stage'"
    assert collection.stages()[0].waiting == 6
    assert conn.execute(finish).fetchall() == [("read",)]
    assert planner.plan(conn)
    assert ("read",) not in conn.execute(finish).fetchall()


names = st.lists(st.text("ab", min_size=1, max_size=2), min_size=1, max_size=3).map("/".join)


@given(folder=names, rest=names)
def test_a_mount_applies_to_whole_folders_and_the_deepest_wins(folder, rest):
    mounts = parse_mounts([f"/m/{folder}=/deep", "/m=/shallow"])
    assert str(local_path(f"/m/{folder}/{rest}".encode(), mounts)) == f"/deep/{rest}"
    assert str(local_path(f"/m/{folder}x", mounts)) == f"/shallow/{folder}x"
    assert str(local_path(f"/media/{rest}", mounts)) == f"/media/{rest}"


def test_a_mount_needs_both_sides():
    with pytest.raises(UsageError, match="is written"):
        parse_mounts(["/media"])
