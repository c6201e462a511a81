"""A command or call that takes long says so on a terminal, and leaves no trace of that."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stderr, suppress
from dataclasses import replace

import pytest

from tests.pipeline.keywords.videos import insert
from tests.support.settling import settle
from vidmine_db import waiting
from vidmine_db.cli.output import say
from vidmine_db.waiting import ERASE
from vidmine_db.workers import supervisor


def test_a_slow_command_counts_the_seconds_and_then_erases_them(collection):
    collection.sql("SELECT pg_advisory_lock(7)")
    query = "SELECT 'done' AS state FROM pg_advisory_lock(7)"
    command = [sys.executable, "-m", "vidmine_db", "--database", collection.url, "sql", query]
    screen, terminal = os.openpty()
    with subprocess.Popen(command, stdout=terminal, stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while b"Working" not in shown:
            shown += os.read(screen, 1000)
        collection.sql("SELECT pg_advisory_unlock(7)")
        while b"done" not in shown:
            shown += os.read(screen, 1000)
    os.close(screen)
    assert process.returncode == 0
    assert b"Working" not in shown.rpartition(ERASE.encode())[2]


def test_the_count_comes_back_after_a_message(monkeypatch):
    monkeypatch.setattr(waiting, "PATIENCE_S", 0)
    screen, terminal = os.openpty()
    with open(terminal, "w") as stream, redirect_stderr(stream), waiting.waiting():
        say("Half way.")
        shown = b""
        while b"Working" not in shown.partition(b"Half way.")[2]:
            shown += os.read(screen, 1000)
    os.close(screen)
    assert b"Half way.\r\n" + ERASE.encode() + b"Working" in shown


def on_a_terminal(call):
    """All that a call writes to standard error."""

    def read():
        shown = b""
        with suppress(OSError):  # Linux reports the other end's closing as an error.
            while more := os.read(screen, 1000):
                shown += more
        return shown.decode()

    screen, terminal = os.openpty()
    with ThreadPoolExecutor(1) as reader:
        shown = reader.submit(read)
        with open(terminal, "w") as stream, redirect_stderr(stream):
            call()
    os.close(screen)
    return shown.result()


@pytest.fixture
def video(collection, conn):
    video = insert(conn, "Etna volcano", day=0)
    settle(collection)
    return video


def test_python_calls_show_a_bar_on_a_terminal_alone(
    collection, video, tmp_path, monkeypatch, capfd
):
    monkeypatch.setattr(waiting, "PATIENCE_S", 0)
    monkeypatch.setenv("TERM", "xterm")
    assert "0 of 1 job" in on_a_terminal(lambda: collection.take_out(video))
    assert " MB" in on_a_terminal(lambda: collection.backup(tmp_path / "a.zip"))
    assert " MB" in on_a_terminal(lambda: collection.restore(tmp_path / "a.zip", replace=True))

    reports = []
    own = on_a_terminal(lambda: collection.backup(tmp_path / "b.zip", on_progress=reports.append))
    assert reports and own == ""
    collection.put_back(video)
    collection.backup(tmp_path / "c.zip")
    assert capfd.readouterr() == ("", "")


def test_python_calls_work_in_a_program_without_standard_error(collection, video, monkeypatch):
    monkeypatch.setattr(sys, "stderr", None)
    collection.take_out(video)
    assert [hit.video_id for hit in collection.search("volcano")] == [video]


def test_a_small_change_starts_no_worker(collection, video, monkeypatch):
    monkeypatch.setattr(supervisor, "worker_pool", None)
    collection.judge_keyword(video, "lava", "accept")
    assert [hit.video_id for hit in collection.search("lava")] == [video]
    assert not any(stage.waiting for stage in collection.stages())


def test_a_worker_does_what_fails_in_the_callers_process(collection, video, monkeypatch):
    broken = [replace(stage, run=lambda conn, part: 1 / 0) for stage in supervisor.TEXT]
    monkeypatch.setattr(supervisor, "TEXT", broken)
    collection.take_out(video)
    assert collection.event_of(video).size == 1
    assert collection.failures() == []
