import json
import shutil
import signal

import psutil
import pytest

import vidmine_db
from tests.support.footage import scene, write
from tests.support.sample import all_rows, links
from tests.support.settling import settle
from tests.workers.processes import started, wait_for
from vidmine_db.db import scalar


def test_one_command_mines_a_folder_and_a_second_changes_no_row(
    home, sample, mined_sample, vidmine, tmp_path
):
    (tmp_path / "notes.mp4").write_text("no video")
    first = vidmine("--home", home, "run", sample, tmp_path, "--workers=3", status=3)
    assert f"Links found:     {len(links(mined_sample))}\n" in first.stdout
    assert f"Refused 1 input:\n  {tmp_path / 'notes.mp4'}: " in first.stdout
    assert f"vidmine --home {home} copies" in first.stdout
    assert "read: 0 of 7 files" in first.stderr
    with vidmine_db.connect(home=home) as collection:
        assert links(collection) == links(mined_sample) != []
        # A row's xmin is the transaction that last wrote it.
        before = all_rows(collection.conn, "vidmine_data", "r", "xmin::text, t::text")
        second = vidmine("--home", home, "run", sample, tmp_path, status=3)
        assert all_rows(collection.conn, "vidmine_data", "r", "xmin::text, t::text") == before
    assert "Added 0 videos" in second.stdout
    assert second.stderr == ""
    assert "notes.mp4" in vidmine("--home", home, "status").stdout
    stages = json.loads(vidmine("--home", home, "status", "--format", "json").stdout)
    assert stages[0]["stage"] == "read"
    assert stages[0]["done_last_hour"] > 0
    assert not any(stage["waiting"] or stage["running"] for stage in stages)


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGINT])
def test_a_run_that_is_stopped_leaves_no_process_and_finishes_when_started_again(
    collection, sample, mined_sample, blow
):
    with started(collection.url, "run", sample) as run:
        wait_for(lambda: any(worker.stage for worker in collection.workers()))
        children = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(blow)
        assert "Traceback" not in run.communicate()[1]
    assert run.returncode == (130 if blow == signal.SIGINT else -blow)
    wait_for(lambda: not any(map(is_alive, children)))
    summary = collection.run(workers=1)
    assert (summary.refused, summary.given_up) == ((), ())
    assert links(collection) == links(mined_sample)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_work_is_queued_in_the_transaction_that_records_the_videos(collection, conn, sample):
    jobs = "SELECT count(*) FROM vidmine_jobs.procrastinate_jobs"
    with conn.transaction(force_rollback=True):
        collection.add(sample)
        assert scalar(conn, jobs) > 0
    assert (scalar(conn, jobs), collection.totals().videos) == (0, 0)


def test_equal_bytes_are_one_content_and_other_bytes_at_a_path_lose_the_old_links(
    collection, conn, tmp_path
):
    original = write(tmp_path / "a.mp4", scene(1))
    shutil.copy(original, tmp_path / "b.mp4")
    write(tmp_path / "c.mp4", scene(1), size=(192, 108))
    settle(collection, tmp_path)
    assert scalar(conn, "SELECT count(*) FROM vidmine_data.contents") == 2
    write(tmp_path / "c.mp4", scene(2))
    settle(collection, tmp_path)
    assert [link[:3] for link in links(collection)] == [("a.mp4", "b.mp4", "identical")]
    assert scalar(conn, "SELECT count(*) FROM vidmine_data.contents") == 2


def test_removing_videos_forgets_all_that_was_derived_and_no_file(collection, conn, sample):
    settle(collection, sample)
    gone = collection.video_id("launch.mp4")
    assert collection.remove("launch.mp4") == 1
    assert not any("launch.mp4" in link for link in links(collection))
    columns = conn.execute("""
        SELECT table_name, column_name FROM information_schema.columns
        WHERE table_schema = 'vidmine' AND column_name IN ('video_id', 'video_a', 'video_b')
    """)
    for view, column in columns.fetchall():
        assert not scalar(conn, f"SELECT true FROM vidmine.{view} WHERE {column} = %s", [gone]), (
            view
        )
    assert collection.remove(under=[sample.with_name(sample.name[:-1])]) == 0
    assert collection.remove(under=[sample]) == 5
    assert scalar(conn, "SELECT count(*) FROM vidmine_data.contents") == 0
    assert (sample / "launch.mp4").exists()
    settle(collection)
    assert collection.totals().videos == 42


def test_a_failed_file_is_tried_again_only_when_asked(collection, tmp_path):
    (tmp_path / "empty.mp4").touch()
    settle(collection, tmp_path)
    (failure,) = collection.failures()
    assert (failure.kind, failure.path) == ("file", str(tmp_path / "empty.mp4"))
    assert "empty" in failure.reason
    collection.add(tmp_path)
    assert collection.video(failure.video_id).status == "failed"
    assert collection.retry() == 1
    assert collection.video(failure.video_id).status == "pending"
    assert collection.stages()[0].waiting == 1
