"""A person's word on topics and events outlives later runs and new settings."""

import pytest

from tests.pipeline.events.streams import chatter, event
from tests.support.explorer import HOSTILE, OUR_PAGE, serving
from tests.support.settling import settle
from vidmine_db.errors import UsageError
from vidmine_db.workers import supervisor


@pytest.fixture
def topics(feed, monkeypatch):
    """The ids of three topics of one event each. What follows an edit is done in this process."""
    monkeypatch.setattr(supervisor, "catch_up", lambda session, **_: settle(session))
    feed.add(event("launch", 0, 0) + event("flood", 0, 1) + event("trial", 0, 20) + chatter(0, 22))
    return [feed.places("topic_id")[f"{name}/0/0"] for name in ("launch", "flood", "trial")]


def largest(collection):
    return [(it.id, it.name, it.size) for it in collection.topics(min_size=11)]


@pytest.mark.parametrize("method", ["default", "paper"])
def test_a_name_and_a_merge_outlive_new_videos_and_new_settings(feed, topics, method):
    collection, (launch, _, trial) = feed.collection, topics
    collection.rename_topic(trial, " The  long year ")
    collection.merge_topics(launch, trial, wait=False)
    assert largest(collection) == [(launch, "The long year", 20)]
    feed.add(event("trial", 1, 23) + chatter(22, 40))
    assert largest(collection) == [(launch, "The long year", 30)]

    collection.change_setting("events.idle_days", 5)
    collection.change_setting("text.method", method)
    settle(collection)
    assert largest(collection) == [(launch, "The long year", 30)]
    assert [it.id for it in collection.topics("long year")] == [launch]

    collection.reset_topic(launch)
    assert [(it.size, it.edited) for it in collection.topics(min_size=11)] == [(20, False)]


def test_a_video_stays_out_of_its_event_until_it_is_put_back(feed, topics):
    collection, twin = feed.collection, event("trial", 0, 20)[3] | {"id": "twin"}
    collection.rename_topic(topics[2], "The trial")
    collection.take_out("trial/0/3")
    feed.add([twin])
    collection.change_setting("events.idle_days", 5)
    settle(collection)
    alone, rest = collection.event_of("trial/0/3"), collection.event_of("twin")
    assert (alone.size, rest.size, rest.topic_id) == (1, 10, topics[2])
    assert alone.topic_id != rest.topic_id

    collection.put_back("trial/0/3")
    assert collection.event_of("trial/0/3").size == 11


def test_wrong_edits_are_refused(feed, topics):
    collection, topic = feed.collection, topics[0]
    for edit, arguments, message in [
        (collection.rename_topic, (topic, " "), "1 to 200 characters"),
        (collection.rename_topic, (10**6, "name"), "no topic"),
        (collection.merge_topics, (topic, topic), "one and the same"),
        (collection.reset_topic, (topic,), "neither renamed nor merged"),
        (collection.put_back, ("flood/0/0",), "not taken out"),
    ]:
        with pytest.raises(UsageError, match=message):
            edit(*arguments)
    assert not any(it.edited for it in collection.topics())


def test_commands_edit(feed, topics, vidmine):
    def run(*arguments, **options):
        return vidmine("--database", feed.collection.url, *map(str, arguments), **options)

    run("topics", topics[0], "--rename", "Spring", "--merge", topics[1])
    assert largest(feed.collection) == [(topics[0], "Spring", 20)]
    other = feed.places()["trial/0/0"]
    assert "not in event" in run("events", other, "--take-out", "flood/0/0", status=2).stderr


def test_the_explorer_edits(feed, topics):
    collection, (launch, flood, _) = feed.collection, topics
    video = collection.video_id("flood/0/0")
    with serving(collection.url) as client:
        client.headers.update(OUR_PAGE)
        client.follow_redirects = True
        assert f"/topics/{launch}/merge/{flood}" in client.get(f"/topics?into={launch}").text
        page = client.post(f"/topics/{launch}/rename", data={"name": HOSTILE})
        assert "&lt;img src=x" in page.text
        assert "<img src=x" not in page.text
        assert "20 videos in 2 events" in client.post(f"/topics/{launch}/merge/{flood}").text
        assert "9 videos" in client.post(f"/videos/{video}/take-out").text
        assert f"/videos/{video}/put-back" in client.get("/taken-out").text
        assert "There are none" in client.post(f"/videos/{video}/put-back").text
        assert client.post(f"/topics/{launch}/rename").status_code == 400
        client.post(f"/topics/{launch}/reset")
        settle(collection)
    assert [it.size for it in collection.topics(min_size=2)] == [10, 10, 10]
