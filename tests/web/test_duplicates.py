"""The pages of duplicates, and the review queue."""

import csv
import io
import shutil
import time
from types import SimpleNamespace

import pytest

from tests.db.roles import as_new_role
from tests.support.explorer import OUR_PAGE, serving
from tests.support.footage import scene, write
from tests.support.settling import settle
from tests.web.test_browser import TIMES, browser, expect, visiting  # noqa: F401
from tests.web.test_pages import text_of


@pytest.fixture(scope="module")
def site(new_collection, tmp_path_factory):
    """An original with a twin, a smaller copy and one with a logo, compared by the button."""
    folder, clip = tmp_path_factory.mktemp("reviewed"), scene(1, 6)
    shutil.copy(write(folder / "good.mp4", clip, crf=18), folder / "good (1).mp4")
    write(folder / "small.mp4", clip, size=(160, 90))
    write(folder / "logo.mp4", clip.cut(0, 3).then(clip.cut(3, 6).branded()))
    with new_collection() as collection, serving(collection.url) as client:
        settle(collection, folder)
        assert "still to compare" in text_of(client.get("/duplicates"))
        client.post("/duplicates/compare", headers=OUR_PAGE)
        for _ in range(600):
            if "still to compare" not in client.get("/duplicates").text:
                break
            time.sleep(0.2)
        ids = {name: collection.video_id(f"{name}.mp4") for name in ("good", "small", "logo")}
        yield SimpleNamespace(collection=collection, client=client, folder=folder, **ids)


def exported(client):
    rows = csv.DictReader(io.StringIO(client.get("/duplicates.csv").text))
    return {int(row["video_id"]): row["advice"] for row in rows}


def in_the_view(site):
    return dict(site.collection.sql("SELECT video_id, advice FROM vidmine.duplicates").rows)


def test_the_page_the_csv_the_view_and_the_command_agree(site, vidmine):
    text = text_of(site.client.get("/duplicates"))
    for row in site.collection.duplicates(compare=False):
        assert f"{row.advice.capitalize()} {row.reason}" in text
    printed = vidmine("--database", site.collection.url, "duplicates", "--format", "csv").stdout
    assert site.client.get("/duplicates.csv").text == printed
    assert exported(site.client) == in_the_view(site)
    assert sorted(in_the_view(site).values()) == ["drop", "drop", "keep", "review"]


def test_with_its_keeper_gone_a_group_says_so_everywhere_and_frees_nothing(site):
    away = (site.folder / "good.mp4").rename(site.folder / "away")
    try:
        with as_new_role(site.collection.url) as (role, url):
            site.collection.grant("analyst", role)
            with serving(url) as analyst:
                assert set(exported(analyst).values()) == {"review"}
                assert "with 0 bytes to free" in text_of(analyst.get("/duplicates"))
        assert "kept file is offline" in text_of(site.client.get(f"/videos/{site.small}"))
        assert set(in_the_view(site).values()) == {"review"}
        assert "with 0 bytes to free" in text_of(site.client.get("/duplicates"))
        assert [it.offline for it in site.collection.duplicate_groups(compare=False)] == [True]
    finally:
        away.rename(site.folder / "good.mp4")
    assert exported(site.client)[site.small] == in_the_view(site)[site.small] == "drop"


def test_one_key_settles_a_pair_in_the_queue_and_one_undoes_it(site):
    def post(keep):
        address = f"/review/{site.good}/{site.logo}/{keep}"
        return text_of(site.client.post(address, headers=OUR_PAGE, follow_redirects=True))

    queue = text_of(site.client.get("/review"))
    assert "shows something else, at 0:03" in queue
    assert "256×144, h264, 8 bits" in queue
    assert "Nothing to review" in post("a")
    assert in_the_view(site)[site.logo] == "drop"
    assert "1 of 1" in post("undo")


def test_the_queue_stops_both_files_where_they_differ_and_takes_keys(site, browser):  # noqa: F811
    (moment,) = (it.differs_at for it in site.collection.duplicates(compare=False) if it.differs_at)
    with visiting(browser, site.client) as page:
        page.goto("/review")
        page.wait_for_function(f"() => {TIMES}.every((time) => Math.abs(time - {moment}) < 0.05)")
        page.keyboard.press("k")
        expect(page.get_by_text("Nothing to review")).to_be_visible()
        assert in_the_view(site)[site.logo] == "keep"
        page.get_by_role("button", name="Undo").click()
        expect(page.get_by_text("Which do you keep?")).to_be_visible()


def test_the_page_of_a_pair_says_how_far_a_verdict_reaches(site):
    assert "reaches all 3 files" in text_of(site.client.get(f"/links/{site.good}/{site.small}"))
