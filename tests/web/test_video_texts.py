"""A video's page shows its description, its other columns and its subtitles, as text."""

import html

from tests.formats.metadata.samples import save
from tests.support.explorer import HOSTILE, serving


def test_all_that_is_known_is_shown_as_text(collection, tmp_path):
    for language in ("en", "fr"):
        save(tmp_path / f"a.{language}.srt", f"1\n00:01:05,000 --> 00:01:06,000\nIn {language}\n")
    row = {"path": save(tmp_path / "a.mp4", "a"), "title": "One", "description": f"About {HOSTILE}"}
    collection.add([row | {HOSTILE: [HOSTILE], "aweme": 7231600000000000001}])
    with serving(collection.url) as client:
        first, second = (client.get(f"/videos/1?subtitles={n}").text for n in (1, 2))
        assert client.get("/videos/1?subtitles=9").status_code == 200
    assert "<img src=x" not in first
    for text in (f"About {HOSTILE}", "7231600000000000001", "1:05", "In en"):
        assert text in html.unescape(first)
    assert "In fr" in second and "In fr" not in first
