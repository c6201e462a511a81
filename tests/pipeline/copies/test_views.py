"""What analysts see of links, keyframes and lists."""

import pytest

from tests.pipeline.copies.planted import altered, footage, mine, plant, sentences, twin
from tests.support.settling import settle
from vidmine_db.db import scalar
from vidmine_db.errors import UsageError


@pytest.fixture
def videos(conn):
    """An excerpt with less detail, its source, and other footage."""
    excerpt = plant(conn, "excerpt", altered(footage(1, 20)[5:13], 1))
    ids = excerpt, plant(conn, "source", footage(1, 20), detail=2), plant(conn, "other", footage(2))
    mine(conn)
    return ids


def test_side_a_has_more_detail_and_each_side_sees_the_link_its_own_way(collection, videos):
    excerpt, source, other = videos
    [link] = collection.links()
    assert (link.video_a, link.video_b, link.kind) == (source, excerpt, "b_in_a")
    [inside], [around] = collection.links_of(excerpt), collection.links_of(source)
    assert (inside.kind, inside.other_id, inside.other_start) == ("inside", source, 5)
    assert (around.kind, around.other_id, around.start_seconds) == ("contains", excerpt, 5)
    assert collection.links_of(other) == collection.links(kind="whole") == []


@pytest.mark.parametrize(("mirrored", "back"), [(False, (3, -80)), (True, (1, 80))])
def test_the_edits_are_inverted_from_side_b(collection, conn, videos, mirrored, back):
    edits = "speed = -1.25, turns = 1, angle = 80, box_b = '{0,0,0.5,0.5}', mirrored = %s"
    conn.execute(f"UPDATE vidmine_data.links SET {edits}", [mirrored])
    [seen] = collection.links_of(videos[0])
    assert (seen.speed, seen.mirrored) == (pytest.approx(-0.8), mirrored)
    assert (seen.turns, seen.angle) == back
    assert (seen.box, seen.other_box) == ([0, 0, 0.5, 0.5], None)
    query = "SELECT link_id, turns FROM vidmine.links_of(%s)"
    assert conn.execute(query, videos[:1]).fetchall() == [(seen.link_id, seen.turns)]


def test_a_link_that_is_found_again_keeps_its_id_and_its_date(collection, conn, videos):
    plant(conn, "twice", footage(2)[:6], footage(3), footage(2)[6:])
    mine(conn)
    before = collection.links()
    assert len({link.id for link in before}) == 3
    assert len({link.found_at for link in before}) == 2
    collection.change_setting("copies.gap", 6)
    mine(conn)
    assert scalar(conn, "SELECT min(generation) FROM vidmine_data.links") > 1
    assert collection.links() == before


def test_equal_files_share_links_under_ids_of_their_own(collection, conn, videos):
    twin(conn, "excerpt again", videos[0])
    twin(conn, "source again", videos[1])
    links = collection.links()
    assert sorted(link.kind for link in links) == ["b_in_a"] * 4 + ["identical"] * 2
    assert len({link.id for link in links}) == 6
    counts = "SELECT count(*) FROM vidmine.links JOIN vidmine.keyframe_pairs ON link_id = id"
    assert [count for (count,) in conn.execute(f"{counts} GROUP BY id")] == [8] * 4


def test_2000_equal_files_make_a_bounded_number_of_links(conn):
    plant(conn, "0", footage(1))
    conn.execute(
        "INSERT INTO vidmine_data.videos (title, path, location, content_id)"
        " SELECT n, '/' || n, ('/' || n)::bytea, id"
        " FROM vidmine_data.contents, generate_series(1, 1999) n"
    )
    query = "SELECT count(*), count(DISTINCT video_b) FROM vidmine.links WHERE kind = 'identical'"
    assert conn.execute(query).fetchone() == (8 * 2000 - 36, 1999)


def test_verdicts_override_the_miner(collection, conn, videos):
    excerpt, source, other = videos
    collection.verdict(excerpt, source, "different", wait=False)
    collection.verdict(other, source, "same", wait=False)
    [link] = collection.links()
    assert (link.video_a, link.video_b, link.kind) == (source, other, "whole")
    assert (link.end_a, link.end_b, link.mean_similarity) == (20, 12, None)
    assert scalar(conn, "SELECT count(*) FROM vidmine.keyframe_pairs") == 0
    online = collection.rerank(videos, online=True)
    assert online.links == [link]
    assert online.groups == [[source, other], [excerpt]]

    collection.verdict(excerpt, source, "same", wait=False)
    assert [row.kind for row in collection.links_of(excerpt)] == ["inside"]


def test_dice_in_sql_is_the_stored_similarity(conn, videos):
    rows = conn.execute(
        "SELECT p.similarity, vidmine.dice(a.words, b.words), p.seconds_a, a.seconds"
        " FROM vidmine.keyframe_pairs p"
        " JOIN vidmine.keyframes a ON (a.video_id, a.keyframe) = (p.video_a, p.keyframe_a)"
        " JOIN vidmine.keyframes b ON (b.video_id, b.keyframe) = (p.video_b, p.keyframe_b)"
    ).fetchall()
    assert len(rows) == 8
    assert all(row[0] == pytest.approx(row[1]) and row[2] == row[3] for row in rows)


def test_a_keyframes_words_sentences_and_buckets_can_be_read(conn, videos):
    words = sorted(footage(1, 20)[7].tolist())
    query = "SELECT words FROM vidmine.keyframes WHERE video_id = %s AND keyframe = 7"
    assert scalar(conn, query, [videos[1]]) == words
    rows = conn.execute(
        "SELECT s.words, s.bucket_size, b.size"
        " FROM vidmine.sentences_of(%s, 7) s JOIN vidmine.buckets b USING (sentence)",
        [videos[1]],
    ).fetchall()
    assert {tuple(row[0]) for row in rows} == sentences(words, 3)
    assert all(row[1] == row[2] for row in rows)
    assert max(row[1] for row in rows) >= 2


def test_a_list_is_grouped_alike_before_and_after_it_is_mined(collection, conn):
    lone = [plant(conn, f"lone{seed}", footage(seed)) for seed in (1, 2, 3)]
    copies = [plant(conn, f"copy{seed}", altered(footage(4), seed)) for seed in range(3)]
    copies.append(twin(conn, "again", copies[0]))
    plant(conn, "not listed", footage(1))
    listed = [lone[0], lone[1], copies[2], *copies, lone[2]]

    unmined = collection.rerank(listed)
    assert scalar(conn, "SELECT count(*) FROM vidmine_data.links") == 0
    settle(collection)
    stored = collection.rerank(listed)
    assert (unmined.stored, stored.stored) == (False, True)
    assert unmined.order == stored.order
    assert [ranked.video_id for ranked in stored.order[:4]] == [copies[2], *lone]
    assert [ranked.versions for ranked in stored.order] == [4, 1, 1, 1, 4, 4, 4]
    assert len(stored.links) == 6
    for online, link in zip(unmined.links, stored.links, strict=True):
        mined = vars(link) | {"id": online.id, "found_at": None}
        assert vars(online) == pytest.approx(mined)


def test_a_small_bucket_cap_loses_links(collection, conn):
    copies = [plant(conn, f"copy{number}", footage(1)) for number in range(5)]
    assert len(collection.rerank(copies).links) == 10
    assert len(collection.rerank(copies, bucket_cap=3).links) == 3


def test_a_list_may_be_empty_but_not_wrong(collection):
    assert collection.rerank([]).order == collection.rerank([], online=True).order == []
    with pytest.raises(UsageError, match="No video has"):
        collection.rerank([7])
