"""The main paths, in headless Chromium."""

import re
import shutil
import time
from contextlib import contextmanager

import pytest

from tests.support.explorer import HOSTILE, TOKEN
from tests.support.settling import STAGES
from tests.web.test_stills import SHOT

playwright = pytest.importorskip("playwright.sync_api", reason="browser tests need Playwright")
expect = playwright.expect

PATIENCE_MS = 60_000
TIMES = "[...document.querySelectorAll('video')].map((video) => video.currentTime)"


@pytest.fixture(scope="module")
def browser():
    found = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if not found:
        pytest.skip("browser tests need chromium on PATH (Debian: apt install chromium)")
    expect.set_options(timeout=PATIENCE_MS)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=found, args=["--disable-gpu"])


@contextmanager
def visiting(browser, client):
    """A page that must end with no error, no breach of its policy and no request elsewhere."""
    faults, base = [], str(client.base_url)
    with browser.new_context(base_url=base) as context:
        context.add_cookies(
            [{"name": k, "value": v, "url": base} for k, v in client.cookies.items()]
        )
        page = context.new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", faults.append)
        page.on("console", lambda it: it.type == "error" and faults.append(it.text))
        page.on("request", lambda it: base in it.url or "data:" in it.url or faults.append(it.url))
        yield page
        assert page.evaluate("window.hacked") is None
    assert faults == []


@pytest.fixture
def page(browser, client):
    with visiting(browser, client) as opened:
        yield opened


def wait_for(page, condition):
    page.wait_for_function(f"() => {{ const [a, b] = {TIMES}; return {condition}; }}")


def test_a_shared_link_opens_whole_after_signing_in(browser, client):
    link, asked = str(client.base_url.join("/search?q=dawn#t=4")), []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("request", lambda it: asked.append(it.url))
        page.goto(link)
        for typed, then in (("wrong", ".warn"), (TOKEN, ".results")):
            page.get_by_label("Token").fill(typed)
            page.keyboard.press("Enter")
            expect(page.locator(then)).to_be_visible()
        assert page.url == link
    assert not [url for url in asked if "token" in url]


def test_search_fold_open_and_jump(page, mined):
    page.goto("/")
    page.get_by_role("searchbox").fill("dawn")
    page.keyboard.press("Enter")
    expect(page.locator(".results li")).to_have_count(5)
    page.get_by_role("switch").click()
    expect(page.locator(".results li")).to_have_count(1)
    page.get_by_role("link", name="Rocket launch at dawn").click()

    page.wait_for_load_state()
    page.locator(".tracks li", has_text="IMG_0042").locator("rect").click()
    start = float(page.url.partition("#t=")[2])
    assert start == pytest.approx(4, abs=1)
    wait_for(page, f"a > {start}")
    assert page.evaluate("document.querySelector('video').played.start(0)") >= start - 0.1


def test_a_chosen_screenshot_leads_to_its_moment(page, mined):
    page.goto("/still")
    page.set_input_files("[type=file]", {"name": "a.bmp", "mimeType": "image/bmp", "buffer": SHOT})
    expect(page.locator(f"a.chip[href^='/videos/{mined.launch}#t=']")).to_have_text("▶ at 0:02")
    expect(page.locator("canvas")).to_be_visible()


def test_a_faster_copy_plays_in_step(page, mined):
    page.goto(f"/links/{mined.launch}/{mined.faster}")
    wait_for(page, "a > 3 && Math.abs(a - 1.2 * b) < 0.25")
    page.keyboard.press("Space")
    page.get_by_label("Position").evaluate(
        "it => { it.value = 9; it.dispatchEvent(new Event('input')) }"
    )
    wait_for(page, "a >= 9 && a < 10 && Math.abs(a - 1.2 * b) < 0.3")


def test_an_old_format_is_converted_and_plays_across_its_pieces(page, mined):
    page.goto(f"/videos/{mined.old}#t=7")
    expect(page.get_by_role("status")).to_have_text("Converted for this browser")
    page.evaluate("Object.assign(document.querySelector('video'), { muted: true }).play()")
    wait_for(page, "a > 8.5")
    assert page.evaluate("document.querySelector('video').played.start(0)") == pytest.approx(7)


def test_stored_pictures_stand_in_for_offline_files(page, mined, unplugged):
    page.goto(f"/links/{mined.launch}/{mined.excerpt}")
    expect(page.get_by_role("status").first).to_contain_text("Stored pictures")
    picture = page.locator(".screen img").first
    expect(picture).to_be_visible()
    expect(picture).not_to_have_attribute("src", picture.get_attribute("src"))


def test_keys_give_a_verdict_and_undo_it(page, mined):
    def linked():
        return mined.excerpt in [link.other_id for link in mined.collection.links_of(mined.launch)]

    page.goto(f"/links/{mined.launch}/{mined.excerpt}")
    with page.expect_navigation():
        page.keyboard.press("d")
    expect(page.locator(".verdict h2")).to_have_text("Judged different")
    assert not linked()
    with page.expect_navigation():
        page.keyboard.press("u")
    expect(page.locator(".verdict h2")).to_have_text("Is this the same footage?")
    assert linked()
    # No worker is running, so the explorer itself must see to keywords and events.
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while (
        any(stage.pending(mined.collection.conn) for stage in STAGES) or mined.collection.workers()
    ):
        assert time.monotonic() < deadline
        time.sleep(0.2)


def test_the_graph_pans_zooms_and_leads_to_videos_and_links(page, mined):
    page.goto("/graph")
    vertex = page.locator(f".vertex[href='/videos/{mined.faster}']")
    expect(vertex.locator("title")).to_contain_text(HOSTILE)
    before = vertex.bounding_box()
    page.mouse.move(x := before["x"] + before["width"] / 2, y := before["y"] + 20)
    page.mouse.down()
    page.mouse.move(x + 40, y, steps=2)
    page.mouse.up()
    assert vertex.bounding_box()["x"] == pytest.approx(before["x"] + 40, abs=2)
    page.get_by_role("button", name="Zoom out").click()
    assert vertex.bounding_box()["width"] < 0.8 * before["width"]
    vertex.click()
    expect(page.locator("h1")).to_have_text(HOSTILE)

    page.goto("/graph?kind=containment&q=rocket")
    page.locator(".edge").first.dispatch_event("click")
    expect(page).to_have_url(re.compile(r"/links/\d+/\d+"))


def test_no_page_is_wider_than_a_phone(page, mined):
    page.set_viewport_size({"width": 360, "height": 700})
    for address in [
        *("/", "/search?q=rocket", "/links", "/duplicates", "/review", "/graph", "/topics"),
        *(f"/videos/{mined.faster}", f"/links/{mined.launch}/{mined.faster}"),
        *("/sequences", f"/sequences/{mined.faster}"),
    ]:
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, address


def test_a_chart_zooms_by_the_keyboard_and_by_dragging_and_keeps_the_words(page):
    page.goto("/topics?q=fireworks")
    bars = page.locator(".chart .bars a[href]")
    bars.first.focus()
    page.keyboard.press("Shift+ArrowRight")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("q=fireworks&since=2025-03-01&until=2025-03-02"))
    page.wait_for_load_state()
    bars.nth(1).drag_to(bars.nth(2))
    expect(page.get_by_label("To", exact=True)).to_have_value("2025-03-03")
    expect(page.get_by_label("From", exact=True)).to_have_value("2025-03-02")
