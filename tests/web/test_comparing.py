"""Two videos side by side, in headless Chromium."""

import cv2
import numpy as np
import pytest

from tests.support.explorer import serving
from tests.support.footage import scene, write
from tests.support.settling import settle
from tests.web.test_browser import browser, expect, visiting, wait_for  # noqa: F401
from tests.workers import processes


@pytest.fixture(scope="module")
def copies(new_collection, tmp_path_factory):
    folder, clip = tmp_path_factory.mktemp("compared"), scene(1, 6)
    write(folder / "source.mp4", clip)
    write(folder / "late.mp4", clip, first_stamp=5)
    write(folder / "later.mkv", clip, first_stamp=10)
    write(folder / "turned.mp4", clip.mirrored().turned())
    with new_collection() as collection:
        settle(collection, folder)
        with serving(collection.url) as client:
            yield collection, client


@pytest.fixture
def compare(browser, copies):  # noqa: F811
    collection, client = copies
    with visiting(browser, client) as page:

        def opened(name):
            page.goto(f"/links/{collection.video_id('source.mp4')}/{collection.video_id(name)}")
            return page

        yield opened


def likeness(page):
    shots = (np.frombuffer(it.screenshot(), np.uint8) for it in page.locator(".screen").all())
    a, b = (cv2.resize(cv2.imdecode(it, 0), (64, 36), interpolation=cv2.INTER_AREA) for it in shots)
    return np.corrcoef(a[6:].ravel(), b[6:].ravel())[0, 1]  # A note may lie over the top.


def expect_alike(page, seconds):
    """Pause at a time code, and see that both screens then have the same picture."""
    page.get_by_role("button", name="Pause").click()
    page.get_by_label("Position").fill(str(seconds))
    settled = (
        "[...document.querySelectorAll('video')].every((it) => it.readyState > 1 && !it.seeking)"
    )
    wait_for(page, f"Math.abs(a - {seconds}) < 0.01 && {settled}")
    # A browser paints a frame some time after it has sought it.
    processes.wait_for(lambda: likeness(page) > 0.95)


@pytest.mark.parametrize("name", ["late.mp4", "later.mkv"])
def test_a_file_whose_time_stamps_start_late_plays_in_step(compare, name):
    page = compare(name)
    wait_for(page, "a > 0.5 && a < 4 && Math.abs(a - b) < 0.25")
    expect_alike(page, 2.55)


def test_a_turned_copy_is_shown_as_large_as_a_and_both_zoom_on_a_full_screen(compare):
    page = compare("turned.mp4")
    page.get_by_label("Show B as A has it").check()
    page.get_by_role("button", name="Full screen").click()
    expect(page.locator("#stage:fullscreen")).to_be_visible()
    page.get_by_label("Zoom").fill("2")
    assert page.locator("video").first.bounding_box()["width"] > page.viewport_size["width"] * 0.9
    expect_alike(page, 2.55)


def test_a_copy_that_plays_backwards_is_stepped_through_from_its_end(compare, copies):
    conn = copies[0].conn
    conn.execute("UPDATE vidmine_data.links SET speed = -speed")
    try:
        page = compare("turned.mp4")
        wait_for(page, "a > 0.5 && a < 2.5 && Math.abs(a + b - 6) < 0.5")
    finally:
        conn.execute("UPDATE vidmine_data.links SET speed = -speed")


def test_a_pause_stops_both_sides_before_the_next_tick(compare):
    page = compare("late.mp4")
    wait_for(page, "a > 0.5")
    assert page.evaluate(
        """() => {
            document.getElementById("play").click();
            return [...document.querySelectorAll("video")].every((video) => video.paused);
        }"""
    )
