"""The stage that compares: what it decodes, and what a kill does to it."""

from contextlib import suppress

import psutil
import psycopg
import pytest

from tests.support.ffmpeg import ffmpeg
from tests.support.footage import scene, write
from tests.support.settling import compared, settle
from tests.workers.processes import started, wait_for
from vidmine_db.db import scalar
from vidmine_db.media.access import here
from vidmine_db.pipeline.duplicates import comparing

WAITING_TO_STORE = """
    SELECT EXISTS (SELECT FROM pg_stat_activity
                   WHERE datname = current_database() AND wait_event_type = 'Lock'
                     AND query LIKE '%INSERT INTO vidmine_data.comparisons%')"""
STORED = "SELECT count(*) FROM vidmine_data.comparisons"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("group")
    write(folder / "original.mp4", scene(1, 5), crf=18)
    copies = ("-s 128x72 a.mp4", "-s 160x90 b.mp4", "-crf 32 c.mp4")
    ffmpeg(folder, "-i original.mp4" + "".join(f" -preset veryfast {it}" for it in copies))
    return folder


def advice(rows):
    return sorted(row.advice for row in rows)


def test_a_keeper_is_decoded_once_for_a_group_that_needs_more_memory_than_a_file_may(
    collection, folder, monkeypatch
):
    settle(collection, folder)
    collection.change_setting("decode.memory_mb", 512)
    monkeypatch.setattr(comparing, "BYTES_A_FILE", 200 << 20)
    call, passes = here.decoder.call, []

    def counted(function, path, limits, *arguments):
        passes.extend([path.name] * (function == comparing.COMPARE_FILES))
        return call(function, path, limits, *arguments)

    monkeypatch.setattr(here.decoder, "call", counted)
    assert advice(compared(collection)) == ["drop", "drop", "drop", "keep"]
    assert passes.count("original.mp4") == 1


def test_a_kill_while_comparing_drops_nothing_and_the_next_request_finishes(collection, folder):
    settle(collection, folder)
    with psycopg.connect(collection.url) as blocker:
        # This holds the worker at the worst moment: it has compared, and has stored nothing.
        blocker.execute("SELECT FROM vidmine_data.contents FOR UPDATE")
        with started(collection.url, "duplicates", "--workers", 1) as command:
            wait_for(lambda: scalar(collection.conn, WAITING_TO_STORE))
            for process in (command, *psutil.Process(command.pid).children(recursive=True)):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
    assert scalar(collection.conn, STORED) == 0
    assert advice(collection.duplicates(compare=False)) == ["review"] * 4
    assert advice(collection.duplicates(workers=1)) == ["drop", "drop", "drop", "keep"]
