"""Schemes of two media side by side, and lists with any number of partitions."""

import pytest

from tests.pipeline.copies.planted import altered, footage, mine, pairs, plant, signature
from tests.support.settling import settle
from vidmine_db.algorithms.signatures.paper.scheme import PaperScheme
from vidmine_db.algorithms.signatures.registry import SCHEMES, Registration
from vidmine_db.db import scalar
from vidmine_db.pipeline.copies import blocks, recipe, settings
from vidmine_db.pipeline.copies.contents import Footage
from vidmine_db.pipeline.copies.matching import match_footage
from vidmine_db.pipeline.read.stages import store_signature
from vidmine_db.pipeline.stages import change_setting

SOUND_LINKS = """
    SELECT l.id, least(a.title, b.title) || '-' || greatest(a.title, b.title), scheme
    FROM vidmine_data.links l
    JOIN vidmine_data.videos a ON a.content_id = content_a
    JOIN vidmine_data.videos b ON b.content_id = content_b
    WHERE medium = 'sound' ORDER BY 2
"""
POSTINGS = "SELECT sum(postings) FROM vidmine_data.list_partitions WHERE scheme = %s"


class Hum(PaperScheme):
    """It has the sentences of the pictures' scheme, so any mixing of the two lists would show."""


@pytest.fixture
def both(conn, monkeypatch):
    """a and b share pictures and sound, and c has only their sound. d shows what a sounds like."""
    monkeypatch.setitem(SCHEMES, "hum-1", Registration(f"{__name__}:Hum", "sound"))
    ids = {}
    for name, seen, heard in [("a", 1, 5), ("b", 1, 5), ("c", 2, 5), ("d", 5, 6)]:
        ids[name] = plant(conn, name, altered(footage(seen), ord(name)))
        content = scalar(conn, "SELECT max(id) FROM vidmine_data.contents")
        store_signature(conn, content, "hum-1", signature(footage(heard)))
    mine(conn)
    return ids


def test_sound_is_mined_beside_pictures_and_stays_out_of_the_public_views(collection, conn, both):
    settle(collection)
    assert pairs(mine(conn)) == ["a-b"]
    found = [row[1:] for row in conn.execute(SOUND_LINKS)]
    assert found == [("a-b", "hum-1"), ("a-c", "hum-1"), ("b-c", "hum-1")]
    assert scalar(conn, "SELECT max(versions) FROM vidmine.versions") == 2
    assert scalar(conn, "SELECT array_agg(DISTINCT scheme) FROM vidmine.keyframes") == [
        "paper-1-h8"
    ]
    listed = scalar(conn, "SELECT sum(size) FROM vidmine.buckets")
    assert listed == scalar(conn, POSTINGS, ["paper-1-h8"])


def test_mining_pictures_again_leaves_the_sound_alone(conn, both):
    before = conn.execute(SOUND_LINKS).fetchall(), scalar(conn, POSTINGS, ["hum-1"])
    for setting, value, expected in [
        (settings.SENTENCE_LENGTH, "2", ["a-b"]),
        (settings.SIMILARITY, "0.99", []),
        (settings.DEPTH, "9", []),
    ]:
        change_setting(conn, setting, value)
        assert pairs(mine(conn)) == expected
        assert (conn.execute(SOUND_LINKS).fetchall(), scalar(conn, POSTINGS, ["hum-1"])) == before


def test_a_removed_video_leaves_the_lists_of_both(collection, conn, both):
    collection.remove(*both.values())
    mine(conn)
    assert scalar(conn, "SELECT count(*) FROM vidmine_data.list_blocks") == 0


def test_any_number_of_partitions_gives_the_same_links(new_collection, monkeypatch):
    results = []
    for count in (32, 1, 5, 100):
        with new_collection() as collection:
            conn = collection.conn
            monkeypatch.setattr(recipe, "PARTITIONS", count)
            change_setting(conn, settings.METHOD, "paper")
            plant(conn, "a", footage(1), footage(2))
            plant(conn, "b", altered(footage(1), 1))
            mine(conn)
            # From here on, the stored number holds.
            monkeypatch.setattr(recipe, "PARTITIONS", 7)
            plant(conn, "c", altered(footage(2), 2))
            found = mine(conn)
            assert pairs(found) == ["a-b", "a-c"]
            last = scalar(conn, "SELECT max(partition) FROM vidmine_data.list_partitions")
            assert last == count - 1
            outside = Footage(signature(footage(1)), 12)
            assert len(match_footage(conn, recipe.stored_recipe(conn), outside)) == 2
            results.append(found)
    assert all(found == results[0] for found in results)


def test_partitions_double_as_videos_are_added_and_lose_nothing(collection, conn, monkeypatch):
    monkeypatch.setattr(blocks, "PARTITION_POSTINGS", 200)
    counts, ids = [], []
    for name, parts in {
        "a": [footage(1)],
        "b": [footage(2), footage(3)],
        "long": [footage(4, 200)],
        "c": [altered(footage(1), 1), altered(footage(3), 2)],
    }.items():
        ids.append(plant(conn, name, *parts))
        found = mine(conn)
        counts.append(recipe.stored_recipe(conn).partitions)
    assert counts == [4, 8, 64, 128]
    assert pairs(found) == ["a-c", "b-c"]
    outside = Footage(signature(footage(2)), 12)
    assert [it.path for it in match_footage(conn, recipe.stored_recipe(conn), outside)] == ["/b"]
    collection.remove(*ids)
    mine(conn)
    assert scalar(conn, "SELECT count(*) FROM vidmine_data.list_blocks") == 0
