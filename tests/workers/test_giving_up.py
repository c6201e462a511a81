"""`run` ends, whatever befalls a job. The worker is in this process, so a test can break it."""

import dataclasses
import json
import shutil
from contextlib import nullcontext, suppress

import pytest

import vidmine_db
from tests.support.databases import database
from tests.support.settling import STAGES, settle
from vidmine_db.db import scalar
from vidmine_db.db.due import mark
from vidmine_db.workers import planner, queue, session, supervisor, worker

MOST_ROUNDS = 60
TIMEOUTS = ["statement", "lock", "idle_in_transaction_session", "idle_session"]


class NothingDueError(Exception):
    pass


class OwnWorker(worker.Worker):
    rounds = 0

    def check(self):
        with suppress(NothingDueError):
            self.run()

    def _wait_for_jobs(self):
        self.rounds += 1
        assert self.rounds < MOST_ROUNDS, "The run never ends."
        if not planner.plan(self._conn):
            raise NothingDueError


@pytest.fixture
def run(monkeypatch):
    """`run(collection, join=f)` is `collection.run()`, with `f` doing the parts of `join`."""
    monkeypatch.setattr(worker, "PAUSE_S", 0)
    monkeypatch.setattr(queue, "RETRY_S", 0)

    def run_with(collection, **replaced):
        own = OwnWorker(collection.url, {}, 5)
        for name, work in replaced.items():
            own._stages[name] = dataclasses.replace(own._stages[name], run=work)
        monkeypatch.setattr(supervisor, "worker_pool", lambda *_: nullcontext(own.check))
        return collection.run(workers=1)

    return run_with


@pytest.fixture(scope="module")
def template(server_url, sample, tmp_path_factory):
    """A database in which every stage has, or will get, something to do."""
    folder = shutil.copytree(sample, tmp_path_factory.mktemp("due") / "videos")
    later = shutil.move(folder / "mirror.mp4", folder.parent)
    row = {"id": "late", "title": "rocket launch orbit", "published_at": "2024-01-02"}
    (table := folder.parent / "late.jsonl").write_text(json.dumps(row))
    with database(server_url) as (name, url):
        with vidmine_db.connect(url) as collection:
            settle(collection, folder)
            collection.classify("linear")
            collection.change_setting("copies.length", 100)  # No old link is found again.
            collection.change_setting("text.alpha", 0.5)
            collection.add(later, table)
            collection.conn.execute("DELETE FROM vidmine_data.videos WHERE path LIKE '%storm.mp4'")
            collection.request_comparisons()
            first = scalar(collection.conn, "SELECT min(content_id) FROM vidmine_data.videos")
            for stage in ("inventory", "inside", "hints", "lexicon"):
                mark(collection.conn, stage, [first])
        yield name


@pytest.fixture
def busy(server_url, template):
    with database(server_url, template) as (_, url), vidmine_db.connect(url) as collection:
        yield collection


def due(collection):
    return [stage.name for stage in STAGES if stage.pending(collection.conn)]


def fail(conn, part):
    raise ValueError("out of luck")


@pytest.mark.parametrize("name", [stage.name for stage in STAGES])
def test_the_other_stages_finish_when_one_is_given_up_and_the_next_run_does_it(busy, run, name):
    given_up = run(busy, **{name: fail}).given_up
    assert given_up, "The fixture `template` must give this stage some work."
    for failure in given_up:
        assert failure.reason.startswith(f"stage {name}, part ")
        assert failure.reason.endswith("out of luck")
    assert due(busy) == [name]
    assert run(busy).given_up == ()
    assert due(busy) == []


@pytest.mark.parametrize("name", ["read", "graphs"])
def test_a_part_that_succeeds_and_gets_nowhere_is_given_up(busy, run, name):
    (failure,) = run(busy, **{name: lambda conn, part: None}).given_up
    assert "changed no row, and is still due" in failure.reason
    assert due(busy) == [name]


def test_a_part_that_needs_many_steps_is_not_given_up(busy, run, monkeypatch):
    monkeypatch.setattr("vidmine_db.pipeline.classes.labelling.BATCH", 5)
    busy.conn.execute("""INSERT INTO vidmine_data.due_marks (stage, item)
                         SELECT 'classes', video_id FROM vidmine_data.predictions""")
    assert run(busy).given_up == ()
    steps = {stage.stage: stage.done_last_hour for stage in busy.stages()}
    assert steps["classes"] > worker.MOST_ERRORS
    assert due(busy) == []


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("SELECT pg_cancel_backend(pg_backend_pid()), pg_sleep(9)", "canceling statement"),
        ("DO $$ BEGIN RAISE lock_not_available; END $$", "lock_not_available"),
        (
            "SET LOCAL temp_file_limit = 0; SET LOCAL work_mem = 64;"
            "SELECT count(*) FROM generate_series(1, 100000)",
            "temp_file_limit",
        ),
    ],
)
def test_a_lasting_error_is_no_outage(busy, run, statement, cause):
    (failure,) = run(busy, classes=lambda conn, part: conn.execute(statement)).given_up
    assert cause in failure.reason


def test_an_error_that_cannot_be_recorded_ends_the_run(busy, run):
    busy.conn.execute("ALTER TABLE vidmine_data.job_troubles ADD CONSTRAINT sabotage CHECK (false)")
    with pytest.raises(Exception, match="sabotage"):
        run(busy, read=fail)


def test_jobs_run_without_the_time_limits_that_an_analyst_keeps(busy, run):
    for limit in TIMEOUTS:
        busy.conn.execute(f"ALTER DATABASE {busy.conn.info.dbname} SET {limit}_timeout = '1h'")
    query = "SELECT ARRAY[{}]".format(
        ", ".join(f"current_setting('{t}_timeout')" for t in TIMEOUTS)
    )
    seen = []

    def look(conn, part):
        seen.append(scalar(conn, query))
        STAGES[-1].run(conn, part)

    with vidmine_db.connect(busy.url) as limited:
        assert run(limited, **{STAGES[-1].name: look}).given_up == ()
        assert seen == [["0"] * 4]
        assert limited.sql(query).rows == [(["1h"] * 4,)]


def test_an_import_outlasts_the_time_limit(collection, conn, sample):
    conn.execute("""CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql
                    AS 'BEGIN PERFORM pg_sleep(0.6); RETURN NULL; END';
                    CREATE TRIGGER slow AFTER INSERT ON vidmine_data.videos EXECUTE FUNCTION slow();
                    SET statement_timeout = 500""")
    assert collection.add(sample / "storm.mp4").new == 1


def test_a_server_that_cannot_check_on_its_clients_is_used_all_the_same(busy, run, monkeypatch):
    # A server on Windows answers any interval with the error that others give for this one.
    monkeypatch.setattr(session, "CHECK_CLIENT", "SET client_connection_check_interval = -1")
    assert run(busy).given_up == ()
    assert due(busy) == []
