import hashlib
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from procrastinate.schema import SchemaManager

import vidmine_db
from tests.db.roles import as_new_role
from tests.support.databases import database
from vidmine_db.db import migrate, scalar
from vidmine_db.db.address import Address
from vidmine_db.db.connection import open_connection
from vidmine_db.db.models import SCHEMA, metadata
from vidmine_db.errors import VidmineError

PROJECT = Path(__file__).parents[2]

DEFINITIONS = """
    WITH ours AS (SELECT oid FROM pg_namespace WHERE nspname = ANY (%s))
    SELECT pg_get_viewdef(oid) FROM pg_class WHERE relnamespace IN (TABLE ours) AND relkind = 'v'
    UNION ALL SELECT pg_get_functiondef(oid) FROM pg_proc
        WHERE pronamespace IN (TABLE ours) AND prokind <> 'a'
    UNION ALL SELECT conname || pg_get_constraintdef(oid) FROM pg_constraint
        WHERE connamespace IN (TABLE ours)
    UNION ALL SELECT pg_get_indexdef(oid) FROM pg_class
        WHERE relnamespace IN (TABLE ours) AND relkind = 'i'
    UNION ALL SELECT pg_get_triggerdef(t.oid) FROM pg_trigger t JOIN pg_class c ON c.oid = tgrelid
        WHERE relnamespace IN (TABLE ours) AND NOT tgisinternal
    UNION ALL SELECT concat_ws(' ', relname, attname, format_type(atttypid, atttypmod), attnotnull)
        FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
        WHERE relnamespace IN (TABLE ours) AND attnum > 0
    ORDER BY 1
"""


def definitions(url, schemas=("vidmine", "vidmine_data", "vidmine_jobs")):
    with open_connection(url) as conn:
        return conn.execute(DEFINITIONS, [list(schemas)]).fetchall()


def test_the_migrations_build_what_the_models_declare(collection, empty_url):
    options = {
        "include_schemas": True,
        "include_name": lambda name, kind, _: kind != "schema" or name == SCHEMA,
        "version_table_schema": SCHEMA,
    }
    with migrate.transaction(collection.url) as connection:
        assert (
            compare_metadata(MigrationContext.configure(connection, opts=options), metadata) == []
        )
    # Alembic does not compare checks, or the conditions of indexes.
    with migrate.transaction(empty_url) as connection:
        connection.exec_driver_sql(f"CREATE SCHEMA {SCHEMA}")
        metadata.create_all(connection)
    assert set(definitions(empty_url, [SCHEMA])) <= set(definitions(collection.url, [SCHEMA]))


def test_plain_alembic_gives_the_same_database_to_an_owner_who_is_no_superuser(
    collection, empty_url
):
    with as_new_role(empty_url) as (role, url), open_connection(empty_url) as conn:
        conn.execute(f"GRANT CREATE ON DATABASE {conn.info.dbname} TO {role}")
        command = [sys.executable, "-m", "alembic", "upgrade", "head"]
        subprocess.run(
            command, cwd=PROJECT, env=os.environ | {"VIDMINE_DATABASE_URL": url}, check=True
        )
        assert definitions(url) == definitions(collection.url)
        vidmine_db.connect(url).close()


def test_the_printed_sql_gives_the_same_database(collection, empty_url, vidmine):
    script = vidmine("--database", empty_url, "db", "upgrade", "--sql").stdout
    assert definitions(empty_url) == []
    with open_connection(empty_url) as conn:
        conn.execute(script)
    assert definitions(empty_url) == definitions(collection.url)


def test_two_upgrades_at_once_take_turns_and_leave_other_schemas_alone(server_url, vidmine):
    with database(server_url) as (_, url), open_connection(url) as conn:
        conn.execute("CREATE TABLE alembic_version (version_num text); CREATE TABLE videos (n int)")
        before = definitions(url, ["public"])
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda _: vidmine("--database", url, "db", "upgrade"), range(2)))
        assert definitions(url, ["public"]) == before
        assert scalar(conn, "SELECT count(*) FROM vidmine.videos") == 0


def test_an_upgrade_keeps_an_analysts_own_views(collection, conn):
    conn.execute("CREATE VIEW mine AS SELECT * FROM vidmine.videos, vidmine.version")
    Address(collection.url).upgrade()
    assert scalar(conn, "SELECT count(*) FROM mine") == 0


@pytest.mark.parametrize(("revision", "remedy"), [("9999", "newer"), ("0001", "db upgrade")])
def test_a_database_of_another_release_is_refused(collection, conn, revision, remedy):
    conn.execute("UPDATE vidmine_data.alembic_version SET version_num = %s", [revision])
    with pytest.raises(VidmineError, match=remedy):
        vidmine_db.connect(collection.url)


def test_a_query_does_not_create_the_schema_on_a_shared_server(empty_url, vidmine):
    assert "db upgrade" in vidmine("--database", empty_url, "status", status=1).stderr
    assert definitions(empty_url) == []


def test_the_queue_migration_still_means_what_it_did():
    digest = hashlib.sha256(SchemaManager.get_schema().encode()).hexdigest()
    assert digest.startswith("c70ec4b400a60ad9"), (
        "procrastinate's schema has changed: write a migration"
    )


def test_everything_public_has_a_comment(conn):
    bare = conn.execute("""
        SELECT relname::text FROM pg_class
        WHERE relnamespace = 'vidmine'::regnamespace AND obj_description(oid, 'pg_class') IS NULL
        UNION ALL
        SELECT relname || '.' || attname FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
        WHERE relnamespace = 'vidmine'::regnamespace AND attnum > 0
          AND col_description(attrelid, attnum) IS NULL
        UNION ALL
        SELECT proname::text FROM pg_proc
        WHERE pronamespace = 'vidmine'::regnamespace AND obj_description(oid, 'pg_proc') IS NULL
    """)
    assert bare.fetchall() == []


def test_no_function_with_the_owners_rights_trusts_the_callers_search_path(conn):
    trusting = conn.execute("""
        SELECT proname FROM pg_proc
        WHERE pronamespace::regnamespace::text LIKE 'vidmine%' AND prosecdef
          AND NOT coalesce('search_path=pg_catalog, pg_temp' = ANY (proconfig), false)
    """)
    assert trusting.fetchall() == []
