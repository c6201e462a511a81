"""What the pages show, over HTTP."""

import html
import re

import pytest

from tests.pipeline.graphs.planted import Planted
from tests.support.explorer import HOSTILE, serving

LISTS = [
    *("/", "/search", "/links", "/sequences", "/duplicates", "/graph", "/events", "/topics"),
    "/failures",
]


def text_of(response):
    assert response.status_code == 200
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", response.text)).split())


def targets(response, pattern=r"/[^\"#]*"):
    found = re.findall(rf'href="({pattern})["#]', response.text)
    return list(dict.fromkeys(map(html.unescape, found)))


def videos_on(response):
    return [int(target.split("/")[2]) for target in targets(response, r"/videos/\d+")]


def test_every_link_leads_to_a_page_where_text_stays_text(client):
    seen, waiting, escaped = set(), ["/"], 0
    while waiting:
        response = client.get(address := waiting.pop())
        assert response.status_code == 200, address
        if "text/html" in response.headers["content-type"]:
            assert not re.search("<img src=x|<script>|twin <b>", response.text), address
            escaped += HOSTILE in html.unescape(response.text)
            # A chart links to many ranges of days, and one of them stands for all.
            found = {re.sub(r"\d{4}-\d\d-\d\d", "DAY", it): it for it in targets(response)}
            waiting += [found[new] for new in found.keys() - seen]
            seen.update(found)
    assert set(LISTS) <= seen
    assert escaped > 10


@pytest.mark.parametrize("address", LISTS[1:])
def test_a_page_past_the_end_leads_back(client, address):
    assert "ends before this page" in text_of(client.get(address, params={"page": 99}))


def test_an_empty_collection_says_what_to_do(collection):
    with serving(collection.url) as client:
        for address in LISTS:
            assert 'class="empty"' in client.get(address).text, address
        assert "vidmine run" in text_of(client.get("/"))
        assert client.get("/graph.json").json()["vertices"] == []


def test_the_overview_has_sizes_failures_groups_and_events(client):
    text = text_of(client.get("/"))
    assert "37 videos, 7 with a file" in text
    assert re.search(r"1 failure .*broken\.mp4 not a video", text)
    assert re.search("groups of duplicates .*Rocket launch at dawn.* Latest events .*Harbour", text)


def test_the_overview_shows_work_that_waits(collection, mined):
    collection.add(mined.folder / "launch.mp4")
    with serving(collection.url) as client:
        assert re.search("1 file still to be read.* No worker", text_of(client.get("/")))
        assert "waiting to be read" in text_of(client.get("/videos/1"))


def test_search_says_why_each_result_matched(client):
    text = text_of(client.get("/search?q=orbit"))
    assert re.search("Rocket launch at dawn [^:]* orbit in tags", text)
    assert re.search("IMG_0042 [^:]* orbit from a copy", text)


def test_search_folds_versions(client, mined):
    assert {mined.launch, mined.old, mined.excerpt} <= set(videos_on(client.get("/search?q=dawn")))
    folded = client.get("/search?q=dawn&fold=1")
    assert len(videos_on(folded)) == 1
    assert "5 versions" in text_of(folded)


@pytest.mark.parametrize("query", ["fireworks", ""])
def test_both_ends_of_a_date_range_count(client, query):
    response = client.get(f"/search?q={query}&since=2025-03-02&until=2025-03-02")
    below_chart = response.text.rpartition("</figure>")[2]
    assert set(re.findall(r"\d Mar 2025", below_chart)) == {"2 Mar 2025"}


def test_pages_hold_every_result_once(client):
    first = client.get("/search?q=fireworks&since=&until=")
    second = client.get(html.unescape(re.search('rel="next" href="([^"]+)', first.text)[1]))
    found = videos_on(first) + videos_on(second)
    assert len(found) == len(set(found)) == 30
    assert 'rel="next"' not in second.text


@pytest.mark.parametrize("query", ["%", "'; --", "\0zzz", "the", "<zzz>"])
def test_a_strange_query_finds_nothing(client, query):
    assert "No video matches" in text_of(client.get("/search", params={"q": query}))


@pytest.mark.parametrize(
    ("address", "status", "named"),
    [
        ("/search?since=yesterday", 400, "since"),
        ("/search?page=0", 400, "page"),
        ("/search?q=" + "x" * 501, 400, "500"),
        ("/search?q=" + "\N{ARABIC LIGATURE SALLALLAHOU ALAYHE WASALLAM}" * 99, 400, "500"),
        ("/graph?kind=nonsense", 400, "kind"),
        ("/videos/999", 404, "no video 999"),
        (f"/videos/{2**40}", 404, "no video"),
        (f"/events/{2**70}", 404, "event_id"),
        (f"/duplicates/{2**40}", 404, "no such group"),
        ("/topics/999", 404, "no topic 999"),
        ("/links/1/1", 404, "two videos"),
        ("/nowhere", 404, "no page"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_a_wrong_address_is_explained(client, address, status, named):
    response = client.get(address)
    assert (response.status_code, named in response.text) == (status, True)


def test_a_video_shows_where_its_footage_is_and_where_its_keywords_came_from(client, mined):
    page = client.get(f"/videos/{mined.launch}")
    assert re.search(r"IMG_0042 Excerpt of this video 0:0[45]–0:12 here", text_of(page))
    assert re.search(r"mirrored 1\.\d\d× speed", text_of(page))
    assert re.search("Added from copies .*rocket", text_of(client.get(f"/videos/{mined.excerpt}")))


def test_a_topic_leads_to_an_event_and_that_to_a_video(client):
    topic = client.get(targets(client.get("/topics"), r"/topics/\d+")[0])
    event = client.get(targets(topic, r"/events/\d+")[0])
    assert "1 Mar 2025: 10 videos" in text_of(topic)
    assert "Harbour fireworks" in text_of(client.get(f"/videos/{videos_on(event)[0]}"))


@pytest.mark.parametrize("kind", ["videos", "sequences", "containment"])
def test_each_graph_is_drawn_whole(client, mined, kind):
    drawn, graph = client.get(f"/graph.json?kind={kind}").json(), mined.collection.graph(kind)
    assert [it["video"] for it in drawn["vertices"]] == [it.video_id for it in graph.vertices]
    assert len(drawn["edges"]) == len(graph.edges) > 0


def test_a_graph_can_be_of_a_query_or_a_video(client, mined):
    def drawn(**params):
        return {it["video"] for it in client.get("/graph.json", params=params).json()["vertices"]}

    assert drawn(q="rocket") == drawn(video=mined.old) > {mined.launch}
    assert drawn(q="fireworks") == drawn(video=mined.other) == set()


def test_a_large_graph_is_paged_by_component(collection):
    planted = Planted(collection)
    for footage in range(22):
        planted.add(f"{footage}", (footage, 0, 10))
        planted.twin(f"{footage} again", f"{footage}")
    planted.twin("21 once more", "21")
    planted.dropped()
    with serving(collection.url) as client:
        first, second = (client.get(f"/graph.json?page={page}").json() for page in (1, 2))
    assert [len(it["frames"]) for it in (first, second)] == [20, 2]
    assert "21 once more" in [vertex["title"] for vertex in first["vertices"]]


def test_topics_and_events_are_found_by_words_and_counted_within_their_days(client):
    page = client.get("/topics", params={"q": "fireworks", "until": "2025-03-01"})
    assert re.search("Harbour fireworks night .* 10 of 30 videos", text_of(page))
    assert all("q=fireworks" in bar for bar in targets(page, r"/topics\?[^\"]*since=[^\"]*"))
    assert "until=2025-03-01" in targets(page, r"/topics/\d[^\"]*")[0]
    assert "No events match" in text_of(client.get("/events", params={"q": "zebra"}))
