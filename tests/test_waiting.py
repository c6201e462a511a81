"""A command that takes long says so on a terminal, and leaves no trace of that."""

import os
import subprocess
import sys
from contextlib import redirect_stderr

from vidmine_db.cli import waiting
from vidmine_db.cli.output import say
from vidmine_db.cli.waiting import ERASE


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
