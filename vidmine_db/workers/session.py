"""The settings of a connection on which jobs are done."""

from contextlib import suppress

import psycopg

from vidmine_db.db.connection import Connection, require_temporary_tables, timeouts_off

SESSION = """
    -- A crash may lose the last commits, but with them the marks that say the work is done.
    SET synchronous_commit = off;
    -- The workers already fill the cores.
    SET max_parallel_workers_per_gather = 0;
    SET work_mem = '64MB';
    -- A job must see what was committed while it waited for a lock.
    SET default_transaction_isolation = 'read committed';
    -- So that the server frees a dead worker's job, even if its machine vanished.
    SET tcp_keepalives_idle = 10;
    SET tcp_keepalives_interval = 5;
    SET tcp_keepalives_count = 3;
"""
# Frees a dead worker's job in mid-query too. A server on Windows refuses it, and does without.
CHECK_CLIENT = "SET client_connection_check_interval = '1s'"


def prepare_for_jobs(conn: Connection) -> None:
    """Change a connection's settings for good, so use one that is not the user's."""
    conn.execute(timeouts_off(conn, "SESSION") + SESSION)
    with suppress(psycopg.errors.InvalidParameterValue):
        conn.execute(CHECK_CLIENT)
    require_temporary_tables(conn)
