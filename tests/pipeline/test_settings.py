"""A stage does its work again when a setting that it declares has changed, and only then."""

from tests.support.settling import settle
from vidmine_db.db import due
from vidmine_db.pipeline.keywords.settings import ALPHA
from vidmine_db.pipeline.read.settings import MEMORY_MB
from vidmine_db.pipeline.stages import ADOPT, MINING


def due_after_adopting(conn):
    ADOPT.run(conn, "all")
    return [stage.name for stage in MINING if stage.pending(conn)]


def test_only_the_stages_that_declare_a_setting_are_due(collection, conn, tmp_path):
    (tmp_path / "rows.csv").write_text("title\nrocket launch\nrocket landing\n")
    settle(collection, tmp_path / "rows.csv")

    collection.change_setting("text.alpha", 0.5)
    collection.change_setting("text.alpha", None)
    assert due_after_adopting(conn) == []

    collection.change_setting("text.alpha", 0.5)
    assert (ALPHA.get(conn), ALPHA.chosen(conn)) == ("auto", 0.5)
    assert due_after_adopting(conn) == ["propagation"]
    assert ALPHA.get(conn) == 0.5

    settle(collection)
    collection.change_setting("events.idle_days", 3)
    assert due_after_adopting(conn) == ["events"]
    assert len(due.take(conn, "events")) == 2


def test_a_setting_that_undoes_no_work_holds_at_once(collection, conn):
    collection.change_setting("decode.memory_mb", 999)
    assert MEMORY_MB.get(conn) == 999
    assert not ADOPT.pending(conn)
