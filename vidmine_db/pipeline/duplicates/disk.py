"""Hold the advice against the files as they are now, which may be long after the last run."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import groupby
from typing import NamedTuple

from vidmine_db.algorithms.duplicates.candidates import Companions
from vidmine_db.db import Connection, queries, scalar
from vidmine_db.formats import names
from vidmine_db.media.mounts import Mounts, local_path

COMPANIONS = names.suffixes(
    """srt vtt ass ssa sub idx sup smi sbv ttml lrc jpg jpeg heic heif png webp dng thm xmp aae xml
    nfo json txt gpx edl wav m4a mka ac3"""
)
"""A file of such a kind that is named after a video belongs to it."""


class Stamp(NamedTuple):
    """A member of a group, as it was when it was read."""

    group_id: int
    video_id: int
    location: bytes
    size: int
    modified_ns: int
    covered_by: int | None


class Disk:
    """Looks at each folder once."""

    def __init__(self, mounts: Mounts) -> None:
        self._mounts = mounts
        self._listing = cache(_companions_by_stem)
        self._has_manifest = cache(_has_manifest)

    def companions(self, location: bytes) -> Companions:
        """The files beside a video that are named after it."""
        folder, name = os.path.split(self._local(location))
        stem, listing, found = os.path.splitext(name)[0].lower(), self._listing(folder), set()
        for other in listing.get(stem, ()):
            with suppress(OSError):
                ending = other.lower().removeprefix(name.lower()).removeprefix(stem)
                found.add((ending, os.path.getsize(os.path.join(folder, other))))
        return frozenset(found)

    def is_set_aside(self, location: bytes) -> bool:
        """Whether it lies in a folder that `--move-to` has filled."""
        return any(map(self._has_manifest, local_path(location, self._mounts).parents))

    def identity(self, file: Stamp) -> object | None:
        """What tells the file from any other, or None if it is gone or changed."""
        with suppress(OSError):
            now = os.stat(self._local(file.location))
            if (now.st_size, now.st_mtime_ns) == (file.size, file.modified_ns):
                return now.st_dev, now.st_ino or file.location
        return None

    def _local(self, location: bytes) -> bytes:
        return bytes(local_path(location, self._mounts))


def _has_manifest(folder: os.PathLike[str]) -> bool:
    return os.path.exists(os.path.join(folder, names.MANIFEST))


def _companions_by_stem(folder: bytes) -> dict[bytes, list[bytes]]:
    """`clip.en.srt` is listed under `clip.en` and under `clip`."""
    found = defaultdict(list)
    with suppress(OSError):
        for name in os.listdir(folder):
            if names.suffix(os.fsdecode(name)) in COMPANIONS:
                parts = name.lower().split(b".")
                for length in range(max(1, len(parts) - 3), len(parts)):
                    found[b".".join(parts[:length])].append(name)
    return found


def may_write(conn: Connection) -> bool:
    """Whether this connection can change the collection now."""
    return bool(scalar(conn, queries("duplicates")["may_write"]))


def look_at_files(conn: Connection, groups: Sequence[int] | None, mounts: Mounts) -> None:
    """Have the views show some groups, or all, as their files are now. Call it in a transaction.

    What is found is stored for every reader. Without write rights it holds for this transaction.
    """
    sql, writing, disk = queries("duplicates"), may_write(conn), Disk(mounts)
    if writing:
        conn.execute(sql["forget_notes"], {"groups": groups})
    stamps = map(Stamp._make, conn.execute(sql["stamps"], {"groups": groups}))
    server_is_here = conn.info.host.startswith("/") or conn.info.hostaddr in ("127.0.0.1", "::1")
    notes = {
        video: note
        for _, group in groupby(stamps, lambda it: it.group_id)
        for video, note in _notes(list(group), disk, server_is_here)
    }
    if notes:
        conn.execute(sql["store_notes" if writing else "hold_notes"], [json.dumps(notes)])


def _notes(group: list[Stamp], disk: Disk, server_is_here: bool) -> Iterator[tuple[int, str]]:
    identities = [disk.identity(file) for file in group]
    # Another machine that sees none of the files knows nothing about them.
    if not server_is_here and not any(identities):
        return
    seen: set[object] = {None}
    beside = {file.video_id: partial(disk.companions, file.location) for file in group}
    for file, identity in zip(group, identities, strict=True):
        # A file may have been replaced by a link to another of its group.
        if identity in seen:
            yield file.video_id, "absent"
        elif file.covered_by and beside[file.video_id]() - beside[file.covered_by]():
            yield file.video_id, "accompanied"
        seen.add(identity)
