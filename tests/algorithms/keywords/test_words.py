import pytest
from hypothesis import given
from hypothesis import strategies as st

from vidmine_db.algorithms.keywords.words import (
    LONGEST_WORD,
    Tokeniser,
    WordKind,
    split_texts,
    unpack_fields,
)

TOKENISER = Tokeniser()


def shown(text, tokeniser=TOKENISER):
    words = tokeniser.words(text)
    return [word.spelling for word in words if not word.inner and word.kind != WordKind.CODE]


def stems(text):
    return [word.stem for word in TOKENISER.words(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Beyoncé Müller Путин 서울 दिल्ली", ["beyoncé", "müller", "путин", "서울", "दिल्ली"]),
        ("ＮＢＡ", ["nba"]),
        ("The US and WHO at the World Cup", ["US", "WHO", "world", "cup"]),
        ("who told us", ["told"]),
        ("U.S. F1 C++ and C#", ["US", "f1", "c++", "c#"]),
        ("Trump's wall won't fall", ["trump", "wall", "fall"]),
        ("Pokémon™🔥live", ["pokémon", "live"]),
        ("NBA总决赛", ["nba", "总决赛"]),
        ("他们的猫", ["猫"]),
        ("東京タワー", ["東京", "タワー"]),
    ],
)
def test_words_are_whole(text, expected):
    assert shown(text) == expected


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("航天員", "航天员"),
        ("Beyoncé", "beyonce"),
        ("Beyonce\u0301", "BEYONCÉ"),
        ("Straße", "STRASSE"),
        ("launches", "launching"),
    ],
)
def test_spellings_of_one_keyword(one, other):
    assert stems(one) == stems(other) != []


def test_a_numbered_name_is_a_keyword_beside_its_parts():
    assert {"神舟7号", "神舟"} <= set(shown("神舟7号发射"))


def test_names_are_kept_whole_and_marked():
    kinds = {w.spelling: w.kind for w in TOKENISER.words("姚明在上海访问联合国") if not w.inner}
    assert (kinds["姚明"], kinds["上海"], kinds["联合国"]) == ("person", "place", "organisation")


def test_the_papers_filter_drops_adjectives_and_adverbs():
    assert "漂亮" in shown("非常漂亮的火箭")
    assert shown("非常漂亮的火箭", Tokeniser(modifiers=False)) == ["火箭"]


@pytest.mark.parametrize(
    "name",
    [
        "IMG_0042",
        "v00017",
        "GOPR0123",
        "VID-20200101-WA0003",
        "Screen Recording 2020-01-02 at 10.11.12 PM",
        "Untitled (2) copy",
        "9f86d081884c7d65",
    ],
)
def test_machine_made_names_have_no_subject(name):
    assert {word.kind for word in TOKENISER.words(name)} == {WordKind.CODE}


def test_own_dictionary_and_stop_list():
    tokeniser = Tokeniser(["New York", "鬼畜調教", "The Who"], ["trailers", "视频"])
    assert shown("New-York trailer", tokeniser) == ["new york"]
    assert shown("鬼畜调教视频", tokeniser) == ["鬼畜调教"]
    assert shown("The Who live", tokeniser) == ["the who", "live"]
    assert "鬼畜调教" not in shown("鬼畜调教视频")


def test_a_stop_word_that_the_segmenter_does_not_know_is_dropped():
    assert shown("火箭一键三连", Tokeniser(stop_words=["一键三连"])) == ["火箭"]


def test_a_pile_of_marks_is_not_stored():
    assert shown("zalgo" + "\u0336" * 3000) == ["zalgo"]


@given(st.text() | st.text("ab 7号神舟.'+#\u200d\u0301é\0"))
def test_any_text_gives_words_that_can_be_stored(text):
    for word in TOKENISER.words(text):
        assert word.stem and len(word.folded) <= LONGEST_WORD
        assert b"\0" not in word.spelling.encode()


@given(st.lists(st.lists(st.sampled_from(["", "red cats", "Cat", "航天员", "the"]), min_size=1)))
def test_splitting_many_texts_agrees_with_one_at_a_time(videos):
    words, starts, indexes, fields = split_texts(
        [[(1, texts[:1]), (127, texts[1:])] for texts in videos], TOKENISER
    )
    for row, texts in enumerate(videos):
        own = slice(starts[row], starts[row + 1])
        stems = [words[index].stem for index in indexes[own]]
        assert list(zip(stems, *unpack_fields(fields[own]), strict=True)) == [
            (word.stem, 127 if place else 1, place or 1, word.inner)
            for place, text in enumerate(texts)
            for word in TOKENISER.words(text)
        ]
