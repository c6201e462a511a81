"""What people are shown of additions and noise, and how they overrule it."""

import json
import random

import pytest

from tests.pipeline.keywords.videos import added, insert, work
from tests.support.explorer import HOSTILE, OUR_PAGE, serving
from vidmine_db.errors import UsageError
from vidmine_db.pipeline.keywords.stages import read_texts_again


def story(conn, tags=("Sicily",), **options):
    verbs = ["erupts", "rumbles", "glows"]
    return [insert(conn, f"Etna volcano {verb}", tags, **options) for verb in verbs]


def spam(conn, **options):
    for n in range(12):
        insert(conn, f"Sourdough bread loaf{n}", ["baking"])
    return insert(conn, "Wimbledon final", ["tennis", "BAKING!"], **options)


def describe(conn, video, text):
    conn.execute("UPDATE vidmine_data.videos SET description = %s WHERE id = %s", [text, video])


def flags(collection, video):
    return {noise.tag: noise.confidence for noise in collection.noisy_tags(video)}


def test_one_shared_word_lends_no_others(collection, conn):
    for ending in ["救援结束", "原因公布", "家长发声", "启动问责"]:
        insert(conn, f"齐齐哈尔体育馆坍塌事故{ending}")
    actor, report = insert(conn, "演员在齐齐哈尔吃烤肉"), insert(conn, "齐齐哈尔体育馆坍塌")
    work(conn)
    assert added(collection, actor) == {}
    assert added(collection, report) == {"坍塌事故": "neighbour"}


def test_sources_must_account_for_the_title(collection, conn):
    for verb in ["erupts", "rumbles", "glows", "smokes", "wakes", "roars", "shakes", "calms"]:
        insert(conn, f"Etna volcano {verb}", ["Sicily"])
    bare, other = insert(conn, "Etna volcano"), insert(conn, "Etna volcano cake recipe")
    work(conn)
    assert added(collection, bare) == {"sicily": "neighbour"}
    assert added(collection, other) == {}


def test_the_wording_of_a_series_is_not_added(collection, conn):
    for verb in ["erupts", "rumbles", "glows"]:
        insert(conn, f"Etna volcano {verb} crazy", channel="Geology")
    bare = insert(conn, "Etna volcano", channel="Geology")
    work(conn)
    assert added(collection, bare) == {}


@pytest.mark.parametrize("forgets", [False, True])
def test_a_standing_tag_is_added_only_on_a_channel_that_forgets_tags(collection, conn, forgets):
    block = [*(f"desk{n}" for n in range(24)), "talk"]
    rng = random.Random(1)
    for n in range(16):
        tags = rng.sample(block, 18) if forgets else block
        insert(conn, f"Subject{n} matter{n}", tags, channel="acme")
    video = insert(conn, "Bridge reopens", block[:-1], channel="acme")
    work(conn)
    assert list(added(collection, video)) == ["talk"] * forgets


def test_a_standing_tag_comes_from_siblings_of_any_date(collection, conn):
    block, rng = [f"desk{n}" for n in range(24)], random.Random(1)
    for n in range(16):
        tags = [*rng.sample(block, 17), "talk"]
        insert(conn, f"Subject{n} matter{n}", tags, day=40 * n, channel="acme")
    video = insert(conn, "Bridge reopens", block, day=700, channel="acme")
    work(conn)
    [talk] = [word for word in collection.keywords(video) if word.origin == "neighbour"]
    assert talk.keyword == "talk" and len(talk.source_ids) >= 2


def test_a_tag_that_titles_spell_out_is_not_implied(collection, conn):
    for verb in ["erupts", "rumbles", "glows"]:
        insert(conn, f"Etna volcano {verb}: trailer", ["trailer", "Sicily"])
    bare = insert(conn, "Etna volcano")
    work(conn)
    assert added(collection, bare) == {"sicily": "neighbour"}


def test_a_guest_of_other_episodes_is_not_added(collection, conn):
    for n in range(4):
        insert(conn, f"Senator Brook answers{n}", ["acme", "talk", "senator brook"], channel="acme")
    video = insert(conn, "Bridge reopens", ["acme", "talk"], channel="acme")
    work(conn)
    assert added(collection, video) == {}


@pytest.mark.parametrize("dependence", ["one channel", "one title"])
def test_sources_that_depend_on_each_other_count_once(collection, conn, dependence):
    if dependence == "one channel":
        story(conn, channel="Geology")
    else:
        for _ in range(5):
            insert(conn, "Etna volcano erupts", ["Sicily"])
    bare = insert(conn, "Etna volcano")
    work(conn)
    assert added(collection, bare) == {}

    describe(conn, bare, "Filmed in SICILY, at dawn.")
    work(conn)
    assert added(collection, bare) == {"sicily": "neighbour"}


def test_a_tag_is_added_whole_with_its_confidence_and_sources(collection, conn):
    sources, bare = story(conn, ["#Lava Flows"]), insert(conn, "Etna volcano")
    work(conn)
    *own, lava = collection.keywords(bare)
    assert [word.confidence for word in own] == [1, 1]
    assert (lava.keyword, sorted(lava.source_ids)) == ("lava flows", sources)
    assert 0.5 <= lava.confidence < 1 and 0 < lava.weight < 1


def test_a_channels_name_or_a_description_vouches_for_a_tag(collection, conn):
    spammed = spam(conn)
    named = insert(conn, "Sunday questions", ["baking"], channel="BakingTV")
    work(conn)
    assert 0.5 < flags(collection, spammed)["BAKING!"] < 1
    assert flags(collection, named) == {}

    describe(conn, spammed, "What the players bake between sets")
    work(conn)
    assert flags(collection, spammed) == {}


def test_a_persons_word_holds_at_once_and_after_mining_again(collection, conn):
    story(conn)
    bare, spammed = insert(conn, "Etna volcano"), spam(conn)
    work(conn)
    verdicts = [
        (bare, "SICILY", "reject"),
        (bare, "Ash cloud", "accept"),
        (bare, "volcanoes", "reject"),
    ]
    verdicts += [(spammed, "baking", "accept"), (spammed, "Tennis", "reject")]
    for verdict in verdicts:
        collection.judge_keyword(*verdict, wait=False)

    for _ in range(2):
        shown = {word.keyword: word.origin for word in collection.keywords(bare)}
        assert shown == {"etna": "title", "ash cloud": "person"}
        assert flags(collection, spammed) == {"tennis": 1}
        read_texts_again(conn)
        work(conn)
    origins = {word.keyword: word.origin for word in collection.keywords(spammed)}
    assert origins == {"wimbledon": "title", "final": "title", "baking": "tag"}
    assert collection.search("ash")[0].video_id == bare
    assert bare not in [hit.video_id for hit in collection.search("sicily")]

    for video, keyword, _ in verdicts:
        collection.judge_keyword(video, keyword, "undo", wait=False)
    work(conn)
    assert added(collection, bare) == {"sicily": "neighbour"}
    assert list(flags(collection, spammed)) == ["BAKING!"]


def test_a_verdict_that_can_mean_nothing_is_refused(collection, conn):
    video = insert(conn, "Etna volcano")
    work(conn)
    for keyword, verdict, message in [
        ("lava", "reject", "has no keyword or tag"),
        ("etna", "undo", "Nobody has judged"),
        ("?!", "accept", "a word or tag"),
        ("etna", "yes", "one of accept"),
    ]:
        with pytest.raises(UsageError, match=message):
            collection.judge_keyword(video, keyword, verdict)


def test_the_command_and_the_explorer_take_verdicts(collection, conn, vidmine):
    video = insert(conn, "Etna volcano", [HOSTILE, "casino"])
    work(conn)
    asked = ["keywords", str(video), "--reject", "casino", "--accept", "lava", "--format", "json"]
    rows = json.loads(vidmine("--database", collection.url, *asked).stdout)
    assert {("casino", "noise"), ("lava", "person")} <= {(r["keyword"], r["origin"]) for r in rows}

    page = f"/videos/{video}/keywords"
    with serving(collection.url) as client:
        client.post(f"{page}/reject", params={"keyword": HOSTILE}, headers=OUR_PAGE)
        client.post(f"{page}/undo", params={"keyword": "casino"}, headers=OUR_PAGE)
        shown = client.get(page).text
    assert "Undo: lava" in shown and "<script>window.hacked" not in shown
    assert flags(collection, video) == {HOSTILE: 1}
