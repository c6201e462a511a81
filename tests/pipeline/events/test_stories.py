"""Topics are running stories, with names that could head a paragraph."""

import random
from datetime import date

import pytest

from tests.pipeline.events.streams import Feed, chatter, event, partition, video, words

STRANDS = [
    "clash in Northland",
    "siege of Karsk Valley",
    "truce in Northland and Karsk Valley",
    "Northland ends siege",
]


def with_own_words(name, title, day, number=2):
    return video(name, f"{title} {' '.join(words(name, number))}", day)


@pytest.fixture(scope="module")
def year(new_collection, tmp_path_factory):
    """A war from October, a gala in March, and a phrase and concerts that go on all year."""
    rows = chatter(0, 360, a_day=8)
    rows += [with_own_words(f"war/{i}", STRANDS[i % 4], 280 + i / 2) for i in range(150)]
    rows += [with_own_words("scuffle", "school clash over lunch", 160)]
    rows += [with_own_words(f"gala/{i}", "迪丽热巴亮相星辰之夜", 70 + i / 10) for i in range(30)]
    rows += [with_own_words(f"phrase/{i}", "没想到", 2 * i) for i in range(180)]
    rows += [with_own_words(f"concert/{i}", "concert tickets", 2 * i + 1) for i in range(180)]
    with new_collection() as collection:
        feed = Feed(collection, tmp_path_factory.mktemp("year"))
        feed.add(rows)
        yield feed


def test_pieces_of_words_alone_make_no_event(feed):
    titles = ["Nature film", "Craft feature", "Harbour news", "Match report", "Cooking show"]
    feed.add([video(title, title, day) for day, title in enumerate(titles)])
    assert len(set(feed.places().values())) == len(titles)


def test_a_running_story_is_one_topic_that_starts_when_the_story_does(year):
    (war,) = year.collection.topics(limit=1)
    held = {name for name, topic in year.places("topic_id").items() if topic == war.id}
    assert held == {f"war/{i}" for i in range(150)}
    assert war.first_at.date() == date(2020, 10, 7)


def test_a_turn_of_phrase_or_a_kind_of_happening_is_no_topic(year):
    assert [it.size for it in year.collection.topics(min_size=20)] == [150, 30]


def test_names_are_whole_and_as_written(year):
    war, gala = year.collection.topics(limit=2)
    assert "Karsk Valley" in war.name
    assert gala.name == year.collection.event_of("gala/0").name == "迪丽热巴亮相星辰之夜"
    assert year.collection.event_of("scuffle").name.startswith("school clash over lunch")


def test_a_period_is_ranked_and_counted_by_its_own_videos(year):
    period = {"since": date(2020, 3, 1), "until": date(2020, 10, 12)}
    gala, war = year.collection.topics(**period, limit=2)
    assert (gala.size, war.size, war.whole_size) == (30, 10, 150)
    assert sum(it.size for it in year.collection.events(topic=war.id, **period)) == 10
    for kind, first in (("topic", gala), ("event", year.collection.event_of("gala/0"))):
        query = f"SELECT {kind}_id, videos, name FROM vidmine.top_{kind}s(%(since)s, %(until)s)"
        ranked = year.conn.execute(query, period).fetchall()
        assert ranked[0] == (first.id, 30, first.name)
        assert sum(videos for _, videos, _ in ranked) == 225 * 9 + 30 + 10 + 1


def test_words_find_a_story(year, vidmine):
    war, gala = year.collection.topics(limit=2)
    assert year.collection.topics("clash")[0] == war
    assert year.collection.events("热巴") == [year.collection.event_of("gala/0")]
    assert year.collection.topics("siege", until=date(2020, 6, 1)) == []
    printed = vidmine("--database", year.collection.url, "topics", "valley", "truce").stdout
    assert war.name in printed
    assert gala.name not in printed


def test_topics_that_turn_out_to_be_one_are_merged(feed):
    north, valley = " ".join(words("north", 2)), " ".join(words("valley", 2))
    rows = [with_own_words(f"a{i}", north, i / 9, 1) for i in range(9)]
    rows += [with_own_words(f"b{i}", valley, 15 + i / 6, 1) for i in range(6)]
    feed.add(rows + chatter(0, 30))
    before = feed.places("topic_id")
    assert before["a0"] != before["b0"]
    feed.add([with_own_words(f"c{i}", f"{north} {valley}", 31 + i / 9, 1) for i in range(12)])
    after = feed.places("topic_id")
    assert after["a0"] == after["b0"] == after["c0"] == before["a0"]


def test_many_undated_videos_borrow_no_date_or_title_from_a_few(feed):
    subject = " ".join(words("game", 3))
    dated = [with_own_words(f"dated{i}", subject, i, 1) for i in range(2)]
    undated = [with_own_words(f"undated{i}", subject, None, 1) for i in range(40)]
    feed.add(dated + undated[:30] + chatter(0, 30))
    feed.add(undated[30:])
    (topic,) = feed.collection.topics(limit=1)
    assert (topic.size, topic.events, topic.first_at) == (40, 1, None)
    assert topic.title in {row["title"] for row in undated}


@pytest.mark.parametrize("dated", [True, False])
def test_shuffled_batches_give_the_events_of_one_batch(feed, new_collection, tmp_path, dated):
    rng = random.Random(1)
    rows = [row for n in range(12) for row in event(n % 5, n, 4 * n if dated else None)]
    rows = [row | {"title": " ".join(rng.sample(row["title"].split(), 3))} for row in rows]
    rng.shuffle(rows)
    for start in range(5):
        feed.add(rows[start::5])
    with new_collection() as collection:
        (tmp_path / "whole").mkdir()
        whole = Feed(collection, tmp_path / "whole")
        whole.add(rows)
        assert partition(feed.places()) == partition(whole.places())
