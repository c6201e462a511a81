"""Open connections, all with the same session settings, and keep passwords out of messages."""

from enum import IntEnum
from typing import Any, TypeAlias

import psycopg
from psycopg.abc import Params
from psycopg.conninfo import conninfo_to_dict

from vidmine_db.errors import UsageError, VidmineError

Connection: TypeAlias = psycopg.Connection[tuple[Any, ...]]

OLDEST_SERVER = 15
CONNECT_TIMEOUT_S = 15

# Compiling a plan takes longer than running any of ours.
SESSION = "SET TimeZone = 'UTC'; SET DateStyle = 'ISO'; SET jit = off"


class Lock(IntEnum):
    """The first key of our two-key advisory locks, set far from other programs' small numbers."""

    MIGRATE = 0x76690001
    PLAN = 0x76690002
    JOB = 0x76690003
    DECODE = 0x76690004
    ADD = 0x76690005
    GRAPHS = 0x76690030
    EVENTS = 0x76690050  # These two are also taken by triggers.
    CLASSES = 0x76690060
    VOCABULARY = 0x76690040
    WINDOW = 0x76690041


class UnreachableError(VidmineError):
    """The server does not answer, or will not let us in."""


def parse_url(url: str) -> dict[str, Any]:
    """Turn a libpq or SQLAlchemy URL into connection parameters."""
    try:
        parameters = conninfo_to_dict(url.replace("postgresql+psycopg://", "postgresql://", 1))
    except psycopg.ProgrammingError:
        # libpq's own message quotes the URL, password and all.
        raise UsageError(
            "The database URL is malformed. Write postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
            "with any of @ : / % in the password percent-encoded."
        ) from None
    ports = str(parameters.get("port", "")).replace(",", "")
    hosts = str(parameters.get("host", ""))
    # A bare @ or / makes libpq take a piece of the password for the host or the port.
    if (ports and not ports.isdigit()) or ("@" in hosts[1:] and not hosts.startswith("/")):
        raise UsageError(
            "The database URL's host or port is malformed. "
            "Percent-encode any of @ : / % in the password."
        )
    defaults = {"connect_timeout": CONNECT_TIMEOUT_S, "fallback_application_name": "vidmine"}
    return defaults | parameters | {"client_encoding": "utf8"}


def open_connection(url: str) -> Connection:
    """Connect in autocommit mode. Group statements with `conn.transaction()`."""
    try:
        # A prepared statement keeps one plan, while our tables grow a millionfold within a run.
        conn = psycopg.connect(**parse_url(url), autocommit=True, prepare_threshold=None)
    except psycopg.OperationalError as error:
        raise UnreachableError(f"Cannot reach the database: {first_line(error)}") from None
    version, encoding = conn.info.server_version, conn.info.parameter_status("server_encoding")
    if version < OLDEST_SERVER * 10_000 or encoding != "UTF8":
        conn.close()
        raise VidmineError(
            f"vidmine needs PostgreSQL {OLDEST_SERVER} or later and a UTF8 database; "
            f"this is PostgreSQL {version // 10_000} with {encoding}."
        )
    conn.execute(SESSION)
    return conn


def scalar(conn: Connection, query: str, params: Params | None = None) -> Any:
    """The first column of the first row, or None when there is no row."""
    row = conn.execute(query, params).fetchone()
    return row[0] if row else None


def lock_until_commit(conn: Connection, kind: int, key: int = 0) -> None:
    """Wait for an advisory lock, and hold it to the end of the transaction."""
    conn.execute("SELECT pg_advisory_xact_lock(%s::int, %s::int)", [int(kind), key])


def first_line(error: BaseException) -> str:
    """An error's message without the hints and context that follow it."""
    return str(error).strip().partition("\n")[0] or type(error).__name__
