"""Operators, fields, suggestions, synonyms and translations."""

import json
from datetime import date

import pytest

from tests.pipeline.keywords.videos import copy_of, insert, titles, work
from tests.support.explorer import serving
from tests.web.test_pages import text_of, videos_on
from vidmine_db.api.search import MatchDay, Moment, Suggestion
from vidmine_db.errors import UsageError

HARDCORE, CASTLE, TOUR = "Minecraft hardcore run", "Minecraft castle build", "Build a real castle"
FOOTER = "Sponsored by Acme mattresses. https://example.com/pillow"
LINES = [(4.5, "Welcome back"), (65.0, "The glacier is retreating"), (70.0, "冰川正在融化")]


def change(conn, video, column, value):
    conn.execute(f"UPDATE vidmine_data.videos SET {column} = %s WHERE id = %s", [value, video])


def subtitle(conn, video, lines):
    statement = """INSERT INTO vidmine_data.subtitles
                       (video_id, source, position, start_seconds, end_seconds, line)
                   VALUES (%s, '.srt', %s, %s, 9999, %s)"""
    conn.cursor().executemany(statement, [(video, n, *line) for n, line in enumerate(lines)])


@pytest.fixture(scope="module")
def library(new_collection):
    with new_collection() as collection:
        conn = collection.conn
        insert(conn, HARDCORE, day=0, channel="Block Party")
        change(conn, insert(conn, CASTLE, day=1, channel="Block Party"), "category", "Gaming")
        insert(conn, TOUR, ["SolarPower"], channel="Block")
        insert(conn, "Glacier hike", day=1)
        change(conn, insert(conn, "Day two", day=1), "description", "We cross the glacier.")
        subtitle(conn, insert(conn, "Lecture nine", day=2), LINES)
        for title in ("ChatGPT explained", "Police chase", "NYC marathon", "New York pizza"):
            insert(conn, title)
        for title in ("四川地震", "Earthquake drill", "周杰伦新歌", "新歌推荐"):
            insert(conn, title)
        work(conn)
        yield collection


def found(collection, query):
    return titles(hit for hit in collection.search(query) if hit.score > 1)


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("castle build", {CASTLE, TOUR}),
        ('"castle build"', {CASTLE}),
        ("“castle build", {CASTLE}),
        ("minecraft -hardcore", {CASTLE}),
        ('castle -"real castle"', {CASTLE}),
        ("新歌 -周杰伦", {"新歌推荐"}),
        ("hardcore OR real", {HARDCORE, TOUR}),
        ('minecraft "hardcore run" OR real', {HARDCORE}),
        ("OR police OR", {"Police chase"}),
        ('channel:"block party"', {HARDCORE, CASTLE}),
        ("channel:block", {TOUR}),
        ("castle channel:block channel:BlockParty", {CASTLE, TOUR}),
        ("castle -channel:block", {CASTLE}),
        ("Category:gaming", {CASTLE}),
        ("channel:nobody castle", set()),
        ("channel:block qwertyzzz", set()),
        ("-hardcore", set()),
    ],
)
def test_operators(library, query, wanted):
    assert set(found(library, query)) == wanted
    assert library.count_matches(query) == sum(it.videos for it in library.timeline(query))
    assert library.count_matches(query) == len(wanted)


def test_partial_matches_obey_the_operators_too(library):
    assert HARDCORE not in titles(library.search("minecraft -hardcore"))
    assert titles(library.search("minecraft castle channel:block")) == [TOUR]
    assert titles(library.search('"castle build" police')) == [CASTLE]


def test_a_title_weighs_more_than_other_texts_and_each_reason_names_its_field(library):
    def fields(query):
        return [hit.reasons[0]["field"] for hit in library.search(query) if hit.score > 1]

    assert fields("glacier")[0] == "title"
    assert sorted(fields("glacier")[1:]) == ["description", "subtitles"]
    assert fields("solar") == ["tag"]
    assert fields("party") == ["channel", "channel"]
    assert titles(library.search("glacier", enriched=False)) == ["Glacier hike"]


def test_subtitles_give_the_moment(library):
    video = library.search("lecture")[0].video_id
    assert library.search_subtitles("glaciers retreat") == [Moment(video, *LINES[1])]
    assert library.search_subtitles("融化") == [Moment(video, *LINES[2])]
    assert library.search_subtitles("glacier -lecture") == []


def test_the_timeline_counts_each_day_and_then_the_undated(library):
    assert library.timeline("castle") == [MatchDay(date(2024, 1, 2), 1), MatchDay(None, 1)]


def test_an_unknown_word_is_named_with_its_likely_spelling(library):
    assert library.suggest("chatgtp") == [Suggestion("chatgtp", "chatgpt", 1)]
    assert library.suggest("minekraf castle")[0].suggestion == "minecraft"
    assert library.suggest("周杰论")[0].suggestion == "周杰伦"
    assert library.suggest("police qwertyzzz") == [Suggestion("qwertyzzz", None, None)]
    assert found(library, "police qwertyzzz") == ["Police chase"]


@pytest.mark.parametrize(
    ("query", "own", "translated", "word"),
    [
        ("earthquakes", "Earthquake drill", "四川地震", "地震"),
        ("地震", "四川地震", "Earthquake drill", "earthquake"),
    ],
)
def test_a_translated_match_follows_those_in_the_querys_language_and_says_so(
    library, query, own, translated, word
):
    first, second = library.search(query)
    assert (first.title, first.reasons[0]["translates"]) == (own, None)
    assert second.title == translated and second.score < 1
    assert second.reasons == [{"word": word, "field": "title", "translates": query}]


def test_synonyms_find_each_other_until_they_are_removed(library):
    assert library.add_synonyms(["NYC", "New York"]) == 2
    assert library.add_synonyms(["nyc", "Big Apple"]) == 1
    assert library.synonyms() == [["Big Apple", "NYC", "New York"]]
    for query in ("nyc", "new york", '"big apple"'):
        assert set(found(library, query)) == {"NYC marathon", "New York pizza"}
    assert library.remove_synonyms(["nyc", "new york"]) == 2
    assert library.synonyms() == [] and found(library, "nyc") == ["NYC marathon"]
    with pytest.raises(UsageError, match="two or more"):
        library.add_synonyms(["Car", "cars"])


def test_a_footer_stops_counting_once_a_channel_repeats_it(collection, conn):
    for subject in ("Volcano", "Harbour", "Tennis"):
        video = insert(conn, subject, channel="Daily")
        change(conn, video, "description", f"Filmed near {subject}ville. {FOOTER}")
        work(conn)
        assert bool(collection.search("mattresses")) == (subject != "Tennis")
    assert titles(collection.search("volcanoville")) == ["Volcano"]
    assert collection.search("pillow") == []
    assert collection.sql("SELECT FROM vidmine.neighbours").rows == []

    change(conn, insert(conn, "Sleep", channel="Other"), "description", FOOTER)
    work(conn)
    assert titles(collection.search("mattresses")) == ["Sleep"]


def test_a_copy_is_found_by_part_of_its_sources_word(collection, conn):
    copy_of(conn, insert(conn, "IMG_0042"), insert(conn, "猫咪学会游泳"))
    work(conn)
    _, copy = collection.search("猫")
    assert (copy.title, copy.added_keywords) == ("IMG_0042", ["猫"]) and copy.score > 1


def test_the_subject_of_enough_results_finds_a_video_without_the_words(collection, conn):
    insert(conn, "Etna lava flows", day=900)
    for day in range(5):
        assert "Etna lava flows" not in titles(collection.search("eruption"))
        insert(conn, "Etna lava eruption", day=day)
        work(conn)
    last = collection.search("eruption")[-1]
    assert (last.title, last.reasons[0]["field"]) == ("Etna lava flows", "subject")


def test_a_noisy_tag_is_found_last(collection, conn):
    for n in range(30):
        insert(conn, f"Sourdough bread loaf{n}", ["baking"])
    spammed = insert(conn, "Wimbledon final", ["baking"])
    work(conn)
    noise = "INSERT INTO vidmine_data.noisy_tags VALUES (%s, 1, 'baking', 1) ON CONFLICT DO NOTHING"
    conn.execute(noise, [spammed])
    conn.execute("INSERT INTO vidmine_data.due_windows VALUES (10000000, 'propagation')")
    work(conn)
    last = collection.search("baking", 100)[-1]
    assert (last.video_id, last.reasons[0]["field"]) == (spammed, "tag") and last.score > 1


def test_the_end_of_long_subtitles_is_found_for_as_long_as_it_is_there(collection, conn):
    video = insert(conn, "Marathon")
    subtitle(conn, video, [(n, "and so on " * 80) for n in range(100)] + [(100, "finish line")])
    work(conn)
    assert found(collection, '"finish line"') == ["Marathon"]
    conn.execute("DELETE FROM vidmine_data.subtitles WHERE position = 100")
    work(conn)
    assert collection.search("finish") == []


def test_the_command_takes_excluded_words_and_names_unknown_ones(library, vidmine):
    asked = ["search", "新歌", "-周杰伦", "-nothing", "chatgtp", "-n", "5", "--format", "json"]
    done = vidmine("--database", library.url, *asked)
    assert [hit["title"] for hit in json.loads(done.stdout)] == ["新歌推荐"]
    assert "Left out: chatgtp" in done.stderr and "-nothing chatgpt" in done.stderr


def test_the_page_counts_explains_and_leads_to_the_moment(library):
    with serving(library.url) as client:
        page = client.get("/search?q=glacier")
        assert "3 full matches" in text_of(page) and "glacier in description" in text_of(page)
        assert "#t=65.0" in page.text and "since=2024-01-02&amp;until=2024-01-02" in page.text
        assert "solar in tags" in text_of(client.get("/search?q=solar"))
        assert "Did you mean chatgpt" in text_of(client.get("/search?q=chatgtp"))
        text = text_of(client.get("/search?q=earthquake"))
        assert text.index("full matches end here") < text.index("translates earthquake")
        assert "CC-CEDICT" in text


def test_folding_without_words_shows_a_version_within_the_dates(collection, conn):
    first, *later = (insert(conn, "Launch", day=day) for day in (0, 10, 11))
    statement = "INSERT INTO vidmine_data.footage_versions SELECT unnest(%s::int[]), %s, 3"
    conn.execute(statement, [[first, *later], first])
    with serving(collection.url) as client:
        assert videos_on(client.get("/search?fold=1&since=2024-01-05")) == later[:1]
