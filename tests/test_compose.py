"""docker-compose.yml, as far as it can be tried without a Docker engine."""

import os
import re
import shutil
import socket
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import ExitStack
from pathlib import Path

import pytest
import yaml

import vidmine_db
from tests.support.sample import links
from tests.workers.processes import wait_for, wait_until_done
from vidmine_db.db.account import Account
from vidmine_db.db.embedded import EmbeddedServer
from vidmine_db.errors import VidmineError

PROJECT = Path(__file__).parents[1]
COMPOSE = (PROJECT / "docker-compose.yml").read_text()
SECRETS = {
    "VIDMINE_OWNER_PASSWORD": "owner-secret",
    "VIDMINE_WORKER_PASSWORD": "worker-secret@/%",
    "VIDMINE_TOKEN": "a-token-for-the-explorer",
}
VARIABLES = SECRETS | {"VIDMINE_MEDIA": "/srv/videos", "VIDMINE_USER": "10001:10001"}


@pytest.mark.skipif(not shutil.which("docker-compose"), reason="docker-compose is not installed")
@pytest.mark.parametrize("missing", [None, *SECRETS])
def test_the_file_is_valid_with_every_secret_and_only_so(missing):
    given = {name: value for name, value in VARIABLES.items() if name != missing}
    done = subprocess.run(
        ["docker-compose", "--env-file", os.devnull, "config", "--quiet"],
        cwd=PROJECT,
        env={"PATH": os.environ["PATH"]} | given,
        capture_output=True,
        text=True,
    )
    assert (done.returncode == 0) == (missing is None), done.stderr
    assert (missing or "") in done.stderr


def services(text=COMPOSE):
    filled = re.sub(r"\$\{(\w+):[^}]*\}", lambda found: VARIABLES[found[1]], text)
    return yaml.safe_load(filled)["services"]


def test_nothing_runs_as_root_listens_beyond_loopback_or_writes_to_the_media():
    for service in services().values():
        assert service["user"].partition(":")[0] not in ("0", "root")
        assert all(port.startswith("127.0.0.1:") for port in service.get("ports", []))
    for name in ("worker", "explorer"):
        assert all(volume["read_only"] for volume in services()[name]["volumes"])


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def status_of(url):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(url) as response:
            return response.status
    except urllib.error.HTTPError as error:
        return error.code
    except OSError:
        return None


def start_database(service, home, port, stack):
    """Do what PostgreSQL's image does, with our own copy of its programs."""
    embedded, account = EmbeddedServer(home), Account.for_server()
    home.mkdir()
    home.chmod(0o755)
    programs, folder, settings = embedded._programs, home / "server", service["environment"]
    account.private_folder(folder)
    (folder / "password").write_text(settings["POSTGRES_PASSWORD"])
    (folder / "password").chmod(0o644)
    options = [f"--username={settings['POSTGRES_USER']}", f"--pwfile={folder / 'password'}"]
    options += ["--auth=scram-sha-256", "--encoding=UTF8", "--no-sync"]
    assert account.run([programs / "initdb", *options], data=folder / "data").returncode == 0
    flags = " ".join([*service["command"][1:], f"-h 127.0.0.1 -p {port} -k ''"])
    start = [programs / "pg_ctl", "start", "-l", folder / "log", "-o", flags]
    assert account.run(start, data=folder / "data").returncode == 0
    stack.callback(
        account.run, [programs / "pg_ctl", "stop", "-m", "immediate"], data=folder / "data"
    )

    env = os.environ | settings | {"PATH": f"{programs}:{os.environ['PATH']}", "PGPORT": str(port)}
    env |= {
        "PGHOST": "127.0.0.1",
        "PGUSER": env["POSTGRES_USER"],
        "PGPASSWORD": env["POSTGRES_PASSWORD"],
    }
    script = PROJECT / service["volumes"][1].partition(":")[0]
    for command in (
        ["createdb", settings["POSTGRES_DB"]],
        ["psql", "-X", "-v", "ON_ERROR_STOP=1", "-f", script, settings["POSTGRES_DB"]],
        service["healthcheck"]["test"][1:],
    ):
        subprocess.run(command, env=env, check=True)


def test_its_commands_bring_up_a_working_site(home, sample, mined_sample):
    database_port, web_port = free_port(), free_port()
    local = COMPOSE.replace("@db:5432", f"@127.0.0.1:{database_port}")
    site = services(local.replace("0.0.0.0, --port=8000", f"127.0.0.1, --port={web_port}"))

    def environment(name):
        path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
        return os.environ | {"PATH": path} | site[name]["environment"]

    with ExitStack() as stack:
        start_database(site["db"], home, database_port, stack)
        subprocess.run(site["migrate"]["command"], env=environment("migrate"), check=True)
        running = [
            subprocess.Popen(
                site[name]["command"], env=environment(name), stderr=subprocess.PIPE, text=True
            )
            for name in ("worker", "worker", "explorer")
        ]
        for process in running:
            stack.callback(process.kill)
        subprocess.run(["vidmine", "add", sample], env=environment("worker"), check=True)
        url = site["migrate"]["environment"]["VIDMINE_DATABASE_URL"]
        with pytest.raises(VidmineError, match="password"):
            vidmine_db.connect(url)
        with vidmine_db.connect(
            f"{url}?password={SECRETS['VIDMINE_OWNER_PASSWORD']}"
        ) as collection:
            wait_until_done(collection)
            assert collection.failures() == []
            assert links(collection) == links(mined_sample)
        assert wait_for(lambda: status_of(f"http://127.0.0.1:{web_port}/health")) == 200
        for process in running:
            process.terminate()
            assert "secret" not in process.communicate(timeout=30)[1]
