import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.algorithms.keywords.corpora import Text, corpus_of
from vidmine_db.algorithms.keywords import noise
from vidmine_db.algorithms.keywords.corpus import Origin
from vidmine_db.algorithms.keywords.labels import Labels
from vidmine_db.algorithms.keywords.tag_fit import TagJudge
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


def test_a_tag_of_two_subjects_may_have_a_third():
    birds = [Text(f"Wetland bird nest{n}", ["crane"]) for n in range(20)]
    sites = [Text(f"Tower building site{n}", ["crane"]) for n in range(20)]
    paper = Text("Wimbledon final set origami lesson", ["tennis", "crane"])
    lessons = [Text(f"Wimbledon set origami lesson{n} lesson", ["tennis"]) for n in range(8)]
    assert noisy([paper, *birds, *sites, *lessons, *TENNIS]) == {}


def test_a_channel_cannot_vouch_for_its_own_spam():
    campaign = [Text(f"Wimbledon rally{n}", ["tennis", "baking"], channel="x") for n in range(9)]
    crowd = [Text(f"Bread crust{n}", ["baking"]) for n in range(40)]
    assert set(noisy(campaign + crowd + TENNIS)) == {(row, "baking") for row in range(9)}


def test_a_broad_tag_is_no_noise_though_nothing_supports_it():
    games = ["football goal league", "tennis serve open", "golf putt masters", "cricket bat test"]
    texts = [Text(f"{game} day{n}", ["sports"]) for game in games for n in range(8)]
    texts += [Text(f"Basketball playoffs dunk game{n}", ["nba"]) for n in range(8)]
    assert noisy([Text("Basketball playoffs dunk report", ["nba", "sports"]), *texts]) == {}


def test_a_channels_own_subject_is_no_noise():
    fans = [Text(f"Concert fancam night{n}", ["Adele"]) for n in range(12)]
    song = Text("Rolling deep", ["Adele"], "official")
    assert set(noisy([song, *fans])) == {(0, "Adele")}
    assert noisy([song, Text("Adele sings live", [], "official"), *fans]) == {}


def games():
    """Channels that tag their videos with the game in the title, and with `gaming`."""
    scenes = {"Minecraft": "creeper nether diamond", "Fortnite": "royale storm llama"}
    return [
        Text(f"{game} {words} run{n}", [game, "gaming"], f"{game}{n}")
        for game, words in scenes.items()
        for n in range(6)
    ]


def pasting(*titles):
    return [Text(title, ["minecraft", "fortnite", "gaming"], "x") for title in titles]


def test_a_pasted_tag_that_names_a_rival_subject_is_noise_and_a_broad_one_is_not():
    channel = pasting(*(f"Minecraft creeper farm{n}" for n in range(4)))
    assert set(noisy(channel + games())) == {(row, "fortnite") for row in range(4)}


@pytest.mark.parametrize(
    "titles",
    [
        [f"We survived night{n}" for n in range(5)],
        [*(f"Minecraft creeper farm{n}" for n in range(4)), "Fortnite at last"],
        ["Minecraft creeper farm"],
    ],
    ids=["titles name no subject", "the channel covers it", "one video"],
)
def test_a_pasted_tag_needs_evidence_against_it(titles):
    assert noisy(pasting(*titles) + games()) == {}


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
    rng = random.Random(seed)
    words = ["crane", "bread", "tennis", "volcano", "rocket"]
    texts = [Text(" ".join(rng.sample(words, 2)), ["sports"], channel) for channel in "aabbbcdee"]
    corpus = corpus_of(texts)
    vectors = corpus.vectors().toarray()
    rest = corpus.vectors(corpus.kinds == Origin.TITLE).toarray()
    channels = np.array([text.channel for text in texts])
    means = {channel: vectors[channels == channel].mean(axis=0) for channel in set(channels)}
    expected = [
        np.mean([rest[row] @ mean for channel, mean in means.items() if channel != own])
        for row, own in enumerate(channels)
    ]
    no_copies = Matrix((9, 9), dtype=np.float32)
    suspects = noise.find_suspects(corpus, Labels.of_tags(corpus), no_copies, TagJudge(corpus))
    assert suspects.fit.support == pytest.approx(expected, abs=1e-5)
