"""The queue and the pool, as videos arrive, change and go."""

import random

import pytest

from tests.pipeline.events.streams import (
    chatter,
    event,
    partition,
    stream,
    true_events,
    true_topics,
    video,
    words,
)
from tests.support.settling import settle
from vidmine_db.pipeline.events import step
from vidmine_db.pipeline.events.stages import EVENTS


def assert_found(feed, rows):
    assert partition(feed.places()) == true_events(rows)
    assert partition(feed.places("topic_id")) == true_topics(rows)


def link(feed, copy, source):
    ids = [feed.collection.video_id(name) for name in (copy, source)]
    for pair in (ids, ids[::-1]):
        feed.conn.execute("INSERT INTO vidmine_data.copy_edges VALUES (%s, %s, 1)", pair)
    settle(feed.collection)


@pytest.mark.parametrize("method", ["default", "paper"])
def test_events_and_topics_of_a_stream_are_found(feed, method):
    feed.collection.change_setting("text.method", method)
    feed.add(stream())
    assert_found(feed, stream())


@pytest.mark.parametrize("method", ["default", "paper"])
def test_each_run_goes_on_where_the_last_stopped(feed, method):
    feed.collection.change_setting("text.method", method)
    rows, frozen = stream(), {}
    for start in range(0, len(rows), 45):
        feed.add(rows[start : start + 45])
        events, topics = feed.places(), feed.places("topic_id")
        assert all((events[name], topics[name]) == ids for name, ids in frozen.items())
        frozen = {n: (events[n], topics[n]) for n, it in feed.places("frozen").items() if it}
    assert len(frozen) > 250
    assert partition(feed.places()) == true_events(rows)
    if method == "default":
        assert_found(feed, rows)


def test_steps_that_cut_through_events_lose_nothing(feed, monkeypatch):
    monkeypatch.setattr(step, "STEP_VIDEOS", 25)
    feed.add(stream())
    assert_found(feed, stream())


def test_any_order_of_arrival_finds_the_same(feed):
    rows = stream()
    random.Random(1).shuffle(rows)
    feed.add(rows[:200])
    feed.add(rows[200:])
    assert_found(feed, rows)


def test_an_open_event_shows_its_likely_topic_and_keeps_its_id_as_it_grows(feed):
    again = event("launch", 1, 40)
    feed.add(event("launch", 0, 0) + chatter(0, 40) + again[:4])
    old, new = (feed.collection.event_of(f"launch/{number}/0") for number in (0, 1))
    assert (old.frozen, new.frozen, new.size, new.topic_id) == (True, False, 4, old.topic_id)

    feed.add(again[4:] + chatter(40, 48))
    grown = feed.collection.event_of("launch/1/9")
    assert (grown.id, grown.size, grown.frozen) == (new.id, 10, False)
    feed.add(chatter(48, 50))
    assert feed.collection.event_of("launch/1/9").frozen


def test_a_late_arrival_joins_its_frozen_event(feed):
    first, *rest = event("launch", 0, 10)
    feed.add(rest + chatter(0, 60))
    before = feed.collection.event_of("launch/0/5")
    feed.add([first])
    after = feed.collection.event_of("launch/0/0")
    assert (after.id, after.topic_id, after.frozen) == (before.id, before.topic_id, True)
    assert (after.size, after.first_title) == (10, first["title"])


def test_a_new_day_leaves_old_rows_alone(feed):
    feed.add(stream())
    query = """SELECT e.xmin::text, m.xmin::text, m.video_id FROM vidmine_data.events e
               JOIN vidmine_data.event_videos m ON m.event_id = e.id WHERE e.frozen"""
    before = set(feed.conn.execute(query))
    feed.add(chatter(100, 101))
    assert len(before) > 250
    assert before <= set(feed.conn.execute(query))
    assert not EVENTS.pending(feed.conn)


def test_a_slow_story_in_a_quiet_collection_is_one_event(feed):
    feed.add(event("trial", 0, 0, size=12, days=30) + event("flood", 0, 3, size=6, days=15))
    assert len(partition(feed.places())) == 2


def test_a_subject_that_a_busy_stream_never_drops_is_neither_one_event_nor_a_topic(feed):
    shows = [video(f"show/0/{i}", f"concert tour {words(-i, 1)[0]}", i / 3) for i in range(1, 120)]
    feed.add(shows + chatter(0, 40, a_day=80))
    assert max(it.size for it in feed.collection.topics()) < 80


def test_a_date_in_the_future_freezes_nothing(feed):
    feed.add([*event("launch", 0, 0), video("typo", "harbour lights", 300_000)])
    assert not any(feed.places("frozen").values())


def test_a_removed_video_leaves_its_event_and_topic(feed):
    feed.add(event("launch", 0, 0, size=3) + event("launch", 1, 30) + chatter(0, 60))
    before = feed.collection.event_of("launch/0/1")
    own_word = event("launch", 0, 0, size=3)[0]["title"].split()[-1]
    assert own_word in before.keywords

    feed.collection.remove("launch/0/0")
    feed.check_totals()
    settle(feed.collection)
    after = feed.collection.event_of("launch/0/1")
    assert (after.id, after.topic_id, after.size) == (before.id, before.topic_id, 2)
    assert own_word not in after.keywords

    feed.collection.remove("launch/0/1", "launch/0/2", "alone7/0/0")
    settle(feed.collection)
    assert [it.size for it in feed.collection.events(topic=before.topic_id)] == [10]


def test_an_edited_video_moves(feed):
    rows = event("launch", 0, 0) + event("flood", 0, 1) + event("league", 0, 40) + chatter(0, 60)
    feed.add(rows)
    before = feed.places()
    redated = rows[1] | {"published_at": rows[-1]["published_at"]}
    feed.add([rows[0] | {"title": rows[12]["title"]}, redated, rows[30] | {"title": "new words"}])
    after = feed.places()
    assert after.pop("launch/0/0") == before["flood/0/0"]
    assert after.pop("launch/0/1") not in before.values()
    assert after.items() <= before.items()


@pytest.mark.parametrize("method", ["default", "paper"])
@pytest.mark.parametrize("title", ["harbour lights", "the", "🔥"])
def test_rows_with_one_title_and_date_share_an_event(feed, method, title):
    feed.collection.change_setting("text.method", method)
    twins = [video(f"twin{i}", title, 5 + i / 10, tags=words(("tags", i), 12)) for i in range(3)]
    feed.add(twins[:2] + chatter(0, 30))
    feed.add([twins[2], video("later", title, 25)])
    places = feed.places()
    assert places["twin0"] == places["twin1"] == places["twin2"] != places["later"]


def test_a_channel_is_not_an_event(feed):
    habit = {"channel": "daily", "tags": words("boilerplate", 15)}
    rows = [row | habit for row in event("launch", 0, 1) + chatter(0, 4, a_day=5)]
    feed.add(rows + chatter(30, 60))
    feed.add([video("next/0/0", "harbour lights", 4, **habit)])
    found = partition(feed.places())
    assert true_events([*rows, {"id": "next/0/0"}]) <= found


def test_undated_videos_make_events_and_join_dated_ones(feed, monkeypatch):
    monkeypatch.setattr(step, "STEP_VIDEOS", 16)
    undated = [row for topic in ("flood", "league", "trial") for row in event(topic, 0, None)]
    random.Random(1).shuffle(undated)
    rows = event("launch", 0, 3)[:7] + event("launch", 0, None)[7:] + undated
    feed.add(rows[:-4])
    feed.add(rows[-4:])
    assert_found(feed, rows)
    assert feed.collection.event_of("flood/0/0").first_at is None


def test_dated_videos_join_an_undated_event(feed):
    feed.add(event("launch", 0, None)[:5] + event("flood", 0, None))
    feed.add(event("launch", 0, 3)[5:])
    assert feed.collection.event_of("launch/0/0").size == 10


def test_an_untitled_copy_follows_its_source_whatever_the_dates(feed):
    rows = event("launch", 0, 0) + event("flood", 0, 0)
    feed.add([*rows, video("copy", "IMG_0042", 900), video("blank", "IMG_0043", None)])
    assert "blank" not in feed.places()
    link(feed, "copy", "launch/0/3")
    link(feed, "blank", "launch/0/3")
    launch = feed.collection.event_of("copy")
    assert (launch.size, launch.last_at.year, feed.places()["blank"]) == (12, 2020, launch.id)

    feed.add([rows[3] | {"title": rows[15]["title"]}])
    assert feed.places()["copy"] == feed.places()["flood/0/0"]
    feed.collection.remove("launch/0/3")
    settle(feed.collection)
    assert feed.collection.event_of("copy").size == 1
    assert "blank" not in feed.places()


def test_described_copies_stay_in_their_own_events(feed):
    rows = event("launch", 0, 0) + event("flood", 0, 50)
    feed.add(rows)
    link(feed, "flood/0/0", "launch/0/0")
    assert_found(feed, rows)


def test_a_changed_setting_starts_over(feed):
    feed.add(event("launch", 0, 0) + event("launch", 1, 12))
    assert [it.events for it in feed.collection.topics()] == [2]
    feed.collection.change_setting("topics.similarity", 1)
    settle(feed.collection)
    assert [it.events for it in feed.collection.topics()] == [1, 1]
    feed.collection.change_setting("events.similarity", 0.1)
    feed.collection.change_setting("events.idle_days", 20)
    settle(feed.collection)
    assert [it.size for it in feed.collection.events()] == [20]
