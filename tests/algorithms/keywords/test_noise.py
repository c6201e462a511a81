import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.algorithms.keywords.corpora import Text, corpus_of
from vidmine_db.algorithms.keywords import noise
from vidmine_db.algorithms.sparse import Matrix

BAKING = [Text(f"Sourdough bread loaf{n}", ["baking"], channel=f"baker{n}") for n in range(8)]
TENNIS = [Text(f"Wimbledon final set{n}", ["tennis"], channel=f"fan{n}") for n in range(8)]


def noisy(texts, copies=()):
    corpus = corpus_of(texts)
    shares = np.zeros((len(texts), len(texts)), np.float32)
    for video, source in copies:
        shares[video, source] = 1
    found = noise.find_noise(corpus, Matrix(shares))
    return {
        (row, texts[row].tags[field - 1]): score for row, field, score in zip(*found, strict=True)
    }


def test_a_clean_collection_loses_nothing():
    assert noisy(BAKING + TENNIS) == {}


def test_a_popular_tag_from_another_subject_is_noise():
    spammed = Text("Wimbledon final highlights", ["tennis", "final", "highlights", "Baking"])
    crowd = [Text(f"Bread crust{n}", ["baking"]) for n in range(20)]
    assert set(noisy([spammed, *BAKING, *crowd, *TENNIS])) == {(0, "Baking")}


def test_a_channel_cannot_vouch_for_its_own_spam():
    campaign = [Text(f"Wimbledon rally{n}", ["tennis", "baking"], channel="x") for n in range(9)]
    crowd = [Text(f"Bread crust{n}", ["baking"]) for n in range(40)]
    assert set(noisy(campaign + crowd + TENNIS)) == {(row, "baking") for row in range(9)}


def test_a_tag_that_fits_nowhere_is_noise_everywhere():
    texts = [Text(f"subject{n} matter{n}", ["free phone"]) for n in range(6)]
    assert len(noisy(texts)) == 6


def test_a_rare_tag_is_spared_until_other_versions_contradict_it():
    versions = [Text("Harbour crane collapse", ["baking"]), *[Text("Crane collapses")] * 2]
    texts = versions + BAKING[:2]
    assert noisy(texts) == {}
    assert set(noisy(texts, [(0, 1), (0, 2)])) == {(0, "baking")}


def test_a_version_with_the_same_word_clears_a_tag():
    texts = [Text("Harbour crane", ["baking"]), Text("Crane falls"), Text("Baking heat"), *BAKING]
    assert (0, "baking") in noisy(texts, [(0, 1)])
    assert (0, "baking") not in noisy(texts, [(0, 1), (0, 2)])


@given(st.integers(0, 2**32 - 1))
def test_support_is_the_mean_cosine_to_other_channels_without_the_tag(seed):
    rng = np.random.default_rng(seed)
    weights = (rng.random((9, 6)) * (rng.random((9, 6)) < 0.6)).astype(np.float32)
    weights[:, :2] = 0.5
    vectors, channels = Matrix(weights), np.repeat([0, 1, 2], [2, 3, 4])
    tag_words = Matrix(np.tile(np.eye(1, 6, dtype=np.float32), (9, 1)))
    rest = weights[:, 1:] / np.linalg.norm(weights[:, 1:], axis=1, keepdims=True)
    expected = [(rest[channels != channels[row]] @ rest[row]).mean() for row in range(9)]

    found = noise._support(
        (vectors.indptr, vectors.indices, vectors.data),
        (tag_words.indptr, tag_words.indices),
        np.arange(9),
        np.arange(9),
        np.array([0, 2, 5, 9]),
        np.array([0, 3]),
        6,
    )

    assert found == pytest.approx(expected, abs=1e-5)
