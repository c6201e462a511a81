"""Mining in the tables: in any order, on several workers, and under changing settings."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tests.pipeline.copies.planted import (
    STAGES,
    altered,
    footage,
    links,
    mine,
    pairs,
    plant,
    run_stage,
)
from tests.support.settling import settle
from vidmine_db.db import scalar
from vidmine_db.db.connection import open_connection
from vidmine_db.pipeline.copies import joining, settings, stages
from vidmine_db.pipeline.copies.joining import join_partitions
from vidmine_db.pipeline.copies.linking import link_shards
from vidmine_db.pipeline.stages import change_setting
from vidmine_db.workers import planner

VIDEOS = {
    "a": [footage(1, 20)],
    "b": [altered(footage(1, 20), 1)],
    "excerpt": [altered(footage(1, 20)[6:14], 2)],
    "c": [footage(2)],
    "reel": [altered(footage(2), 3), footage(1, 20)[:5], footage(3)],
    "other": [footage(4)],
    "blank": [],
}
PAIRS = ["a-b", "a-excerpt", "a-reel", "b-excerpt", "b-reel", "c-reel"]


@pytest.fixture(scope="module")
def expected(new_collection):
    with new_collection() as collection:
        change_setting(collection.conn, settings.METHOD, "paper")
        for name, parts in VIDEOS.items():
            plant(collection.conn, name, *parts)
        return mine(collection.conn)


@pytest.fixture
def mined(conn):
    ids = {name: plant(conn, name, *parts) for name, parts in VIDEOS.items()}
    mine(conn)
    return ids


def versions_of_rows(conn, *tables):
    query = "SELECT array_agg(xmin::text || ctid::text ORDER BY ctid) FROM vidmine_data.{}"
    return [scalar(conn, query.format(table)) for table in tables]


def test_links_have_their_kinds_and_times(expected):
    assert pairs(expected) == PAIRS
    found = {}
    for a, b, start_a, end_a, start_b, end_b, kind, *_ in expected:
        kind = {"a_in_b": f"{a} inside", "b_in_a": f"{b} inside"}.get(kind, kind)
        found[a, b], found[b, a] = (kind, start_a, end_a), (kind, start_b, end_b)
    assert found["/a", "/b"] == ("whole", 0, 20)
    assert found["/a", "/excerpt"] == ("/excerpt inside", 6, 14)
    assert found["/reel", "/c"] == ("/c inside", 0, 12)
    assert found["/reel", "/a"] == ("partial", 12, pytest.approx(16.9))


@pytest.mark.parametrize("seed", [1, 2])
def test_one_at_a_time_in_any_order_gives_the_same_links(conn, expected, seed):
    for name in np.random.default_rng(seed).permutation(list(VIDEOS)):
        plant(conn, str(name), *VIDEOS[name])
        mine(conn)
    assert links(conn) == expected


def test_workers_that_all_add_and_mine_at_once_give_the_same_links(collection, conn, expected):
    def work(names):
        with open_connection(collection.url) as own:
            for name in names:
                plant(own, name, *VIDEOS[name])
                mine(own)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, [list(VIDEOS)[worker::4] for worker in range(4)]))
    assert links(conn) == expected


def test_nothing_is_linked_while_a_partition_is_behind(conn, expected):
    for name, parts in VIDEOS.items():
        plant(conn, name, *parts)
    run_stage(conn, "settings")
    run_stage(conn, "index")
    join_partitions(conn, "picture", 0, 2)
    link_shards(conn, "picture", 0, 1)
    assert links(conn) == []
    assert mine(conn) == expected


def test_running_a_stage_again_changes_no_row(conn, mined):
    tables = "signatures", "list_partitions", "list_blocks", "links", "recipes"
    before = versions_of_rows(conn, *tables)
    for stage in STAGES:
        assert not stage.pending(conn)
        stage.run(conn, "picture 0/1")
    assert versions_of_rows(conn, *tables) == before


def test_lists_that_grow_in_many_rounds_are_gathered_and_their_room_is_freed(conn, monkeypatch):
    monkeypatch.setattr(joining, "VACUUMED_POSTINGS", 0)
    for number in range(6):
        plant(conn, str(number), altered(footage(1), number))
        found = mine(conn)
    assert len(pairs(found)) == 15
    rounds = "SELECT count(*) FROM vidmine_data.list_blocks GROUP BY block ORDER BY 1 DESC LIMIT 1"
    assert scalar(conn, rounds) <= 2
    assert scalar(conn, "SELECT pg_stat_get_vacuum_count('vidmine_data.list_blocks'::regclass)")


def test_a_new_video_leaves_old_links_alone(conn, mined):
    [before] = versions_of_rows(conn, "links")
    plant(conn, "late", altered(footage(4), 5))
    assert "late-other" in pairs(mine(conn))
    assert set(before) < set(versions_of_rows(conn, "links")[0])


def test_old_links_stay_until_a_new_threshold_replaces_them(conn, mined, expected):
    signatures = versions_of_rows(conn, "signatures")
    change_setting(conn, settings.SIMILARITY, "0.99")
    for stage in ("settings", "index", "join", "link"):
        run_stage(conn, stage)
        assert pairs(links(conn)) == PAIRS
    assert pairs(mine(conn)) == ["a-reel"]
    assert versions_of_rows(conn, "signatures") == signatures
    change_setting(conn, settings.SIMILARITY, None)
    assert mine(conn) == expected


def test_the_least_length_and_the_sentence_length_are_settings(conn, mined):
    change_setting(conn, settings.LENGTH, "10")
    change_setting(conn, settings.SENTENCE_LENGTH, "2")
    assert pairs(mine(conn)) == ["a-b", "c-reel"]
    assert scalar(conn, "SELECT max(cardinality(words)) FROM vidmine.buckets") == 2


def test_links_stay_while_their_files_cannot_be_decoded_for_a_new_scheme(conn, mined, expected):
    change_setting(conn, settings.DEPTH, "9")
    assert mine(conn) == expected
    assert scalar(conn, "SELECT count(*) FROM vidmine.buckets") == 0
    change_setting(conn, settings.DEPTH, "8")
    assert mine(conn) == expected


@pytest.mark.parametrize("done", [1, 2, 3, 5])
def test_a_removed_video_leaves_nothing_behind_at_any_point(collection, conn, done):
    kept, gone = plant(conn, "kept", footage(1)), plant(conn, "gone", altered(footage(1), 1))
    for stage in STAGES[:done]:
        run_stage(conn, stage.name)
    collection.remove(gone)
    assert mine(conn) == []
    words = "SELECT cardinality(words) FROM vidmine.keyframes WHERE video_id = %s"
    postings = sum(4 * count - 20 for (count,) in conn.execute(words, [kept]))
    assert scalar(conn, "SELECT sum(size) FROM vidmine.buckets") == postings
    assert scalar(conn, "SELECT count(*) FROM vidmine_data.retired_signatures") == 0


def test_a_crowd_of_copies_makes_few_links_and_one_group(collection, conn):
    change_setting(conn, settings.BUCKET_CAP, "64")
    for batch in range(2):
        for copy in range(150 * batch, 150 * batch + 150):
            plant(conn, f"copy{copy}", altered(footage(1, 6), copy), detail=1 + copy % 7)
        mine(conn)
    best = plant(conn, "best", footage(1, 6), detail=9)
    settle(collection)
    assert len(links(conn)) < 300 * 20
    assert len(collection.links_of(best)) == 300
    assert scalar(conn, "SELECT array_agg(DISTINCT versions) FROM vidmine.versions") == [301]


@pytest.mark.parametrize(("copies", "fewest", "most"), [(16, 120, 120), (30, 29, 58)])
def test_in_memory_only_a_crowd_is_thinned(collection, conn, copies, fewest, most):
    ids = [plant(conn, f"copy{n}", altered(footage(1, 10), n)) for n in range(copies)]
    ranked = collection.rerank(ids)
    assert not ranked.stored
    assert fewest <= len(ranked.links) <= most
    assert len(ranked.groups) == 1


def test_large_lists_wait_for_a_large_addition_but_only_while_files_are_read(
    conn, mined, monkeypatch
):
    def planned(unread):
        monkeypatch.setattr(planner, "due_parts", lambda conn: unread)
        with conn.transaction(force_rollback=True):
            planner.plan(conn)
            return scalar(conn, "SELECT min(stage) FROM vidmine_data.jobs")

    monkeypatch.setattr(planner, "MINING", STAGES)
    plant(conn, "brief", footage(8))
    assert planned(["1"]) == "index"
    monkeypatch.setattr(stages, "LARGE_POSTINGS", 100)
    assert (planned(["1"]), planned([])) == ("read", "index")
    plant(conn, "long", footage(9, 60))
    assert planned(["1"]) == "index"


def test_asking_what_is_due_loads_nothing_heavy():
    code = (
        "import sys, vidmine_db.pipeline.copies.stages, vidmine_db.api.copies; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "numba", "cv2"} & set(loaded)
