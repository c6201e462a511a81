"""Read subtitles with FFmpeg, from a video's text tracks or from the text of a file."""

import html
import io
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import av
from av.container import InputContainer

from vidmine_db.errors import UnreadableError
from vidmine_db.media.container import Path, open_container

TEXT_CODECS = frozenset({"ass", "mov_text", "ssa", "subrip", "text", "webvtt"})
MAX_CHARS = 20_000_000
"""In one file or track. Automatic captions, with a time for each word, have 400,000 an hour."""
ROLLING_GAP_S = 0.05
"""A cue that starts this soon after another continues it, and may repeat its last lines."""

# FFmpeg gives every kind of text in the notation of ASS: styles in braces, and \N between lines.
_STYLE = re.compile(r"(?<!\\)\{[^{}]*\}")
_DRAWING = re.compile(r"\\p[1-9][^{}]*\}[^{]*")
_ESCAPE = re.compile(r"\\([{}])(?:\{\})?|\u2060")
_SPACE = re.compile(r"(?:\\h|[\s\x00-\x1f\x7f])+")


class Cue(NamedTuple):
    """What is shown between two times."""

    start_seconds: float
    end_seconds: float
    text: str


def parse(text: str) -> list[Cue]:
    """The lines in a file of SubRip, WebVTT or ASS, whatever its name says."""
    text = text.replace("\0", "").lstrip("\ufeff \n")
    kind = "webvtt" if text.startswith("WEBVTT") else "ass" if "[Events]" in text else "srt"
    try:
        with av.open(io.BytesIO(f"{text}\n".encode()), "r", format=kind) as container:
            (lines,) = _read(container, [0], lambda: None).values()
    except av.FFmpegError as error:
        raise UnreadableError(f"its subtitles are damaged ({error.strerror})") from error
    if text and not lines and kind == "srt" and "-->" not in text:
        raise UnreadableError("it holds no subtitles in SubRip, WebVTT or ASS")
    return lines


def read_tracks(
    path: Path, indexes: Sequence[int], on_progress: Callable[[], None]
) -> dict[int, list[Cue]]:
    """The lines of some text tracks of a video. No picture is decoded."""
    with open_container(path) as container:
        return _read(container, indexes, on_progress, (container.start_time or 0) / av.time_base)


def _read(
    container: InputContainer,
    indexes: Sequence[int],
    on_progress: Callable[[], None],
    origin: float = 0,
) -> dict[int, list[Cue]]:
    cues: dict[int, list[Cue]] = {index: [] for index in indexes}
    chars = dict.fromkeys(indexes, 0)
    # A file that is cut short keeps the lines before the cut.
    with suppress(av.FFmpegError):
        for packet in container.demux():
            on_progress()
            index = packet.stream.index
            if index in cues and packet.pts is not None and packet.time_base:
                chars[index] += packet.size
                if chars[index] > MAX_CHARS:
                    raise UnreadableError(f"a track is over the limit of {MAX_CHARS:,} characters")
                start = float(packet.pts * packet.time_base) - origin
                end = start + float((packet.duration or 0) * packet.time_base)
                cues[index].append(Cue(max(start, 0), max(end, start, 0), _text(packet)))
    return {index: unroll(found) for index, found in cues.items()}


def _text(packet: Any) -> str:
    """A cue without styles and drawings."""
    try:
        events = [it.ass.decode(errors="replace").split(",", 8)[-1] for it in packet.decode()]
    except av.FFmpegError:
        return ""
    text = _STYLE.sub("", _DRAWING.sub("}", "\n".join(events)))
    return html.unescape(re.sub(r"\\[Nn]", "\n", _ESCAPE.sub(r"\1", text)))


def unroll(cues: Iterable[Cue]) -> list[Cue]:
    """A line for each cue, without what it repeats of the one before, as automatic captions do."""
    lines: list[Cue] = []
    shown: list[str] = []
    shown_until = 0.0
    for start, end, text in sorted(cues, key=lambda cue: cue.start_seconds):
        rows = [row for it in text.split("\n") if (row := _SPACE.sub(" ", it).strip())]
        if not rows:
            continue
        before = shown[-3:] if start <= shown_until + ROLLING_GAP_S else []
        repeated = max(n for n in range(len(before) + 1) if rows[:n] == before[len(before) - n :])
        if rows[repeated:]:
            lines.append(Cue(round(start, 3), round(end, 3), " ".join(rows[repeated:])))
        else:
            lines[-1] = lines[-1]._replace(end_seconds=max(lines[-1].end_seconds, round(end, 3)))
        shown, shown_until = rows, end
    return lines
