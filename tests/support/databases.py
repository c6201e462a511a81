"""A real PostgreSQL for every test: the embedded one, or that at VIDMINE_TEST_DATABASE_URL.

The URL's role must be a superuser, because tests create databases and roles of their own.
"""

import os
import shutil
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path

import pytest
from psycopg.conninfo import make_conninfo

import vidmine_db
from vidmine_db.db.address import Address
from vidmine_db.db.connection import open_connection
from vidmine_db.db.embedded import EmbeddedServer


@contextmanager
def open_folder():
    """A folder that the server's account can enter, which under root `tmp_path` is not."""
    path = Path(tempfile.mkdtemp(prefix="vidmine-test-"))
    path.chmod(0o755)
    try:
        yield path
    finally:
        for pid_file in path.rglob("postmaster.pid"):
            EmbeddedServer(pid_file.parents[2]).stop("immediate")
        shutil.rmtree(path)


@pytest.fixture
def home():
    """A place for an embedded server of the test's own, which is stopped afterwards."""
    with open_folder() as folder:
        yield folder / "home"


@pytest.fixture(scope="session")
def server_url():
    if url := os.environ.get("VIDMINE_TEST_DATABASE_URL"):
        yield url
        return
    with open_folder() as folder:
        server = EmbeddedServer(folder / "home")
        server.start()
        with open_connection(server.url) as conn:
            conn.execute("ALTER SYSTEM SET fsync = off")
            conn.execute("SELECT pg_reload_conf()")
        yield server.url


@contextmanager
def database(server_url, template="template0"):
    name = f"vidmine_test_{uuid.uuid4().hex}"
    with open_connection(server_url) as conn:
        conn.execute(f"CREATE DATABASE {name} TEMPLATE {template} ENCODING 'UTF8'")
    try:
        yield name, make_conninfo(server_url, dbname=name)
    finally:
        with open_connection(server_url) as conn:
            conn.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def empty_url(server_url):
    """A database without our schema."""
    with database(server_url) as (_, url):
        yield url


@pytest.fixture(scope="session")
def new_collection(server_url):
    """`with new_collection() as collection:` gives an empty collection, in any fixture's scope."""

    @contextmanager
    def make():
        with database(server_url, template) as (_, url), vidmine_db.connect(url) as collection:
            yield collection

    with database(server_url) as (template, template_url):
        Address(template_url).upgrade()
        yield make


@pytest.fixture
def collection(new_collection):
    with new_collection() as opened:
        yield opened


@pytest.fixture
def conn(collection):
    return collection.conn
