"""The rights of analysts and workers."""

from typing import Literal

from psycopg import sql

from vidmine_db.db.connection import Connection, scalar
from vidmine_db.db.sql_files import queries
from vidmine_db.errors import UsageError, VidmineError

Duty = Literal["analyst", "worker"]


def grant(conn: Connection, duty: Duty, role: str) -> None:
    """Grant rights on what exists now, and on whatever later migrations create."""
    statements = queries("roles")
    if not scalar(conn, "SELECT true FROM pg_roles WHERE rolname = %s", [role]):
        raise UsageError(f"There is no role {role!r}. Make it first, with CREATE ROLE.")
    owner, may_grant = conn.execute(statements["owner"]).fetchall()[0]
    if not may_grant:
        raise VidmineError(f"Only the collection's owner, {owner}, can grant rights.")
    names = {"role": role, "owner": owner, "database": conn.info.dbname}
    script = statements["analyst"] + (statements["worker"] if duty == "worker" else "")
    with conn.transaction():
        conn.execute(sql.SQL(script).format(**{k: sql.Identifier(v) for k, v in names.items()}))
