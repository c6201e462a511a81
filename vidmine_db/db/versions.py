"""Tell whether a database and this code are of the same release, without importing Alembic."""

import re
from enum import Enum

import psycopg

from vidmine_db.db import sql_files
from vidmine_db.db.connection import Connection, scalar
from vidmine_db.errors import VidmineError


class SchemaState(Enum):
    """How a database's schema stands to this code. The value tells the user what to do."""

    EMPTY = (
        "The database holds no collection yet. "
        "Create one with `vidmine db upgrade` or `vidmine run`."
    )
    OLDER = (
        "The database is older than this vidmine. "
        "Stop the workers, and have its owner run `vidmine db upgrade`."
    )
    CURRENT = ""
    NEWER = "The database is newer than this vidmine. Install the release that upgraded it."


def version_of(conn: Connection) -> SchemaState:
    """Compare the stored revision and definitions with ours."""
    try:
        with conn.transaction():
            if not scalar(conn, "SELECT to_regclass('vidmine.version')"):
                return SchemaState.EMPTY
            row = conn.execute("TABLE vidmine.version").fetchone()
    except psycopg.errors.InsufficientPrivilege:
        raise VidmineError(
            f"The role {conn.info.user!r} may not read this collection. "
            f"Its owner can run `vidmine db grant analyst {conn.info.user}`."
        ) from None
    assert row
    revision, definitions, *applied_by = row
    known = sql_files.revisions()
    if (revision, definitions) == (known[-1], sql_files.definitions_digest()):
        return SchemaState.CURRENT
    # A digest has no order, so the release tells whose views and functions are the later ones.
    if revision not in known or (applied_by and _numbers(applied_by[0]) > _numbers(release())):
        return SchemaState.NEWER
    return SchemaState.OLDER


def release() -> str:
    """The version of this package, such as 0.1.0."""
    from importlib import metadata  # Slow to import, and a query seldom needs it.

    return metadata.version("vidmine-db")


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:3]]


def require_current(version: SchemaState) -> None:
    """Refuse any database but one of this release, and say what to do."""
    if version is not SchemaState.CURRENT:
        raise VidmineError(version.value)
