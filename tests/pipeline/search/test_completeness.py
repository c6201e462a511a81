"""What a title holds is found, however it was segmented, and SQL reads words as Python does."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.pipeline.keywords.videos import titles
from vidmine_db.algorithms.keywords.letters import fold, stem
from vidmine_db.algorithms.search.lexemes import document, label_key, normalise
from vidmine_db.db import scalar

FOUND = {
    "杨紫": ["杨紫", "杨紫说起旧事", "杨紫王冰冰同台"],
    "王一博": ["王一博", "王一博晒滑板", "王一博人气很高"],
    "猫": ["猫咪学会游泳"],
    "没人比我更懂做饭": ["没 人 比 我 更 懂 做 饭"],
    "台北美食": ["台北夜市美食地图"],
    "Mate 60": ["Mate 60 样张", "华为Mate60上手"],
    "mate60": ["Mate 60 样张", "华为Mate60上手"],
    "iPhone 15": ["iPhone 15 unboxed", "iPhone15拆机"],
    "iphone": ["iPhone 15 unboxed", "iPhone15拆机"],
    "spiderman": ["Spiderman mask", "Spider-Man review", "Spider Man figure"],
    "spider man": ["Spiderman mask", "Spider-Man review", "Spider Man figure"],
    "Spider-Man": ["Spiderman mask", "Spider-Man review", "Spider Man figure"],
    "eclipse": ["Dawn #SolarEclipse"],
    "wedding": ["WeddingFirstDance"],
    "了解": ["瞭解地震"],
    "借口": ["藉口太多"],
    "Her": ["Her (2013)"],
    "The Who": ["The Who live at the arena"],
    "this is us": ["This Is Us"],
    "Re:Zero": ["Re:Zero ending"],
    "'Re:Zero'": ["Re:Zero ending"],
    "dont": ["Don't blink"],
    "🔥": ["Chilli 🔥"],
    "กรุงเทพ": ["เที่ยวกรุงเทพวันเดียว"],
    "서울": ["서울에서 하루"],
}
OTHERS = ["北美票房", "台北一日游", "家常美食", "Internal combustion", "A new organization"]
CHARACTERS = "中国人民大学生活动物理想"
_rng = random.Random(1)
SCRAMBLED = ["".join(_rng.choices(CHARACTERS + " ，7x", k=12)) + "完" for _ in range(200)]


@pytest.fixture(scope="module")
def library(holding):
    yield from holding(sorted({*OTHERS, *(title for some in FOUND.values() for title in some)}))


@pytest.fixture(scope="module")
def scrambled(holding):
    yield from holding(SCRAMBLED)


def full(collection, query):
    return titles(hit for hit in collection.search(query, 1000) if hit.score > 1)


@pytest.mark.parametrize("query", FOUND)
def test_every_title_that_holds_the_query_is_a_full_match(library, query):
    assert sorted(full(library, query)) == sorted(FOUND[query])
    assert library.count_matches(query) == len(FOUND[query])


def test_whole_words_come_first(library):
    found = full(library, "杨紫")
    assert (found[0], found[-1]) == ("杨紫", "杨紫王冰冰同台")


def test_a_word_that_straddles_two_others_is_not_looked_for(library):
    assert "北美票房" not in titles(library.search("台北美食", enriched=False))
    assert {"台北一日游", "家常美食"} < set(titles(library.search("台北美食")))


@pytest.mark.parametrize("query", ["international", "organ", "the", "at the"])
def test_another_word_with_the_same_beginning_is_no_match_nor_a_stop_word(library, query):
    assert library.search(query) == []


def test_a_stop_word_in_quotes_is_looked_for(library):
    assert full(library, '"at the"') == ["The Who live at the arena"]


@given(st.text(CHARACTERS, min_size=1, max_size=3))
def test_search_finds_just_what_like_does(scrambled, query):
    like = "SELECT title FROM vidmine.videos WHERE title LIKE '%%' || %s || '%%'"
    wanted = {title for (title,) in scrambled.conn.execute(like, [query])}
    found = set(full(scrambled, query))
    assert wanted <= found
    assert all(query in title.replace(" ", "").replace("，", "") for title in found)


@given(st.sampled_from(SCRAMBLED), st.integers(0, 8), st.integers(2, 12), st.booleans())
def test_any_stretch_of_a_title_finds_it(scrambled, title, start, length, quoted):
    stretch = title[start : start + length].strip("7x ，")
    if stretch:
        assert title in full(scrambled, f'"{stretch}"' if quoted else stretch)


def test_a_longer_list_begins_with_the_shorter_one_and_has_each_video_once(scrambled):
    whole = scrambled.search("人 OR 大学 OR 生活", 1000)
    assert len({hit.video_id for hit in whole}) == len(whole) > 125
    assert [hit.score for hit in whole] == sorted((hit.score for hit in whole), reverse=True)
    for length in (1, 24, 26, 130):
        assert scrambled.search("人 OR 大学 OR 生活", length) == whole[:length]


TEXTS = st.text(st.characters(max_codepoint=0xD7FF, exclude_categories=["Cn"], min_codepoint=1))


@given(TEXTS | st.text("Re:Zero's U.S.™+#瞭這 "))
def test_sql_folds_and_files_a_text_as_python_does(library, text):
    asked = """SELECT folded, array_to_string(runs, ''), coalesce(
                   %s::tsvector @@ vidmine_data.within(vidmine_data.pattern(runs), 'A'), true)
               FROM vidmine_data.fold(%s) folded, vidmine_data.runs(folded) runs"""
    folded, key, found = library.conn.execute(asked, [document([("A", text)]), text]).fetchone()
    assert (folded, key[:200], found) == (fold(normalise(text)), label_key(text), True)


BEGINNINGS = "organ intern univers gener past emerg hop agre d sk ad proc even cr y bus rel form"
ENDINGS = """s es ies ied ed eed ing ly y e l al ation ization ative ness ful ogist er ic ion ous
             ment ence able ive p t"""
WORDS = st.builds(
    lambda beginning, endings: beginning + "".join(endings),
    st.sampled_from(BEGINNINGS.split()) | st.text("aeiouybcdlnprstwx", max_size=6),
    st.lists(st.sampled_from(ENDINGS.split()), max_size=3),
)


@settings(max_examples=30)
@given(st.lists(WORDS, min_size=40, max_size=40))
def test_sql_stems_as_python_does(library, words):
    stems = "SELECT array_agg(vidmine_data.stem(word)) FROM unnest(%s::text[]) word"
    assert scalar(library.conn, stems, [words]) == list(map(stem, words))


def test_the_longest_texts_fit(library):
    han = "".join(map(chr, random.Random(1).choices(range(0x20000, 0x2A000), k=200_000)))
    lexemes = scalar(library.conn, "SELECT length(%s::tsvector)", [document([("D", han)])])
    assert lexemes > 60_000
