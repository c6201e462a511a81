import psycopg
import pytest

import vidmine_db
from tests.db.roles import ARGUMENTS, as_new_role
from tests.support.sample import all_rows, relations
from vidmine_db.db.address import Address
from vidmine_db.errors import UsageError, VidmineError

CALLS = """
    SELECT proname, ARRAY(SELECT format_type(type, NULL)
                          FROM unnest(proargtypes[:pronargs - pronargdefaults - 1]) type)
    FROM pg_proc WHERE pronamespace = 'vidmine'::regnamespace AND provolatile <> 'v'
"""


@pytest.fixture
def analyst(mined_sample):
    with as_new_role(mined_sample.url) as (role, url):
        with pytest.raises(VidmineError, match="db grant analyst"):
            vidmine_db.connect(url)
        mined_sample.grant("analyst", role)
        with vidmine_db.connect(url) as opened:
            yield opened


def test_an_analyst_reads_every_view_and_calls_every_query_function(analyst, mined_sample):
    Address(mined_sample.url).upgrade()
    analyst.conn.execute("SET default_transaction_read_only = on")
    assert all_rows(analyst.conn, "vidmine", "v") == all_rows(mined_sample.conn, "vidmine", "v")
    calls = mined_sample.sql(CALLS).rows
    assert "links_of" in dict(calls)
    for name, types in calls:
        call = f"SELECT * FROM vidmine.{name}({', '.join(ARGUMENTS[it] for it in types)})"
        assert analyst.sql(call) == mined_sample.sql(call)
    assert analyst.totals() == mined_sample.totals()
    assert analyst.settings() == mined_sample.settings()


def test_an_analyst_can_write_nothing(analyst, mined_sample):
    attempts = [f"DELETE FROM vidmine.{view}" for view in relations(analyst.conn, "vidmine", "v")]
    attempts += ["DELETE FROM vidmine_data.videos", "DELETE FROM vidmine_jobs.procrastinate_jobs"]
    attempts += ["CREATE TABLE vidmine.mine ()", "SELECT vidmine_data.refresh_statistics('videos')"]
    denied = psycopg.errors.InsufficientPrivilege, psycopg.errors.ObjectNotInPrerequisiteState
    for attempt in attempts:
        with pytest.raises(denied):
            analyst.sql(attempt)
    # Only a volatile function can write, and none does so with the owner's rights.
    writers = CALLS.replace("<> 'v'", "= 'v' AND prosecdef")
    assert mined_sample.sql(writers).rows == []
    with pytest.raises(VidmineError, match="Only the collection's owner"):
        analyst.grant("worker", analyst.conn.info.user)


def test_a_worker_cannot_change_the_schema(collection):
    with as_new_role(collection.url) as (role, url):
        collection.grant("worker", role)
        with vidmine_db.connect(url) as worker:
            for attempt in ("CREATE TABLE vidmine_data.mine ()", "DROP VIEW vidmine.videos"):
                with pytest.raises(psycopg.errors.InsufficientPrivilege):
                    worker.sql(attempt)


def test_a_role_name_stays_text(collection):
    with pytest.raises(UsageError, match="no role"):
        collection.grant("analyst", "public; --")
