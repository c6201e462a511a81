"""Run Alembic. `migrations/env.py` does the work, so plain `alembic upgrade head` is the same."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
import sqlalchemy as sa
from alembic import command, op
from alembic.config import Config
from alembic.util import CommandError

from vidmine_db.db.connection import open_connection, timeouts_off
from vidmine_db.db.sql_files import MIGRATIONS
from vidmine_db.errors import UsageError


@contextmanager
def transaction(url: str) -> Iterator[sa.Connection]:
    """One SQLAlchemy transaction, whose failures surface as psycopg's own errors."""
    with open_connection(url) as conn:
        conn.execute(timeouts_off(conn, "SESSION"))
        conn.autocommit = False
        engine = sa.create_engine(
            "postgresql+psycopg://", creator=lambda: conn, poolclass=sa.NullPool
        )
        try:
            with engine.begin() as connection:
                yield connection
        except sa.exc.DBAPIError as error:
            if isinstance(error.orig, psycopg.Error):
                raise error.orig from None
            raise


def upgrade(connection: sa.Connection, revision: str = "head") -> None:
    """Migrate within the caller's transaction."""
    config = _config()
    config.attributes["connection"] = connection
    command.upgrade(config, revision)


def upgrade_script(start: str | None) -> str:
    """The SQL that would take a database from a revision, or from nothing, to this release."""
    script = io.StringIO()
    try:
        command.upgrade(_config(script), f"{start}:head" if start else "head", sql=True)
    except CommandError as error:
        raise UsageError(str(error)) from None
    return script.getvalue()


def run_script(script: str) -> None:
    """In a migration, run SQL as written: SQLAlchemy would take its `%` and `:` for parameters."""
    context = op.get_context()
    if context.as_sql:
        context.impl.static_output(script)
    else:
        op.get_bind().connection.cursor().execute(script)


def _config(output: io.StringIO | None = None) -> Config:
    config = Config(output_buffer=output)
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config
