import uuid
from contextlib import contextmanager

from psycopg.conninfo import make_conninfo

from vidmine_db.db.connection import open_connection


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
