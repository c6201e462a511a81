"""One more kind of text or of edge is a row and a weight."""

import pytest

from tests.pipeline.keywords.videos import insert, titles, work
from vidmine_db.db import scalar


def extend(conn, view, rows):
    definition = scalar(conn, f"SELECT pg_get_viewdef('vidmine_data.{view}')").rstrip(";")
    conn.execute(f"CREATE OR REPLACE VIEW vidmine_data.{view} AS ({definition}) UNION ALL {rows}")


def weights(conn, video, column):
    query = f"SELECT keyword, {column} FROM vidmine.keyword_weights WHERE video_id = %s"
    return dict(conn.execute(query, [video]).fetchall())


def test_a_further_kind_of_text_gives_words_of_its_weight(collection, conn):
    extend(conn, "kinds", "SELECT 6, 'text', 'channel', 0.25::real")
    extend(conn, "texts", "SELECT id, 6, ARRAY[channel] FROM vidmine_data.videos")
    video = insert(conn, "Volcano", ["Sicily"], channel="Geology")
    insert(conn, "Harbour")
    work(conn)

    origins = {found.keyword: found.origin for found in collection.keywords(video)}
    assert origins == {"volcano": "title", "sicily": "tag", "geology": "channel"}
    original = weights(conn, video, "original")
    assert original["geology"] == pytest.approx(0.25 * original["sicily"])
    assert titles(collection.search("geology")) == ["Volcano"]


def test_a_noisy_tag_takes_no_text_of_another_kind_with_it(conn):
    extend(conn, "kinds", "SELECT 6, 'text', 'channel', 1::real")
    extend(conn, "texts", "SELECT id, 6, ARRAY[channel] FROM vidmine_data.videos")
    video = insert(conn, "Volcano", ["casino"], channel="Geology")
    work(conn)
    conn.execute("INSERT INTO vidmine_data.noisy_tags VALUES (%s, 1, 'casino', 1)", [video])
    conn.execute("INSERT INTO vidmine_data.due_windows VALUES (10000000, 'propagation')")
    work(conn)

    assert set(weights(conn, video, "original")) == {"volcano", "geology"}


def test_a_further_kind_of_edge_passes_keywords_by_its_weight(collection, conn):
    extend(conn, "kinds", "VALUES (6, 'edge', 'sound', 1::real), (7, 'edge', 'reply', 0.1)")
    source, strong, weak = (insert(conn, title) for title in ("Volcano", "Harbour", "Tennis"))
    edge = """INSERT INTO vidmine_data.neighbours
                  (video_id, kind, digest, neighbour_ids, similarities)
              VALUES (%s, %s, 0, ARRAY[%s], '{0.5}')"""
    conn.execute(edge, [strong, 6, source])
    conn.execute(edge, [weak, 7, source])
    work(conn)

    shown = conn.execute("SELECT video_id, origin FROM vidmine.neighbours ORDER BY 1").fetchall()
    assert shown == [(strong, "sound"), (weak, "reply")]
    assert titles(collection.search("volcano")) == ["Volcano", "Harbour", "Tennis"]
    passed = [weights(conn, video, "propagated")["volcano"] for video in (strong, weak)]
    assert passed[0] > 2 * passed[1]
