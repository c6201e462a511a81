"""Sort the given paths, and all that lies in their folders, into videos and metadata."""

import os
import re
import stat
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from vidmine_db.formats import names, sidecars
from vidmine_db.formats.metadata import kinds
from vidmine_db.formats.report import Problem, cannot_read, refusal

# Bins, thumbnail caches and the like. So is any folder whose name starts with a dot.
SYSTEM_FOLDERS = frozenset(
    {"$recycle.bin", "#recycle", "@eadir", "__macosx", "lost+found", "node_modules"}
    | {"system volume information"}
)
# macOS's resource forks and Office's lock files bear the name of the file they belong to.
SHADOW_PREFIXES = ("._", "~$")


@dataclass
class Scan:
    """Absolute paths, in the order given and then by name."""

    on_video: Callable[[int], None]
    encoding: str | None = None
    """The one that the user gave."""
    videos: list[str] = field(default_factory=list)
    metadata: dict[str, bool] = field(default_factory=dict)
    """For each file, whether the user named it."""
    images: list[str] = field(default_factory=list)
    """Those in the folders. They also count as other files."""
    other_files: Counter[str] = field(default_factory=Counter)
    """How many files in the folders were none of these, by suffix."""
    subtitles: dict[str, bool] = field(default_factory=dict)
    """For each file, whether the user named it."""
    roots: list[str] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    has_folder: bool = False
    _folders: set[str] = field(default_factory=set)
    _listings: dict[str, dict[str, list[str]]] = field(default_factory=dict)

    def add(self, given: str) -> None:
        folder, name = os.path.split(given)
        path = os.path.normpath(os.path.join(os.path.realpath(folder), name))
        try:
            mode = os.stat(given).st_mode
        except (FileNotFoundError, NotADirectoryError):
            self.absent.append(path)
            return
        except OSError as error:
            self.roots.append(path)
            self._refuse(path, cannot_read(error))
            return
        self.roots.append(os.path.realpath(path) if stat.S_ISDIR(mode) else path)
        if stat.S_ISDIR(mode):
            self.has_folder = True
            self._walk(path)
        elif not stat.S_ISREG(mode):
            self._refuse(path, "it is not a regular file; save it as one first")
        elif names.suffix(path) in sidecars.SUBTITLES:
            self.subtitles[path] = True
        elif names.inner_suffix(path) in kinds.OTHER_FILES:
            self._refuse(path, f"it is neither a video nor metadata in {kinds.NAMES}")
        elif _is_metadata(path):
            self.metadata[path] = True
        else:
            self.videos.append(path)
            for sidecar in sidecars.json_names(os.path.basename(path)):
                if os.path.isfile(beside := os.path.join(os.path.dirname(path), sidecar)):
                    self.metadata.setdefault(beside, False)

    def videos_beside(self, sidecar: str) -> list[str]:
        """The videos that a JSON file is named after."""
        folder, name = os.path.split(sidecar)
        if names.suffix(name) != ".json":
            return []
        if folder not in self._listings:
            listed = entries(folder, on_error=lambda _: None)
            listing = self._listings[folder] = {_lower_ending(it.name): [] for it in listed}
            for video in filter(_is_video, listed):
                for beside in filter(listing.__contains__, set(sidecars.json_names(video.name))):
                    listing[beside].append(video.path)
        return self._listings[folder].get(_lower_ending(name), [])

    def encoding_of(self, path: str) -> str | None:
        """The user's encoding is meant for the texts that they named or, if none, for all found.

        That leaves out what programs always write in UTF-8.
        """
        named = self.metadata.get(path, self.subtitles.get(path))
        by_program = path.lower().endswith((".json", ".vtt"))
        in_folder = named is False and not by_program and not self._names_a_text
        return self.encoding if named or in_folder else None

    @cached_property
    def _names_a_text(self) -> bool:
        return any(self.metadata.values()) or any(self.subtitles.values())

    def set_aside(self, subtitles: Iterable[str]) -> None:
        """Account for files of subtitles that belong to no video."""
        for path in subtitles:
            if self.subtitles[path]:
                self._refuse(path, "no video of that name was added from its folder")
            else:
                self.other_files[names.suffix(path)] += 1

    def _walk(self, top: str) -> None:
        waiting = [top]
        while waiting:
            folder = os.path.realpath(waiting.pop())
            set_aside = os.path.exists(os.path.join(folder, names.MANIFEST))
            if folder not in self._folders and not set_aside:
                self._folders.add(folder)
                waiting += reversed(list(self._scan_folder(folder)))
                self.on_video(len(self.videos))

    def _scan_folder(self, folder: str) -> Iterator[str]:
        """Take a folder's files, and give its subfolders."""
        for entry in entries(folder, lambda error: self._refuse(folder, cannot_read(error))):
            if os.path.isdir(entry):
                if not entry.name.startswith(".") and entry.name.lower() not in SYSTEM_FOLDERS:
                    yield entry.path
            elif _is_video(entry):
                self.videos.append(entry.path)
            elif names.inner_suffix(entry.name) in kinds.SUFFIXES and os.path.isfile(entry):
                self.metadata.setdefault(entry.path, False)
            elif names.suffix(entry.name) in sidecars.SUBTITLES:
                self.subtitles.setdefault(entry.path, False)
            else:
                self.other_files[names.shown(names.suffix(entry.name))] += 1
                if names.suffix(entry.name) in names.IMAGES:
                    self.images.append(entry.path)

    def _refuse(self, path: str, cause: str) -> None:
        self.problems.append(refusal(path, cause))


def entries(folder: str, on_error: Callable[[OSError], None]) -> list[os.DirEntry[str]]:
    try:
        # A folder that can be listed and not entered would otherwise seem to hold no files.
        os.stat(os.path.join(folder, os.curdir))
        with os.scandir(folder) as listing:
            found = [entry for entry in listing if not entry.name.startswith(SHADOW_PREFIXES)]
    except OSError as error:
        on_error(error)
        return []
    return sorted(found, key=lambda entry: os.fsencode(entry.name))


def _lower_ending(name: str) -> str:
    return re.sub(r"(?i)(?:\.info)?\.json$", lambda ending: ending[0].lower(), name)


def _is_video(entry: os.DirEntry[str]) -> bool:
    suffix = names.suffix(entry.name)
    if mark := names.VIDEO_MARKS.get(suffix):
        return os.path.isfile(entry) and mark in (_head(entry.path) or b"")
    if suffix not in names.VIDEOS or not os.path.isfile(entry):
        return False
    # TypeScript has the suffixes of transport streams.
    return suffix not in (".ts", ".mts") or not _is_text(entry.path)


def _is_metadata(path: str) -> bool:
    suffix = names.suffix(path)
    if suffix in kinds.SUFFIXES | names.OTHER_TEXT | names.PACKED:
        return True
    return suffix not in names.VIDEOS and _is_text(path)


def _is_text(path: str) -> bool:
    """Every video container has a zero byte near its start."""
    head = _head(path)
    return head is not None and b"\0" not in head


def _head(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read(4096)
    except OSError:
        return None
