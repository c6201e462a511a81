"""Phrases that name a group of titles."""

import re
from zlib import crc32

from hypothesis import given
from hypothesis import strategies as st

from vidmine_db.algorithms.events.names import Title, name_of


def number(word):
    return crc32(word.encode())


def named(texts, keywords, topic=True):
    split = [[w for w in re.findall(r"\w+", text.lower()) if w != "of"] for text in texts]
    titles = [Title(t, list(map(number, ws)), ws) for t, ws in zip(texts, split, strict=True)]
    return name_of(titles, list(map(number, keywords)), topic=topic)


def test_a_name_keeps_its_small_words_and_stops_at_a_clause():
    texts = ["Recap: Bank of England rates", "Recap: Bank of England chief", "the bank of england"]
    assert named(texts, ["england", "bank", "recap"]) == "Bank of England"


def test_one_word_names_a_topic_and_no_event_and_a_second_strand_is_named_too():
    texts = ["Gaza truce", "Aid to Gaza", "Gaza today", "Israel votes", "In Israel"]
    assert named(texts, ["gaza", "israel"]) == "Gaza, Israel"
    assert named(texts, ["gaza", "israel"], topic=False) == ""


@given(st.lists(st.lists(st.sampled_from(["ab", "abc", "Cd", "of", "|", "ef"])).map(" ".join)))
def test_a_name_is_made_of_whole_words_that_two_titles_hold(texts):
    for part in filter(None, named(texts, ["ab", "abc", "cd"]).split(", ")):
        assert any(f" {part} " in f" {text} " for text in texts)
        assert "|" not in part
        assert all(
            sum(word in text.split() for text in texts) > 1 for word in {*part.split()} - {"of"}
        )


def test_a_name_has_no_foreign_preposition_and_no_second_spelling():
    texts = ["Sismo en Guatemala", "Heridos en Guatemala", "Alerta en Guatemala"]
    assert named(texts, ["guatemala", "en"]) == "Guatemala"
    texts = ["Lac-Mégantic burns", "At Lac-Mégantic", "LacMegantic now", "#LacMegantic"]
    assert named(texts, ["mégantic", "lac", "lacmegantic"]) == "Lac-Mégantic"
