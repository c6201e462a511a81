"""Open connections, all with the same session settings, and keep passwords out of messages."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal, TypeAlias

import psycopg
from psycopg.abc import Params
from psycopg.adapt import Dumper
from psycopg.conninfo import conninfo_to_dict

from vidmine_db.errors import UsageError, VidmineError

Connection: TypeAlias = psycopg.Connection[tuple[Any, ...]]

OLDEST_SERVER = 15
CONNECT_TIMEOUT_S = 15

# Compiling a plan takes longer than running any of ours.
SESSION = "SET TimeZone = 'UTC'; SET DateStyle = 'ISO'; SET jit = off"

# SQLSTATEs, or their classes, that waiting can mend: a lost connection, a deadlock, a full disk,
# too many connections, and a server that is stopping or starting.
PASSING_STATES = ("08", "40", "53100", "53300", "57P")


class _ArrayDumper(Dumper):
    """Lets a numpy array be a parameter, which is several times quicker than adapting a list."""

    def dump(self, obj: Any) -> bytes:
        return b"{%s}" % str(obj.tolist())[1:-1].encode()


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
    conn = _connect(url)
    try:
        _require_supported_server(conn)
        _require_own_session(conn, url)
        conn.execute(SESSION)
        conn.adapters.register_dumper("numpy.ndarray", _ArrayDumper)
    except BaseException:
        conn.close()
        raise
    return conn


def _connect(url: str) -> Connection:
    try:
        # A prepared statement keeps one plan, while our tables grow a millionfold within a run.
        return psycopg.connect(**parse_url(url), autocommit=True, prepare_threshold=None)
    except psycopg.OperationalError as error:
        raise UnreachableError(f"Cannot reach the database: {first_line(error)}") from None


def _require_supported_server(conn: Connection) -> None:
    version, encoding = conn.info.server_version, conn.info.parameter_status("server_encoding")
    if version < OLDEST_SERVER * 10_000 or encoding != "UTF8":
        raise VidmineError(
            f"vidmine needs PostgreSQL {OLDEST_SERVER} or later and a UTF8 database; "
            f"this is PostgreSQL {version // 10_000} with {encoding}."
        )


def _require_own_session(conn: Connection, url: str) -> None:
    """Refuse a pooler that passes server processes from client to client. This only reads."""
    query = "SELECT pg_backend_pid()"
    first = scalar(conn, query)
    if first == conn.info.backend_pid:  # A pooler of any kind announces a made-up number.
        return
    # Such a pooler lends a second client the process just used, or else takes its own in turns.
    with _connect(url) as other:
        shared = scalar(other, query) == first
    if shared or any(scalar(conn, query) != first for _ in range(2)):
        raise VidmineError(
            "The database URL leads to a pooler in transaction or statement mode, and vidmine "
            "needs a session of its own for its locks and settings. "
            "Connect to PostgreSQL directly, or through a pool in session mode."
        )


def timeouts_off(conn: Connection, scope: Literal["LOCAL", "SESSION"]) -> str:
    """SQL that lifts the time limits of the role or database, for a transaction or for good."""
    limits = ["statement", "lock", "idle_in_transaction_session", "idle_session"]
    if conn.info.server_version >= 170_000:
        limits.append("transaction")
    return "".join(f"SET {scope} {limit}_timeout = 0;" for limit in limits)


@contextmanager
def untimed_transaction(conn: Connection) -> Iterator[None]:
    """A transaction for our own long work. Queries after it have their time limits again."""
    with conn.transaction():
        conn.execute(timeouts_off(conn, "LOCAL"))
        yield


def require_temporary_tables(conn: Connection) -> None:
    """Refuse a role that may not make the temporary tables that importing and mining need."""
    query = """SELECT format('GRANT TEMP ON DATABASE %I TO %I', current_database(), current_user)
               WHERE NOT has_database_privilege(current_database(), 'TEMP')"""
    if grant := scalar(conn, query):
        raise VidmineError(
            f"The role {conn.info.user!r} may not make temporary tables, which importing and "
            f"mining need. The database's owner can allow it with: {grant}"
        )


def is_outage(error: BaseException) -> bool:
    """Whether an error comes from a state of the server that waiting can mend."""
    if isinstance(error, psycopg.OperationalError):
        return not error.sqlstate or error.sqlstate.startswith(PASSING_STATES)
    return isinstance(error, UnreachableError)


def scalar(conn: Connection, query: str, params: Params | None = None) -> Any:
    """The first column of the first row, or None when there is no row."""
    row = conn.execute(query, params).fetchone()
    return row[0] if row else None


def first_line(error: BaseException) -> str:
    """An error's message without the hints and context that follow it."""
    return str(error).strip().partition("\n")[0] or type(error).__name__
