"""The pages that say where footage came from, on planted links."""

import re

import pytest

from tests.pipeline.graphs.planted import Planted
from tests.support.explorer import serving
from tests.web.test_pages import targets, text_of

PARTS = 14


@pytest.fixture(scope="module")
def site(new_collection):
    with new_collection() as collection:
        planted = Planted(collection)
        shots = [(number, 3, 13) for number in range(1, PARTS + 1)]
        planted.add("best", *shots, published="2024-06-01", channel="Remixer")
        for number in range(1, PARTS + 1):
            channel = f"Channel {number}"
            planted.add(f"clip{number}", (number, 0, 20), published="2024-03-01", channel=channel)
        planted.add("stray", (1, 0, 20), linked=False)
        planted.link("clip1", "stray", mirrored=True)
        planted.add("reaction", (2, 0, 20), linked=False)
        planted.link("clip2", "reaction", shown=(1, 0.1))
        planted.add("grid", (20, 0, 9))
        for name in ("left", "right"):
            planted.add(name, (20, 0, 9), published="2020-01-01", channel=name, linked=False)
            planted.link(name, "grid", shown=(1, 0.25))
        planted.rows("SELECT")
        with serving(collection.url) as client:
            yield client, planted.ids


def test_a_compilations_first_page_has_every_part_and_its_source(site):
    client, ids = site
    text = text_of(client.get(f"/videos/{ids['best']}"))
    assert f"A compilation of {PARTS} known parts" in text
    assert re.search(r"14 2:10–2:20 \S+ clip14 from 0:03–0:13 Channel 14 1 Mar 2024", text)
    assert "clip3 Shows part 3" in text
    assert "Excerpt of this video" not in text


def test_a_video_leads_to_the_history_of_each_of_its_sequences(site):
    client, ids = site
    listed = client.get(f"/sequences?video={ids['best']}")
    pages = targets(listed, r'/sequences/[^"]*')
    assert len(pages) == PARTS
    text = text_of(client.get(pages[0]))
    assert "First known from Channel 1 , 1 Mar 2024" in text
    assert "1 video without a date could be earlier" in text
    assert re.search(
        "clip1 .* Earliest known .* best .* 3 months later .* stray .*No date mirr", text
    )
    assert client.get(f"/sequences/{ids['best']}?start=500&end=510").status_code == 404


def test_an_inset_is_not_called_a_copy(site):
    client, ids = site
    clip, reaction = ids["clip2"], ids["reaction"]
    assert "reaction Shows this with other footage" in text_of(client.get(f"/videos/{clip}"))
    assert "A shows B with other footage" in text_of(client.get(f"/links/{reaction}/{clip}"))


def test_each_pane_of_a_grid_leads_to_its_own_history(site):
    client, ids = site
    pages = targets(client.get(f"/videos/{ids['grid']}"), r'/sequences/[^"]*')
    firsts = [re.search(r"First known from (\w+)", text_of(client.get(it)))[1] for it in pages]
    assert sorted(firsts) == ["left", "right"]
