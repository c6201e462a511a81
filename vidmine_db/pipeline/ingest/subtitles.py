"""Store the subtitles that lie beside videos, reading each file only when it has changed."""

import os
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from vidmine_db.db import Connection, bulk, queries
from vidmine_db.errors import UnreadableError
from vidmine_db.formats import names, sidecars
from vidmine_db.formats.metadata import streams, values
from vidmine_db.formats.report import Problem, cannot_read, refusal
from vidmine_db.pipeline.ingest.scan import entries


def store_lines(
    conn: Connection,
    video_id: int,
    source: str,
    language: str | None,
    lines: Sequence[tuple[float, float, str]],
) -> None:
    """Make these the lines of one source of a video, unless they are so already."""
    sql = queries("subtitles")
    rows = [(video_id, source, at, language, *line) for at, line in enumerate(lines)]
    if conn.execute(sql["lines"], [video_id, source]).fetchall() != rows:
        conn.execute(sql["delete_lines"], [video_id, source])
        bulk.append_rows(conn, "vidmine_data.subtitles", rows)


class SubtitleFile(NamedTuple):
    """A file of subtitles, and what shows that it has changed."""

    location: bytes
    size: int
    modified_ns: int


@dataclass
class SubtitleFiles:
    """Brings the subtitles of all videos whose files are in reach up to date.

    `asked` holds the videos and subtitles that this call was given, or is None for all. Only their
    problems are reported.
    """

    conn: Connection
    asked: Container[bytes] | None
    encoding_of: Callable[[str], str | None]
    on_progress: Callable[[int], None]
    found: set[str] = field(default_factory=set)
    """The files that belong to a video."""
    sound: list[str] = field(default_factory=list)
    """Those of them with which nothing is wrong."""
    read: int = 0
    problems: list[Problem] = field(default_factory=list)

    def update(self) -> None:
        sql = queries("subtitles")
        known = {
            (id_, source): SubtitleFile(*it) for id_, source, *it in self.conn.execute(sql["files"])
        }
        folders: dict[str, dict[str, dict[int, bytes]]] = defaultdict(lambda: defaultdict(dict))
        for video_id, location, link in self.conn.execute(sql["videos"]):
            for path in filter(None, (location, link)):
                folder, name = os.path.split(os.fsdecode(path))
                for stem in (name, os.path.splitext(name)[0]):
                    folders[folder][stem][video_id] = location
        done = set()
        for folder, videos in folders.items():
            for path, stem in _subtitles_in(folder, videos):
                self.found.add(path)
                source = names.shown(os.path.basename(path)[len(stem) :])
                for video_id, location in videos[stem].items():
                    if (video_id, source) not in done:
                        done.add((video_id, source))
                        self._take(path, video_id, location, source, known.get((video_id, source)))
        for (video_id, source), stamp in known.items():
            # A video that has moved away from its subtitles keeps them.
            folder, name = os.path.split(os.fsdecode(stamp.location))
            beside = folders.get(folder, {}).get(name[: -len(source)], ())
            if video_id in beside and (video_id, source) not in done and _is_gone(stamp):
                self.conn.execute(sql["forget_file"], [video_id, source])
                store_lines(self.conn, video_id, source, None, [])

    def _take(
        self, path: str, video_id: int, video: bytes, source: str, was: SubtitleFile | None
    ) -> None:
        asked = self.asked is None or video in self.asked or os.fsencode(path) in self.asked
        encoding = self.encoding_of(path)
        try:
            facts = os.stat(path)
            stamp = SubtitleFile(os.fsencode(path), facts.st_size, facts.st_mtime_ns)
            if stamp != was or encoding:
                lines = _read(path, encoding)
                store_lines(self.conn, video_id, source, sidecars.language(source), lines)
                file = "SELECT %s::int video_id, %s source, %s location, %s size, %s modified_ns"
                bulk.upsert(self.conn, "subtitle_files", file, [video_id, source, *stamp])
                self.read += 1
                self.on_progress(self.read)
            self.sound.append(path)
        except (OSError, UnicodeError, UnreadableError) as error:
            cause = cannot_read(error) if isinstance(error, OSError) else str(error)
            self.problems += [refusal(path, cause)] if asked else []


def _subtitles_in(folder: str, stems: Container[str]) -> Iterator[tuple[str, str]]:
    """Each file of subtitles in a folder, with the name of its video."""
    for entry in entries(folder, on_error=lambda _: None):
        if names.suffix(entry.name) in sidecars.SUBTITLES and os.path.isfile(entry):
            stem = next((it for it in sidecars.subtitled_stems(entry.name) if it in stems), None)
            if stem:
                yield entry.path, stem


def _is_gone(stamp: SubtitleFile) -> bool:
    return not os.path.lexists(stamp.location) and os.path.isdir(os.path.dirname(stamp.location))


def _read(path: str, encoding: str | None) -> Sequence[tuple[float, float, str]]:
    from vidmine_db.media.subtitles import MAX_CHARS, parse

    with streams.InputFile(path, encoding).text() as file:
        text = file.read(MAX_CHARS + 1)
    if len(text) > MAX_CHARS:
        raise UnreadableError(f"it is longer than the limit of {MAX_CHARS:,} characters")
    if invalid := values.INVALID_BYTES.search(text):
        line = text.count("\n", 0, invalid.start()) + 1
        raise UnreadableError(f"line {line} {values.UNDECODABLE}")
    return parse(text)
