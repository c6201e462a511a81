"""Each compiled kernel against a slow, obvious version."""

from dataclasses import replace
from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from tests.pipeline.events.streams import partition
from vidmine_db.algorithms.events import clock
from vidmine_db.algorithms.events.merging import merge
from vidmine_db.algorithms.events.pairs import closest
from vidmine_db.algorithms.events.single_pass import single_pass
from vidmine_db.algorithms.events.units import Units, reuse_ids
from vidmine_db.algorithms.keywords.vocabulary import Vocabulary, with_pieces

REACH = 7.0


@st.composite
def some_units(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    count = draw(st.integers(1, 20))
    vectors = sparse.random(count, 10, 0.3, "csr", np.float32, rng)
    days = np.where(rng.random(count) < 0.2, np.nan, rng.uniform(0, 25, count))
    return replace(Units.of_videos(vectors, days), fixed=rng.random(count) < 0.2)


def cosine(one, two):
    return one @ two / (np.linalg.norm(one) * np.linalg.norm(two) + 1e-30)


def groups_of(labels):
    return partition(dict(enumerate(labels)))


@given(some_units())
def test_closest_finds_the_best_of_all_pairs(units):
    dense, times = units.vectors.toarray(), clock.times_of(units, REACH)
    found = closest(units, REACH, 3, 0.1)
    for one in range(len(units)):
        scores = [
            cosine(dense[one], dense[two]) * clock.share_left(times, one, two, REACH)
            for two in range(len(units))
            if two != one and not (units.fixed[one] and units.fixed[two])
        ]
        best = sorted((score for score in scores if score > 0.1), reverse=True)[:3]
        np.testing.assert_allclose(found[one].data, best, rtol=1e-4)


@given(some_units(), st.sampled_from([0.3, 0.6]), st.integers(2, 10))
def test_single_pass_is_the_papers_procedure(units, threshold, keywords):
    queue, labels = [], {}
    for row in np.lexsort((units.first, ~units.fixed)):
        vector, day = units.vectors[row].toarray().ravel(), units.first[row]
        near = [
            group
            for group in queue
            if not group["days"]
            or not (day - max(group["days"]) > REACH or min(group["days"]) - day > REACH)
        ]
        best = max(near, key=lambda group: cosine(group["sum"], vector), default=None)
        if units.fixed[row] or not best or cosine(best["sum"], vector) < threshold:
            best = {"sum": 0, "days": [], "name": row}
            queue.append(best)
        best["sum"] = best["sum"] + vector
        best["sum"][np.argsort(-best["sum"])[keywords:]] = 0
        best["days"] += [] if np.isnan(day) else [day]
        labels[row] = best["name"]
    found = single_pass(units, np.full(len(units), threshold), REACH, keywords, 100)
    assert groups_of(found) == partition(labels)


@given(some_units())
def test_merging_keeps_fixed_units_apart_and_pauses_within_reach(units):
    pairs = units.vectors @ units.vectors.T
    groups = merge(units, pairs, REACH, np.full(len(units), 0.3))
    for group in np.unique(groups):
        assert units.fixed[groups == group].sum() <= 1
        assert not (np.diff(np.sort(units.first[groups == group])) > REACH).any()


@given(st.integers(0, 2**32))
def test_merging_clear_groups_agrees_with_plain_agglomeration(seed):
    rng = np.random.default_rng(seed)
    dense = np.repeat(np.eye(4), 5, axis=1)[rng.integers(0, 4, 14)] + rng.random((14, 20)) / 4
    plain = [[row] for row in range(14)]

    def likeness(pair):
        return cosine(*(dense[group].sum(axis=0) for group in pair))

    while likeness(pair := max(combinations(plain, 2), key=likeness, default=([], []))) >= 0.7:
        plain = [group for group in plain if group not in pair] + [pair[0] + pair[1]]
    units = Units.of_videos(sparse.csr_matrix(dense, dtype=np.float32), np.full(14, np.nan))
    groups = merge(units, sparse.csr_matrix(np.ones((14, 14))), REACH, np.full(14, 0.7))
    assert groups_of(groups) == set(map(frozenset, plain))


@given(st.lists(st.floats(0, 100), min_size=1, max_size=12))
def test_a_groups_times_are_those_of_its_videos(days):
    units = Units.of_videos(sparse.csr_matrix((len(days), 1), dtype=np.float32), np.array(days))
    times, whole = clock.times_of(units, REACH), units.grouped(np.zeros(len(days), int))
    for guest in range(1, len(days)):
        clock.take_in(times, 0, guest)
    wanted = [min(days), max(days), np.mean(days), np.var(days), len(days)]
    np.testing.assert_allclose(times[0, : clock.NEARBY], wanted, atol=1e-6)
    np.testing.assert_allclose(clock.times_of(whole, REACH)[0, : clock.NEARBY], wanted, atol=1e-6)


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 6)), min_size=1))
def test_no_id_is_inherited_twice_or_by_a_stranger(members):
    groups, old_ids = np.array(members).T
    ids = reuse_ids(groups, old_ids, np.ones(len(members)), np.array([3, 0, 0, 0, 0]))
    assert ids[0] == 3
    assert len(set(ids[ids > 0])) == (ids > 0).sum()
    assert all((group, ids[group]) in members for group in range(1, 5) if ids[group])


def test_pieces_make_related_words_alike():
    stems, yes = ["boston", "bostonmarathon", "flood"], np.ones(3, bool)
    words = Vocabulary(np.arange(3), 500, np.array([9, 5, 7]), yes, yes, stems)
    features = with_pieces(words).toarray()
    assert cosine(features[0], features[1]) > 0.2
    assert cosine(features[0], features[2]) == 0
