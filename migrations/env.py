"""Alembic's entry point: lock, run the revisions, then apply the views and functions in sql/.

Revisions never read sql/, so a released one keeps its meaning when a view changes.
"""

import os
import sys

import psycopg
import sqlalchemy as sa
from alembic import context
from alembic.operations import Operations

from vidmine_db.db import migrate, sql_files, versions
from vidmine_db.db.connection import first_line
from vidmine_db.db.locks import Lock
from vidmine_db.db.models import SCHEMA, metadata
from vidmine_db.errors import VidmineError

PREPARE = f"""
SELECT pg_advisory_xact_lock({Lock.MIGRATE.value}, 0);
CREATE SCHEMA IF NOT EXISTS {SCHEMA};
CREATE SCHEMA IF NOT EXISTS vidmine;
"""

RECORD = f"""
CREATE OR REPLACE VIEW vidmine.version AS
SELECT version_num::text AS revision, '{sql_files.definitions_digest()}'::text AS definitions,
       '{versions.release()}'::text AS release
FROM {SCHEMA}.alembic_version;
COMMENT ON VIEW vidmine.version IS 'The release of the schema. Code of another release refuses it.';
COMMENT ON COLUMN vidmine.version.revision IS 'The last migration of the tables.';
COMMENT ON COLUMN vidmine.version.definitions IS 'A digest of the views and functions.';
COMMENT ON COLUMN vidmine.version.release IS 'The version of vidmine that applied them.';
"""


def run(connection: sa.Connection | None) -> None:
    """Migrate over a connection or, without one, print the SQL."""
    context.configure(
        connection=connection,
        dialect_name="postgresql",
        dialect_opts={"paramstyle": "named"},
        literal_binds=connection is None,
        target_metadata=metadata,
        version_table_schema=SCHEMA,
        include_schemas=True,
        include_name=lambda name, kind, _: kind != "schema" or name == SCHEMA,
    )
    migration = context.get_context()
    # `alembic current`, `check` and `revision` have no destination, and must change nothing.
    if not migration.opts.get("destination_rev"):
        context.run_migrations()
        return
    with context.begin_transaction():
        with Operations.context(migration):
            migrate.run_script(PREPARE)
        conn = connection.connection.driver_connection if connection else None
        if conn and versions.version_of(conn) is versions.SchemaState.NEWER:
            versions.require_current(versions.SchemaState.NEWER)
        context.run_migrations()
        reached = (
            migration.get_current_revision() if connection else context.get_revision_argument()
        )
        if reached == sql_files.revisions()[-1]:
            with Operations.context(migration):
                apply_definitions()


def apply_definitions() -> None:
    """Create or replace the views, functions and triggers."""
    try:
        for script in (RECORD, *sql_files.definitions()):
            migrate.run_script(script)
    except psycopg.errors.InvalidTableDefinition as error:
        # Views only ever gain columns, so one that ours cannot replace is a later one.
        raise VidmineError(
            f"The database's views are newer than this vidmine ({first_line(error)}). "
            "Install the release that upgraded it."
        ) from error


if context.is_offline_mode():
    run(None)
elif given := context.config.attributes.get("connection"):
    run(given)
else:
    url = context.get_x_argument(as_dictionary=True).get("url")
    url = url or os.environ.get("VIDMINE_DATABASE_URL")
    if not url:
        sys.exit("Name the database in VIDMINE_DATABASE_URL, or with `alembic -x url=URL`.")
    try:
        with migrate.transaction(url) as opened:
            run(opened)
    except VidmineError as error:
        sys.exit(str(error))
