"""PostgreSQL: connections, the embedded server, migrations and bulk transfer."""

from vidmine_db.db.connection import Connection, scalar
from vidmine_db.db.sql_files import queries

__all__ = ["Connection", "queries", "scalar"]
