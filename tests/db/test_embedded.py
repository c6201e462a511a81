import os
import pwd
import signal
import stat
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from vidmine_db.db import scalar
from vidmine_db.db.account import Account
from vidmine_db.db.connection import open_connection
from vidmine_db.db.embedded import EmbeddedServer
from vidmine_db.errors import VidmineError

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root, to act as another user")


def show(server, setting):
    with open_connection(server.url) as conn:
        return scalar(conn, f"SHOW {setting}")


@pytest.mark.parametrize("name", ["my videos", "long " * 40 + "视频, 'quoted' $HOME"])
def test_it_runs_in_any_folder_and_only_its_owner_can_reach_it(home, name, monkeypatch):
    monkeypatch.setenv("LC_ALL", "xx_XX.nonsense")
    monkeypatch.setenv("PGPORT", "1")
    before = home.parent.stat().st_mode
    server = EmbeddedServer(home / name)
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: EmbeddedServer(home / name).start(), range(3)))
    sockets = show(server, "unix_socket_directories").strip('"')
    assert show(server, "listen_addresses") == ""
    assert stat.S_IMODE(os.stat(sockets).st_mode) == 0o700
    assert home.parent.stat().st_mode == before
    if os.geteuid() == 0:
        nobody = pwd.getpwnam("nobody")
        assert not Account(nobody.pw_uid, nobody.pw_gid).can_execute(sockets)
    assert server.stop()
    assert not server.stop()


@as_root
def test_root_is_told_why_a_private_folder_will_not_do(tmp_path):
    tmp_path.chmod(0o700)
    with pytest.raises(VidmineError, match="may not enter"):
        EmbeddedServer(tmp_path / "home").start()
    assert stat.S_IMODE(tmp_path.stat().st_mode) == 0o700
    assert not (tmp_path / "home").exists()


def test_a_file_is_no_home(home):
    home.write_text("")
    with pytest.raises(VidmineError, match="cannot run in"):
        EmbeddedServer(home).start()


def test_stopping_what_never_ran_succeeds_and_creates_nothing(home, vidmine):
    assert "not running" in vidmine("--home", home, "db", "stop").stderr
    assert not home.exists()


def test_it_recovers_from_a_kill_during_its_first_start_and_from_a_crash(home, vidmine):
    first = subprocess.Popen([sys.executable, "-m", "vidmine_db", "--home", home, "db", "start"])
    while not (home / "postgres" / "data.partial" / "PG_VERSION").exists():
        assert first.poll() is None
        time.sleep(0.005)
    first.send_signal(signal.SIGKILL)
    first.wait()
    vidmine("--home", home, "sql", "CREATE TABLE kept AS SELECT 7 AS n")
    EmbeddedServer(home).stop("immediate")
    assert vidmine("--home", home, "sql", "TABLE kept").stdout.split() == ["n", "7"]
