"""Sort the given paths, and all that lies in their folders, into videos and metadata."""

import os
import stat
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from vidmine_db.formats import names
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
    videos: list[str] = field(default_factory=list)
    metadata: dict[str, bool] = field(default_factory=dict)
    """For each file, whether the user named it."""
    other_files: Counter[str] = field(default_factory=Counter)
    """How many files in the folders were neither, by suffix."""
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
        elif names.inner_suffix(path) in kinds.OTHER_FILES:
            self._refuse(path, f"it is neither a video nor metadata in {kinds.NAMES}")
        elif _is_metadata(path):
            self.metadata[path] = True
        else:
            self.videos.append(path)
            stem = os.path.splitext(path)[0]
            for sidecar in (stem + names.SIDECAR, f"{stem}.json", f"{path}.json"):
                if os.path.isfile(sidecar):
                    self.metadata.setdefault(sidecar, False)

    def videos_beside(self, sidecar: str) -> list[str]:
        """The videos that a JSON file is named after."""
        folder, name = os.path.split(sidecar)
        if names.suffix(name) != ".json":
            return []
        if folder not in self._listings:
            listing = self._listings[folder] = {}
            for entry in _entries(folder, on_error=lambda _: None):
                if _is_video(entry):
                    for stem in (entry.name, os.path.splitext(entry.name)[0]):
                        listing.setdefault(stem, []).append(entry.path)
        ending = names.SIDECAR if name.lower().endswith(names.SIDECAR) else ".json"
        return self._listings[folder].get(name[: -len(ending)], [])

    def _walk(self, top: str) -> None:
        waiting = [top]
        while waiting:
            folder = os.path.realpath(waiting.pop())
            if folder not in self._folders:
                self._folders.add(folder)
                waiting += reversed(list(self._scan_folder(folder)))
                self.on_video(len(self.videos))

    def _scan_folder(self, folder: str) -> Iterator[str]:
        """Take a folder's files, and give its subfolders."""
        for entry in _entries(folder, lambda error: self._refuse(folder, cannot_read(error))):
            if os.path.isdir(entry):
                if not entry.name.startswith(".") and entry.name.lower() not in SYSTEM_FOLDERS:
                    yield entry.path
            elif _is_video(entry):
                self.videos.append(entry.path)
            elif names.inner_suffix(entry.name) in kinds.SUFFIXES and os.path.isfile(entry):
                self.metadata.setdefault(entry.path, False)
            else:
                self.other_files[names.shown(names.suffix(entry.name))] += 1

    def _refuse(self, path: str, cause: str) -> None:
        self.problems.append(refusal(path, cause))


def _entries(folder: str, on_error: Callable[[OSError], None]) -> list[os.DirEntry[str]]:
    try:
        # A folder that can be listed and not entered would otherwise seem to hold no files.
        os.stat(os.path.join(folder, os.curdir))
        with os.scandir(folder) as entries:
            found = [entry for entry in entries if not entry.name.startswith(SHADOW_PREFIXES)]
    except OSError as error:
        on_error(error)
        return []
    return sorted(found, key=lambda entry: os.fsencode(entry.name))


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
