"""Servers that are killed, pooled or strict."""

import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

import vidmine_db
from tests.db.roles import as_new_role
from tests.workers.processes import wait_for
from vidmine_db.db import scalar
from vidmine_db.db.connection import UnreachableError, open_connection
from vidmine_db.db.embedded import EmbeddedServer
from vidmine_db.errors import VidmineError

PGBOUNCER = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")


def kill_server(home):
    os.kill(int((home / "postgres/data/postmaster.pid").read_text().split()[0]), signal.SIGKILL)


def answers(url):
    with suppress(psycopg.OperationalError), psycopg.connect(url):
        return True
    return False


def test_a_run_starts_a_killed_server_again(home, sample):
    killed = []

    def kill_once(progress):
        if progress.stage == "read" and not killed:
            killed.append(kill_server(home))

    with vidmine_db.connect(home=home) as collection:
        summary = collection.run(sample / "storm.mp4", workers=1, on_progress=kill_once)
        assert killed
        assert (summary.given_up, collection.video("storm.mp4").status) == ((), "ready")


def test_a_worker_starts_a_killed_server_again_but_not_a_stopped_one(home):
    command = [sys.executable, "-m", "vidmine_db", "--home", home, "worker", "--workers=1"]
    with vidmine_db.connect(home=home) as collection, subprocess.Popen(command) as process:

        def workers():
            with suppress(psycopg.OperationalError, UnreachableError):
                return collection.workers()

        try:
            wait_for(workers)
            kill_server(home)
            wait_for(lambda: not workers())
            wait_for(workers)
        finally:
            process.kill()
    server = EmbeddedServer(home)
    assert server.stop()
    server.revive()
    assert not answers(server.url)


@contextmanager
def pooler(conn, folder, options):
    """The URL of a pgbouncer in front of a connection's database."""
    if not PGBOUNCER:
        pytest.skip("pgbouncer is not installed")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    info = conn.info
    target = f"host={info.host} port={info.port} dbname={info.dbname} user={info.user}"
    target += f" password={info.password}" if info.password else ""
    (folder / "pgbouncer.ini").write_text(
        f"[databases]\npooled = {target}\n[pgbouncer]\nlisten_addr = 127.0.0.1\n"
        f"listen_port = {port}\nunix_socket_dir =\nauth_type = any\n{options}\n"
    )
    # It refuses to run as root, and must be able to enter an embedded server's folder.
    owner = os.stat(info.host).st_uid if info.host.startswith("/") else 65534
    command = [PGBOUNCER, "--quiet", folder / "pgbouncer.ini"]
    with subprocess.Popen(command, user=(owner or 65534) if os.geteuid() == 0 else None) as process:
        try:
            url = make_conninfo(host="127.0.0.1", port=port, dbname="pooled", user=info.user)
            wait_for(lambda: process.poll() is not None or answers(url))
            yield url
        finally:
            process.kill()


@pytest.mark.parametrize("in_turns", [0, 1])
def test_a_pooler_in_transaction_mode_is_refused_and_left_as_it_was(conn, home, in_turns):
    options = f"pool_mode = transaction\nserver_round_robin = {in_turns}"
    with (
        pooler(conn, home.parent, options) as url,
        psycopg.connect(url) as first,
        psycopg.connect(url) as second,
    ):

        def settings_left():
            query = "SELECT array_agg(name) FROM pg_settings WHERE source = 'session'"
            found = {name for it in (first, second) for name in scalar(it, query) or []}
            first.rollback()
            second.rollback()
            return found - {"application_name", "client_encoding"}  # The pooler's own doing.

        assert not settings_left()
        with pytest.raises(VidmineError, match="pooler in transaction"):
            vidmine_db.connect(url)
        assert not settings_left()


def test_a_pooler_in_session_mode_will_do(conn, home, sample):
    with pooler(conn, home.parent, "pool_mode = session") as url, vidmine_db.connect(url) as pooled:
        assert pooled.add(sample / "storm.mp4").new == 1


def test_an_owner_without_temporary_tables_is_told_what_to_grant(empty_url, sample):
    with as_new_role(empty_url) as (role, url), open_connection(empty_url) as admin:
        name = admin.info.dbname
        admin.execute(f"REVOKE TEMP ON DATABASE {name} FROM PUBLIC")
        admin.execute(f"GRANT CREATE ON DATABASE {name} TO {role}")
        with vidmine_db.connect(url) as collection:
            with pytest.raises(VidmineError, match="GRANT TEMP") as refusal:
                collection.add(sample / "storm.mp4")
            admin.execute(str(refusal.value).rpartition(": ")[2])
            assert collection.add(sample / "storm.mp4").new == 1


def test_a_worker_on_a_read_only_database_stops_with_the_cause(collection, conn, vidmine):
    conn.execute(f"ALTER DATABASE {conn.info.dbname} SET default_transaction_read_only = on")
    done = vidmine("--database", collection.url, "worker", "--workers=1", status=1, timeout=120)
    assert "read-only transaction" in done.stderr
    assert "Traceback" not in done.stderr
