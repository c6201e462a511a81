"""What analysts ask of events and topics."""

import json
from datetime import date

import pytest

from tests.pipeline.events.streams import Feed, event, stream, video, words
from vidmine_db.errors import UsageError

CHINESE = ["中国空间站梦天实验舱发射", "梦天实验舱飞向中国空间站", "中国空间站迎来梦天实验舱"]


@pytest.fixture(scope="module")
def tracked(new_collection, tmp_path_factory):
    rows = stream() + event("strike", 0, 98, size=6, days=1.5)
    rows += [
        video(f"w{i}", f"Wildfires threatening cities {words(i - 9, 1)[0]}", 50) for i in (1, 2)
    ]
    rows += [video(f"z{i}", title, 20) for i, title in enumerate(CHINESE)]
    with new_collection() as collection:
        Feed(collection, tmp_path_factory.mktemp("stream")).add(rows)
        yield collection


def test_keywords_are_whole_words_as_written(tracked):
    assert set(tracked.event_of("w1").keywords[:3]) == {"wildfires", "threatening", "cities"}
    station = tracked.event_of("z0").keywords
    assert "空间站" in station
    assert "空间" not in station
    assert set(tracked.topics()[0].keywords[:4]) == set(words("flood", 4))


def test_the_first_video_leads_an_event(tracked):
    found = tracked.event_of("league/1/4")
    listed = tracked.event_videos(found.id)
    assert [it.external_id for it in listed] == [f"league/1/{i}" for i in range(10)]
    assert (found.first_video_id, found.first_at) == (listed[0].video_id, listed[0].published_at)
    assert found.title == max(listed, key=lambda it: it.similarity).title


def test_timelines_count_videos_by_day(tracked):
    found = tracked.event_of("flood/0/0")
    days = [(it.day, it.videos) for it in tracked.event_timeline(found.id)]
    assert days == [(date(2020, 1, 8), 6), (date(2020, 1, 9), 6)]
    assert [(it.videos, it.events) for it in tracked.topic_timeline(found.topic_id)] == [(6, 1)] * 6


def test_rising_looks_at_the_latest_days_or_at_any(tracked):
    (now,) = tracked.rising()
    assert (now.event_id, now.recent, now.expected) == (tracked.event_of("strike/0/0").id, 6, 0)
    then = tracked.rising(days=5, as_of=date(2020, 1, 10))
    assert [it.recent for it in then] == [12, 10, 8]


def test_events_are_filtered_and_ordered(tracked):
    february = {"since": date(2020, 2, 1), "until": date(2020, 2, 10), "min_size": 2}
    assert [it.size for it in tracked.events(**february)] == [12, 10, 8]
    assert [it.size for it in tracked.events(**february, order="earliest")] == [8, 10, 12]
    assert [it.size for it in tracked.events(open_only=True, min_size=2)] == [6]
    assert [it.size for it in tracked.topics(min_size=6, order="latest", limit=2)] == [6, 36]


@pytest.mark.parametrize(
    "ask",
    [
        lambda it: it.event_videos(10**30),
        lambda it: it.topic_timeline(0),
        lambda it: it.events(order="id; --"),
        lambda it: it.topics(limit=-1),
        lambda it: it.rising(days=0),
    ],
)
def test_wrong_arguments_are_refused(tracked, ask):
    with pytest.raises(UsageError):
        ask(tracked)


def test_commands(tracked, vidmine):
    def run(*arguments, **options):
        return vidmine("--database", tracked.url, *arguments, **options).stdout

    (largest,) = json.loads(run("topics", "-n", "1", "--format", "json"))
    assert (largest["size"], largest["events"]) == (36, 3)
    assert run("topics", str(largest["id"]), "--timeline").count("██████") == 6
    assert words("strike", 4)[0] in run("topics", "--rising")
    assert event("flood", 0, 0)[0]["title"] in run("events", "--first", "-n", "3")
    run("events", "--timeline", status=2)
