"""The calls that look for files and images from outside in the collection, without adding them."""

import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from vidmine_db import arguments
from vidmine_db.api.copies import (
    KIND_FROM_A,
    SharedSequence,
    existing_file,
    measures_of,
    reading_signatures,
    times_of,
)
from vidmine_db.api.session import Session
from vidmine_db.db import queries, scalar
from vidmine_db.errors import UnreadableError, UsageError
from vidmine_db.formats import names
from vidmine_db.waiting import waiting

if TYPE_CHECKING:
    from vidmine_db.pipeline.copies.matching import Among
    from vidmine_db.pipeline.copies.verifying import Found

log = logging.getLogger(__name__)

LARGEST_IMAGE = 100 << 20
"""Bytes."""


@dataclass(frozen=True)
class Matched:
    """What one file shares with the collection."""

    path: Path
    shared: list[SharedSequence]
    problem: str | None = None
    """Why the file could not be matched, if it could not."""

    @property
    def is_image(self) -> bool:
        return names.suffix(str(self.path)) in names.IMAGES


class MatchingApi(Session):
    """Have we got this already?"""

    @waiting()
    def match(
        self, file: str | Path | bytes, *, against: str | Path | None = None
    ) -> list[SharedSequence]:
        """What a video or an image shares with the mined videos. Bytes are an image's own.

        `against` is a folder or a channel, and limits the search to its videos. An image's matches
        come best first, each with `other_start` as the time at which that video shows it.
        """
        if isinstance(file, bytes):
            self._warn_of_skims()
            with reading_signatures("Matching an image"):
                return self._match_image(file, self._among(against))
        (matched,) = self.match_each(existing_file(file), against=against)
        if matched.problem:
            raise UnreadableError(f"{matched.path}: {matched.problem}")
        return matched.shared

    def match_each(
        self, *paths: str | Path | Iterable[str | Path], against: str | Path | None = None
    ) -> Iterator[Matched]:
        """Match files, and the videos and images in folders. A bad file does not stop the rest."""
        files = [file for given in arguments.paths("paths", *paths) for file in _files_in(given)]
        with reading_signatures("Matching a file"):
            return self._match_files(files, self._among(against))

    def _match_files(self, files: list[Path], among: "Among") -> Iterator[Matched]:
        with reading_signatures("Matching a file"):
            for path in files:
                try:
                    yield Matched(path, self._match_path(path, among))
                except (UnreadableError, OSError) as error:
                    yield Matched(path, [], getattr(error, "strerror", None) or str(error))
            self._warn_of_skims()
            if count := self.unmatchable():
                log.warning(
                    "%s of the stored files could not be searched. `vidmine run` reads them "
                    "again, once they can be reached.",
                    f"{count:,}",
                )

    def unmatchable(self) -> int:
        """How many stored files `match` cannot find, such as offline ones of an earlier release."""
        with reading_signatures("Matching a file"):
            return int(scalar(self.conn, queries("copies")["unmatchable"]))

    def videos_against(self, against: str | Path) -> list[int]:
        """The ids of the videos to which `against` limits a match."""
        with reading_signatures("Matching a file"):
            return list(self._among(arguments.path("against", against)) or ())

    def _among(self, against: str | Path | None) -> "Among":
        if against is None:
            return None
        name = arguments.path("against", against)
        where = {"folder": names.shown(os.path.join(os.path.realpath(name), "")), "channel": name}
        among: dict[int, int] = dict(self.conn.execute(queries("copies")["videos_against"], where))
        if not among:
            raise UsageError(f"The collection has no folder or channel {name!r} to match against.")
        return among

    @waiting()
    def _match_path(self, path: Path, among: "Among") -> list[SharedSequence]:
        from vidmine_db.pipeline.copies.recipe import chosen_recipe
        from vidmine_db.pipeline.read.settings import limits

        if Matched(path, []).is_image:
            if not path.is_file() or path.stat().st_size > LARGEST_IMAGE:
                raise UnreadableError(f"an image must be a file of up to {LARGEST_IMAGE >> 20} MB")
            return self._match_image(path.read_bytes(), among)
        # The decoder and this process each take half a second to load their code, so they overlap.
        self._decoder.warm_up(chosen_recipe(self.conn).scheme, limits(self.conn))
        from vidmine_db.algorithms.compiled import start_numba
        from vidmine_db.pipeline.copies.matching import match_file

        start_numba()
        shared = [
            _shared(*it)
            for it in match_file(self.conn, self._decoder, path, limits(self.conn), among)
        ]
        shared = self._with_missing(shared)
        return sorted(shared, key=lambda row: (row.start_seconds, row.end_seconds, row.other_id))

    def _match_image(self, data: bytes, among: "Among") -> list[SharedSequence]:
        from vidmine_db.pipeline.copies.matching_stills import match_image
        from vidmine_db.pipeline.read.settings import limits

        matches = match_image(self.conn, self._decoder, data, limits(self.conn), among)
        shared = self._with_missing([_shared(*it) for it in matches])
        return sorted(shared, key=lambda row: (-(row.max_similarity or 0), row.other_id))

    def _with_missing(self, shared: list[SharedSequence]) -> list[SharedSequence]:
        """Nobody may take a video whose file is gone for a copy that they still have."""
        query = "SELECT id FROM vidmine.videos WHERE id = ANY (%s::int[]) AND status = 'missing'"
        gone = {id_ for (id_,) in self.conn.execute(query, [[row.other_id for row in shared]])}
        return [replace(row, kind="missing") if row.other_id in gone else row for row in shared]


def _files_in(given: str) -> list[Path]:
    """A file, or the videos and images under a folder."""
    from vidmine_db.pipeline.ingest.scan import Scan

    if not os.path.isdir(given):
        return [existing_file(given)]
    scan = Scan(lambda _: None)
    scan.add(given)
    for problem in scan.problems:
        log.warning("%s", problem)
    if not (scan.videos or scan.images):
        raise UsageError(f"{given} holds no video or image.")
    return sorted(map(Path, scan.videos + scan.images))


def _shared(
    video_id: int, path: str | None, seconds: float, found: "Found | None"
) -> SharedSequence:
    other = None, video_id, path
    if found is None:
        times = 0.0, seconds, 0.0, seconds
        return SharedSequence(*other, *times, "identical", 1.0, False, 0, 1.0, 1.0, 1.0)
    kind = KIND_FROM_A.get(found.kind, found.kind)
    return SharedSequence(*other, *times_of(found), kind, **measures_of(found, "box", "other_box"))
