import uuid
from contextlib import contextmanager

from psycopg.conninfo import make_conninfo

from vidmine_db.db.connection import open_connection

# An argument of each type that the public functions require.
ARGUMENTS = {
    "bigint": "1::bigint",
    "integer": "1",
    "integer[]": "'{1,2,3}'::int[]",
    "text": "'rocket'",
    "bigint[]": "'{1,2,3}'::bigint[]",
}


@contextmanager
def as_new_role(url):
    """A role without any rights, and the URL that logs in as it."""
    role, password = f"vidmine_test_{uuid.uuid4().hex}", uuid.uuid4().hex
    with open_connection(url) as conn:
        conn.execute(f"CREATE ROLE {role} LOGIN PASSWORD '{password}'")
        try:
            yield role, make_conninfo(url, user=role, password=password)
        finally:
            conn.execute(f"DROP OWNED BY {role} CASCADE; DROP ROLE {role}")
