"""No step reads much more for having statistics that date from empty tables."""

import json
from collections import Counter
from functools import partial

import pytest

from tests.pipeline.copies.planted import altered, footage, plant
from tests.pipeline.events.streams import chatter, event
from vidmine_db.db import scalar
from vidmine_db.pipeline.stages import MINING

# Rows that scans returned, and blocks that they touched, which also counts rows they passed over.
READS = """SELECT sum(pg_stat_get_tuples_returned(oid) + pg_stat_get_blocks_fetched(oid))::bigint
           FROM pg_class WHERE relnamespace = 'vidmine_data'::regnamespace"""


def reads_so_far(conn):
    conn.execute("SELECT pg_stat_force_next_flush()")
    return scalar(conn, READS)


def mine(collection, table=None):
    """Import and mine, and count what each step read."""
    conn, reads = collection.conn, Counter()

    def measure(name, step):
        before = reads_so_far(conn)
        step()
        reads[name] += reads_so_far(conn) - before

    if table:
        measure("import", partial(collection.add, table))
    while due := next(((s, parts) for s in MINING if (parts := s.pending(conn))), None):
        for part in due[1]:
            measure(due[0].name, partial(due[0].advance, conn, part))
    return reads


def grow(collection, folder, size):
    """Add about 4 * `size` rows of text, and copies in proportion."""
    for number in range(2 + size // 2):
        plant(collection.conn, f"{size}-{number}", altered(footage(number // 2), number))
    rows = chatter(0, size) + [row for n in range(1 + size // 5) for row in event(n, size, 5 * n)]
    for number, row in enumerate(rows[::3]):
        row["path"] = f"{size}-{number}.mp4"
    (table := folder / f"{size}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return mine(collection, table)


def prepare(collection):
    collection.change_setting("copies.method", "paper")
    for (table,) in collection.sql(
        "SELECT tablename FROM pg_tables WHERE schemaname = 'vidmine_data'"
    ).rows:
        collection.sql(f"ALTER TABLE vidmine_data.{table} SET (autovacuum_enabled = off)")


@pytest.fixture(scope="module")
def usual(new_collection, tmp_path_factory):
    with new_collection() as collection:
        prepare(collection)
        return grow(collection, tmp_path_factory.mktemp("usual"), 400)


@pytest.mark.parametrize("command", ["ANALYZE", "VACUUM ANALYZE"])
def test_tables_that_were_analysed_when_empty_cost_little_more(
    collection, tmp_path, usual, command
):
    prepare(collection)
    grow(collection, tmp_path, 2)
    collection.sql("DELETE FROM vidmine_data.videos")
    mine(collection)
    collection.sql(command)
    grow(collection, tmp_path, 3)  # The connection now holds plans that suit tiny tables.
    reads = grow(collection, tmp_path, 400)
    assert {"import", "link", "graphs", "words", "events"} <= set(usual)
    assert {step: n for step, n in reads.items() if n > 3 * usual[step] + 5_000} == {}
