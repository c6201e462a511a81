"""Compare the video files on disk with those in the catalogue."""

import os
import stat
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from vidmine_db.db import Connection, queries
from vidmine_db.formats import names
from vidmine_db.media.digest import file_digest


class DiskFile(NamedTuple):
    """A file, however it was reached."""

    location: bytes
    """Its real path. Of several hard links, the one that was met first."""
    name: bytes
    """The path by which it was reached, which says more if that is a link into a store."""
    size: int | None
    """None if nothing is there."""
    modified_ns: int | None
    hard_linked: bool = False


class KnownFile(NamedTuple):
    """A video that has a file, as the catalogue has it."""

    id: int
    location: bytes
    size: int | None
    modified_ns: int | None
    status: str
    digest: bytes | None
    """None unless the content that is stored was read from this very file."""
    problem: str | None
    link: bytes | None


@dataclass(frozen=True)
class Change:
    video: KnownFile
    file: DiskFile
    status: str
    problem: str | None = None

    @property
    def moved(self) -> bool:
        return self.file.location != self.video.location


class Files:
    """The files that one call has met. Nothing is read from the disk until one is asked for."""

    def __init__(self, conn: Connection) -> None:
        self._known = [KnownFile(*row) for row in conn.execute(queries("ingest")["known_files"])]
        self._by_inode: dict[object, DiskFile] = {}
        self._real_folder = cache(os.path.realpath)
        self._links: dict[bytes, bytes] = {}
        self.met: dict[bytes, DiskFile] = {}

    def find(self, path: str) -> DiskFile:
        """The file at an absolute path."""
        # Known files are looked at first, so that one keeps its path when it gains a hard link.
        self._on_disk  # noqa: B018
        return self._find(os.fsencode(path))

    def meet(self, file: DiskFile) -> None:
        if file.size is not None and (file.hard_linked or file.name != file.location):
            self._links.setdefault(file.location, file.location if file.hard_linked else file.name)
        if file.location not in self.met or file.name == file.location:
            self.met[file.location] = file

    @property
    def knows_any(self) -> bool:
        return bool(self._known)

    def knows_any_in(self, path: str) -> bool:
        location = os.fsencode(os.path.realpath(path))
        return any((video.location + b"/").startswith(location + b"/") for video in self._known)

    def _find(self, path: bytes) -> DiskFile:
        folder, name = os.path.split(path)
        location = path = os.path.join(self._real_folder(folder), name)
        try:
            facts = os.lstat(path)
            if stat.S_ISLNK(facts.st_mode):
                location, facts = os.path.realpath(path), os.stat(path)
        except OSError:
            return DiskFile(location, path, None, None)
        if not stat.S_ISREG(facts.st_mode):
            return DiskFile(location, path, None, None)
        file = DiskFile(location, path, facts.st_size, facts.st_mtime_ns, facts.st_nlink > 1)
        # Some network file systems invent their inode numbers, so size and time must agree too.
        inode = (facts.st_dev, facts.st_ino or location, facts.st_size, facts.st_mtime_ns)
        return file._replace(location=self._by_inode.setdefault(inode, file).location)

    @cached_property
    def _on_disk(self) -> list[DiskFile]:
        """What is now at each known video's path."""
        return [self._find(video.location) for video in self._known]

    def compare(self, on_hash: Callable[[], None]) -> tuple[list[Change], list[DiskFile]]:
        """What became of the known files, and which of the files that were met are new."""
        taken = {video.location for video in self._known}
        changes: dict[int, Change] = {}
        for video, file in zip(self._known, self._on_disk, strict=True):
            linked = file.size is not None and file.location != video.location
            if file.size is None or (linked and file.location in taken):
                problem = f"it is now a link to {names.shown(file.location)}" if linked else None
                if video.status != "missing":
                    changes[video.id] = Change(video, _gone(video), "missing", problem)
            elif not _same_stamp(video, file):
                changes[video.id] = Change(video, file, "pending")
            elif linked or video.status == "missing":
                changes[video.id] = _found_again(video, file)
            if linked:
                taken.add(file.location)
        new = {at: file for at, file in self.met.items() if at not in taken}
        changed = {id_: it.file for id_, it in changes.items() if it.status == "pending"}
        # A file that was renamed to another video's path has kept its size and time.
        stamps = {(video.size, video.modified_ns) for video in self._known}
        renamed = {id_: it for id_, it in changed.items() if (it.size, it.modified_ns) in stamps}
        moves = dict(self._moves([*new.values(), *renamed.values()], on_hash))
        moves = _to_free_paths(moves, renamed)
        new |= {changed[it.id].location: changed[it.id] for it in moves if it.id in changed}
        for video, file in moves.items():
            changes[video.id] = _found_again(video, new.pop(file.location))
        return list(changes.values()), list(new.values())

    def links(self) -> dict[bytes, bytes | None]:
        """For each file for which it may have changed, another path that leads to it, if any."""
        found: dict[bytes, bytes | None] = {}
        for video, file in zip(self._known, self._on_disk, strict=True):
            if file.size is not None and (video.link or file.hard_linked):
                link = video.link or video.location
                holds = link != video.location and os.path.realpath(link) == video.location
                found[video.location] = link if holds or file.hard_linked else None
        for location, link in self._links.items():
            found[location] = found.get(location) or link
        return found

    def _moves(
        self, new: list[DiskFile], on_hash: Callable[[], None]
    ) -> Iterator[tuple[KnownFile, DiskFile]]:
        """Pair new paths with the videos whose bytes they hold and whose own path does not."""
        displaced: dict[tuple[object, ...], dict[int, KnownFile]] = defaultdict(dict)
        new_sizes = {file.size for file in new} - {None}
        hashed_sizes = set()
        for video, file in zip(self._known, self._on_disk, strict=True):
            if video.size not in new_sizes or _same_stamp(video, file):
                continue
            if video.digest:
                if file.size == video.size and _digest(file, on_hash) == video.digest:
                    continue
                hashed_sizes.add(video.size)
            for key in _match_keys(video):
                displaced[video.size, video.digest or video.modified_ns, key][video.id] = video
        contents = {
            file: [file.modified_ns, _digest(file, on_hash) if file.size in hashed_sizes else b""]
            for file in new
            if file.size is not None
        }
        paired: set[int] = set()
        # Among equal files, each goes first to the video that had its name, then to its time.
        for rank in range(3):
            for file, marks in list(contents.items()):
                for mark in marks:
                    videos = displaced.get((file.size, mark, _match_keys(file)[rank]), {})
                    while videos and file in contents:
                        video = videos.pop(next(iter(videos)))
                        if video.id not in paired:
                            paired.add(video.id)
                            del contents[file]
                            yield video, file


def _to_free_paths(
    moves: dict[KnownFile, DiskFile], held: dict[int, DiskFile]
) -> dict[KnownFile, DiskFile]:
    """Drop the moves to the path of a video that stays. That video was overwritten instead."""
    arriving = {file.location: video for video, file in moves.items()}
    leaving = {video.id for video in moves}
    staying = [id_ for id_ in held if id_ not in leaving]
    for id_ in staying:
        if blocked := arriving.pop(held[id_].location, None):
            staying += [blocked.id] if blocked.id in held else []
    return {video: moves[video] for video in arriving.values()}


def _match_keys(file: DiskFile | KnownFile) -> tuple[object, ...]:
    """What pairs files of equal bytes, best first: their name, their time, or nothing."""
    return os.path.basename(file.location), file.modified_ns, None


def _digest(file: DiskFile, on_progress: Callable[[], None]) -> bytes:
    try:
        return file_digest(file.location, on_progress)
    except OSError:
        return b""


def _same_stamp(video: KnownFile, file: DiskFile) -> bool:
    return (video.size, video.modified_ns) == (file.size, file.modified_ns)


def _gone(video: KnownFile) -> DiskFile:
    return DiskFile(video.location, video.location, video.size, video.modified_ns)


def _found_again(video: KnownFile, file: DiskFile) -> Change:
    if video.status == "failed":
        return Change(video, file, "failed", video.problem)
    return Change(video, file, "ready" if video.digest else "pending")
