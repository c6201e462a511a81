"""The lists, their self-join and the kernel that pairs a bucket, against obvious versions."""

from collections import Counter
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.pipeline.copies.planted import plant, run_stage, sentences
from vidmine_db.algorithms.arrays import stable_order
from vidmine_db.algorithms.copies import lists, partners
from vidmine_db.algorithms.copies.buckets import (
    GONE,
    IN_CROWD,
    REPRESENTATIVES,
    Buckets,
    PairFilter,
    mine_buckets,
)
from vidmine_db.algorithms.signatures.repeats import REPEAT_S, first_in_stretch
from vidmine_db.pipeline.copies import blocks, verifying
from vidmine_db.pipeline.copies.candidates import take_candidates
from vidmine_db.pipeline.copies.recipe import stored_recipe
from vidmine_db.pipeline.copies.settings import SENTENCE_LENGTH, SIMILARITY
from vidmine_db.pipeline.stages import change_setting

keyframe = st.sets(st.integers(0, 9), max_size=7).map(sorted)
video = st.lists(keyframe, max_size=4)
posting = st.tuples(st.integers(0, 5), st.integers(1, 8), st.integers(0, 3), st.integers(0, 31))
postings = st.lists(posting, max_size=60, unique_by=lambda posting: posting[:3])


def filed(rows):
    columns = [(sentence, frame << 32 | content, check) for sentence, content, frame, check in rows]
    return np.array(columns, np.int64).reshape(-1, 3)


def mined(buckets, cap=100, distance=64, gone=()):
    precedence = np.where(np.isin(buckets.contents, gone), GONE, buckets.contents)
    found = mine_buckets(buckets, precedence, PairFilter.by_check(buckets.check, distance), cap)
    return Counter(map(tuple, found[:, :4].tolist()))


@settings(max_examples=15)
@given(rounds=st.lists(st.lists(video, min_size=1, max_size=4), min_size=1, max_size=5))
def test_the_sql_join_yields_exactly_the_pairs_that_share_a_sentence(conn, monkeypatch, rounds):
    # So that these few postings go through splits, slices, pieces and rewrites.
    monkeypatch.setattr(lists, "BLOCK_POSTINGS", 1)
    monkeypatch.setattr(blocks, "SLICE_DEPTH", 1)
    monkeypatch.setattr(blocks, "ROW_BYTES", 8)
    monkeypatch.setattr(blocks, "PIECES", 3)
    monkeypatch.setattr(blocks, "PARTITION_POSTINGS", 40)
    with conn.transaction(force_rollback=True):
        change_setting(conn, SIMILARITY, "0.01")
        change_setting(conn, SENTENCE_LENGTH, "2")
        keyframes = {}
        for videos in rounds:
            for words in videos:
                # Less detail each time, so the earlier video is always side a.
                id_ = plant(conn, str(len(keyframes)), words, detail=100 - len(keyframes))
                keyframes[id_] = words
            for stage in ("settings", "index", "join"):
                run_stage(conn, stage)
        shards = [shard for (shard,) in conn.execute("SELECT shard FROM vidmine_data.candidates")]
        found = take_candidates(conn, stored_recipe(conn), shards)[:, :4]
        video_of = dict(conn.execute("SELECT content_id, id FROM vidmine_data.videos").fetchall())

    expected = Counter(
        (a, b, i, j)
        for a, b in combinations(keyframes, 2)
        for i, words_a in enumerate(keyframes[a])
        for j, words_b in enumerate(keyframes[b])
        for _ in sentences(words_a, 2) & sentences(words_b, 2)
    )
    assert Counter((video_of[a], video_of[b], i, j) for a, b, i, j in found.tolist()) == expected


@given(postings, st.integers(0, 60), st.integers(0, 5), st.sets(st.integers(1, 8), max_size=2))
def test_a_bucket_pairs_what_is_fresh_close_and_still_there(rows, fresh, distance, gone):
    expected = Counter(
        (a[1], b[1], a[2], b[2])
        for (i, x), (_, y) in combinations(enumerate(rows), 2)
        for a, b in [sorted([x, y])]
        if i < fresh and a[0] == b[0] and a[1] != b[1]
        if (a[3] ^ b[3]).bit_count() <= distance and not gone & {a[1], b[1]}
    )
    buckets = Buckets.of(filed(rows[:fresh]), filed(rows[fresh:]))
    assert mined(buckets, distance=distance, gone=list(gone)) == expected


@given(postings, st.integers(0, 60))
def test_past_the_cap_a_posting_meets_only_the_first_of_the_best_contents(rows, fresh):
    def leads(row):
        bucket = sorted(other for other in rows if other[0] == row[0])
        firsts = {other[1]: other for other in reversed(bucket)}
        return len(bucket) <= 5 or row in sorted(firsts.values())[:REPRESENTATIVES]

    expected = Counter(
        (a[1], b[1], a[2], b[2])
        for (i, x), (_, y) in combinations(enumerate(rows), 2)
        for a, b in [sorted([x, y])]
        if i < fresh and a[0] == b[0] and a[1] != b[1] and (leads(a) or leads(b))
    )
    assert mined(Buckets.of(filed(rows[:fresh]), filed(rows[fresh:])), cap=5) == expected


@given(postings, st.integers(2, 5))
def test_online_a_full_bucket_takes_no_more(rows, limit):
    kept = [row for i, row in enumerate(rows) if sum(r[0] == row[0] for r in rows[:i]) < limit]
    assert mined(Buckets.of(filed(rows), limit=limit)) == mined(Buckets.of(filed(kept)))


@given(
    st.lists(st.sets(st.integers(0, 127), min_size=1), min_size=2, max_size=6), st.floats(0.1, 1)
)
def test_the_compiled_dice_agrees_with_sets(sets, least):
    bits = np.packbits([[i in words for i in range(128)] for words in sets], axis=1)
    buckets = Buckets.of(filed([(0, content, 0, 0) for content in range(len(sets))]))
    found = mine_buckets(buckets, buckets.contents, PairFilter.by_dice(bits, least), 100)
    for (i, a), (j, b) in combinations(enumerate(sets), 2):
        dice = 2 * len(a & b) / (len(a) + len(b))
        passed = [i, j, 0, 0, 0] in found.tolist()
        assert passed == (dice >= least) or (passed and dice == pytest.approx(least, abs=1e-3))


@given(st.lists(st.integers(0, 2**63 - 1), min_size=1), st.integers(0, 19), st.integers(1, 99))
def test_a_block_splits_into_two_neighbours(values, depth, count):
    sentence = np.array(values)
    blocks = (
        lists.partition_of(sentence, count),
        *(lists.block_of(sentence, d, count) for d in (depth, depth + 1)),
    )
    for partition, block, half in np.column_stack(blocks).tolist():
        position = lists.blocks_of(partition, depth, count).index(block)
        assert lists.blocks_of(partition, depth + 1, count).index(half) // 2 == position


@given(st.lists(st.tuples(*[st.integers(0, 2**n - 1) for n in (63, 31, 24, 63)]), min_size=1))
def test_packed_postings_come_back_whole(rows):
    given = filed(rows) ^ [0, 0, -(len(rows) % 2)]  # Checks use the sign bit too.
    packed = list(lists.pack(given, given[:, 0] % 3))
    for key, *stored in packed:
        assert lists.unpack([stored]).tolist() == given[given[:, 0] % 3 == key].tolist()
    assert len(lists.unpack(row[1:] for row in packed)) == len(given)


def test_a_posting_takes_no_more_bytes_than_its_numbers_need():
    ((_, widths, data),) = lists.pack(filed([(2**31, 70_000, 300, 2**40)]), np.zeros(1, int))
    assert (list(widths), len(data)) == ([4, 3, 2, 6], 15)


@given(st.lists(st.integers(-1, 3) | st.integers(0, 2**63 - 1)) | st.lists(st.integers(0, 3)))
def test_the_quick_stable_order_is_numpys(values):
    keys = np.array(values, np.int64)
    assert stable_order(keys).tolist() == np.argsort(keys, kind="stable").tolist()


def near_misses(count):
    """Postings of sentence 0 whose checks are 16 bits from zero, and further from each other."""
    bits = np.random.default_rng(1).random((count, 63)).argsort()[:, :16]
    return [(0, 100 + number, 0, check) for number, check in enumerate((1 << bits).sum(axis=1))]


def partners_of_the_first(rows):
    found = mined(Buckets.of(filed(rows[:1]), filed(rows[1:])), cap=64, distance=14)
    return {b for _, b, *_ in found}


def test_checks_must_be_closer_only_where_many_pass_and_many_just_miss():
    own = [(0, 1, 0, 0), (0, 2, 0, 0b11)]
    far = [(0, content, 0, 0xFFF << content) for content in range(3, 33)]
    assert partners_of_the_first(own + far) == set(range(2, 33))
    assert partners_of_the_first(own + far[:1] + near_misses(1000)) == {2, 3}
    assert partners_of_the_first(own + far + near_misses(1000)) == {2}


def test_a_crowd_in_a_full_bucket_meets_its_own_best():
    crowd = [(0, content, 0, 0) for content in range(1000, 1100)]
    found = mined(Buckets.of(filed(near_misses(300) + crowd)), cap=64, distance=5)
    assert set(found) == {(a, b, 0, 0) for a in range(1000, 1004) for b in range(a + 1, 1100)}


def candidates_of(rows, doubt=0):
    return np.array([(*row, doubt) for row in rows], np.int32)


@given(st.lists(st.tuples(*[st.integers(0, 3)] * 5), max_size=40))
def test_candidates_are_ordered_by_pair_and_then_by_time(rows):
    ordered = partners.in_order(np.array(rows, np.int32).reshape(-1, 5)).tolist()
    assert list(map(tuple, ordered)) == sorted(rows, key=lambda it: (it[1], it[0], it[3], it[2]))


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 130)), max_size=30).map(sorted))
def test_a_sentence_is_indexed_once_in_each_stretch_from_its_first_keyframe(rows):
    first = dict(reversed(rows))
    stretches = [(sentence, (at - first[sentence]) // REPEAT_S) for sentence, at in rows]
    sentence, seconds = np.array(rows, np.int64).reshape(-1, 2).T
    kept = first_in_stretch(sentence, seconds.astype(np.float32))
    assert kept.tolist() == [it not in stretches[:n] for n, it in enumerate(stretches)]


def test_a_pair_needs_two_sentences_close_together_or_one_of_the_least_doubtful(monkeypatch):
    monkeypatch.setattr(partners, "LONE", 1)
    monkeypatch.setattr(partners, "LONE_A_PAIR", 1)
    lone, scattered = [(1, 2, 5, 5)], [(1, 3, 0, 0), (1, 3, 40, 1), (1, 3, 90, 90)]
    aligned = [(4, 3, 10, 3), (4, 3, 16, 8), (4, 3, 70, 60)]
    chance = [(other, 3, 0, 0) for other in range(5, 200)]
    rows = [candidates_of(scattered + chance + aligned[::-1], 15), candidates_of(lone, 3)]
    kept = partners.supported(np.vstack(rows))
    assert list(map(tuple, kept[:, :4].tolist())) == lone + aligned


def test_scattered_collisions_between_long_videos_count_as_one():
    scattered = [(1, 2, 7919 * k % 5000, 50 * k) for k in range(30)]
    speaking, evidence = partners.evidence(candidates_of([*scattered, (1, 3, 0, 0), (1, 3, 1, 1)]))
    assert (speaking.sum(), evidence.tolist()) == (3, [partners.WORTH, 2 * partners.WORTH])


def thinned(rows, linked=()):
    candidates = partners.supported(candidates_of(rows))
    kept = partners.thin_crowds(candidates, np.array(linked, int).reshape(-1, 4), lambda a: a)
    return set(kept[:, 0].tolist())


def test_a_crowd_keeps_its_best_and_its_closest():
    rows = [(a, 999, 0, 0) for a in range(1, 41) for _ in range(2 + a)]
    assert thinned(rows) == {1, 2, 3, 4, 37, 38, 39, 40}


def test_a_crowd_is_thinned_whatever_its_members_share_by_chance_or_at_its_end():
    rows = [(a, 999, 0, 15) for a in range(1, 41) for _ in range(2 + a)]
    chance = [(a, 999, 50 * a, 50 * a) for a in range(1, 41)]
    ends = [(a, 999, 1, 16) for a in (20, 20, 21, 21)]
    longer = [(5, 999, k, 15 + k) for k in range(30)]
    assert thinned(rows + chance + ends + longer) == {1, 2, 3, 4, 5, 37, 38, 39, 40}


@pytest.mark.parametrize(("copies", "pairs"), [(16, 16 * 15 // 2), (17, 16)])
def test_a_crowd_that_is_seen_whole_is_thinned_among_its_best_too(copies, pairs):
    rows = candidates_of([(a, b, 0, 0) for a, b in combinations(range(copies), 2)] * 2)
    crowd = partners.Crowd(16, 1, all_at_once=True)
    kept = partners.thin_crowds(partners.in_order(rows), verifying.NOTHING_LINKED, abs, crowd)
    assert len(partners.by_pair(kept)) == pairs


def test_the_parts_of_a_compilation_are_no_crowd():
    rows = [(a, 999, k, 4 * a + k) for a in range(1, 201) for k in (0, 1)]
    assert thinned(rows) == set(range(1, 201))


def test_stored_links_count_towards_a_crowd():
    linked = [(a, 999, 0, 20) for a in range(10, 50)]
    assert thinned([(a, 999, 0, 17) for a in (1, 1, 60, 60)], linked) == {1}


def test_lone_collisions_make_no_crowd():
    rows = [(a, 999, 0, 0) for a in [*range(1, 100), *range(50, 70)]]
    assert thinned(rows) == set(range(1, 100))


def test_the_most_at_once_are_shared_by_one_keyframe_of_each():
    rows = [(1, 2, 0, 0), (1, 2, 0, 1), (1, 2, 1, 1), (3, 2, 1, 1), (3, 2, 1, 1), (3, 2, 4, 4)]
    assert partners.most_at_once(candidates_of(rows)).tolist() == [1, 2]


def test_a_crowd_is_tried_closest_first_and_only_while_it_links(monkeypatch):
    """Content 1 stands for a logo and for a clip, and content 2 only for the logo."""
    logo = [(a, b, 0, k) for a in (1, 2) for b in range(100, 400) for k in range(4)] * 6
    copies = [(1, b, 9, 9) for b in range(400, 500)] * 10
    own_evidence = [(2, 500, k, k) for k in range(9)]
    rows = np.vstack([candidates_of(logo + copies, IN_CROWD), candidates_of(own_evidence)])
    tried = []

    def link(_contents, pairs):
        tried.extend(pairs)
        return (b for _, b, _ in pairs if b >= 400)

    monkeypatch.setattr(verifying, "_link_pairs", link)
    contents = SimpleNamespace(scheme=SimpleNamespace(check_distance=12))
    assert sorted(verifying.find_links(contents, partners.in_order(rows))) == list(range(400, 501))
    assert len(tried) <= 101 + 3 * verifying.FOLLOWERS
