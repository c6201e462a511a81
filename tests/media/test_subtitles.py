import pytest
from hypothesis import given
from hypothesis import strategies as st

from vidmine_db.errors import UnreadableError
from vidmine_db.media.subtitles import Cue, parse, unroll

EXPECTED = [(1.0, 2.5, "Tom & Jerry, at last"), (3.0, 4.0, "2024")]
FILES = {
    "srt": "1\n00:00:01,000 --> 00:00:02,500\n{\\an8}<i>Tom</i> & Jerry,\n"
    "<font color=red>at last</font>\n\n2\n00:00:03,000 --> 00:00:04,000\n2024\n",
    "vtt": "WEBVTT\n\nSTYLE\n::cue { color: red }\n\nfirst\n00:01.000 --> 00:02.500 align:start\n"
    "<v Ann>Tom &amp; Jerry,\nat&nbsp;last\n\nNOTE a remark\n\n"
    "second\n00:03.000 --> 00:04.000\n2024",
    "ass": "[Script Info]\nScriptType: v4.00+\n\n[Events]\n"
    "Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
    "Dialogue: 0,0:00:03.00,0:00:04.00,Default,,0,0,0,,2024\n"
    "Comment: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,A remark\n"
    "Dialogue: 0,0:00:00.00,0:00:09.00,Default,,0,0,0,,{\\p1}m 0 0 l 9 9{\\p0}\n"
    "Dialogue: 0,0:00:01.00,0:00:02.50,Default,,0,0,0,,{\\i1}Tom{\\i0} & Jerry,\\Nat\\hlast\n",
}
AUTOMATIC = (
    "WEBVTT\nKind: captions\nLanguage: en\n\n"
    "00:00:00.000 --> 00:00:02.000 align:start position:0%\n \n"
    "we<00:00:00.500><c> cross</c><00:00:01.000><c> now</c>\n\n"
    "00:00:02.000 --> 00:00:02.010 align:start position:0%\nwe cross now\n \n\n"
    "00:00:02.010 --> 00:00:04.000 align:start position:0%\nwe cross now\n"
    "the<00:00:03.000><c> strait</c>\n\n"
    "00:00:04.000 --> 00:00:04.010 align:start position:0%\nthe strait\n \n\n"
    "00:00:09.000 --> 00:00:10.000 align:start position:0%\n \nthe strait\n"
)


@pytest.mark.parametrize("kind", FILES)
def test_each_format_gives_plain_lines(kind):
    assert parse(FILES[kind]) == EXPECTED


def test_automatic_captions_are_stored_once():
    assert parse(AUTOMATIC) == [
        (0, 2.01, "we cross now"),
        (2.01, 4.01, "the strait"),
        (9, 10, "the strait"),
    ]


def test_what_holds_no_subtitles():
    assert parse("") == parse("WEBVTT\n") == []
    for text in ("<html>Not found</html>", "[]"):
        with pytest.raises(UnreadableError):
            parse(text)


@given(st.lists(st.text("abc", min_size=1), unique=True), st.integers(1, 4))
def test_lines_that_roll_through_any_window_come_once(said, window):
    cues = [Cue(n, n + 1, "\n".join(said[: n + 1][-window:])) for n in range(len(said))]
    assert unroll(cues) == [(n, n + 1, text) for n, text in enumerate(said)]
