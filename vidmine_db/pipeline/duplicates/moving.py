"""Set files aside in a folder, and put them back.

A move is written to the folder's manifest before it begins, and its source goes only when the
target is whole and on the disk. So a kill at any moment loses nothing, and a second try ends it.
"""

import errno
import fcntl
import json
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TextIO

from vidmine_db.errors import UsageError
from vidmine_db.formats import names
from vidmine_db.media.digest import file_digest

PARTIAL = ".vidmine-partial"
"""A copy between file systems has this name until it is whole."""


class LeftError(Exception):
    """Why a file stays where it is."""


class Entry(NamedTuple):
    """A line of the manifest."""

    origin: str
    aside: str
    """Relative to the folder."""
    sha256: str
    mode: int
    uid: int
    gid: int
    modified_ns: int
    accessed_ns: int


class AsideFolder:
    """A folder of files that were set aside, with its manifest open and locked."""

    def __init__(self, path: Path, manifest: TextIO) -> None:
        self.path, self._manifest = path, manifest
        manifest.seek(0)
        self.entries: dict[str, Entry] = {}
        for line in manifest:
            # A kill may have torn a line, and then that move never began.
            with suppress(ValueError, TypeError):
                entry = Entry(**json.loads(line))
                self.entries[entry.aside] = entry

    def check_space(self, files: Sequence[Path]) -> None:
        """Refuse if the files that would have to be copied do not fit."""
        device, free = self.path.stat().st_dev, shutil.disk_usage(self.path).free
        needed = sum(it.st_size for it in map(os.stat, files) if it.st_dev != device)
        if needed > free:
            raise UsageError(
                f"{names.shown(str(self.path))} has {free:,} bytes free, and the files need"
                f" {needed:,}. Nothing was moved."
            )

    def take(self, origin: Path, aside: str, digest: bytes) -> None:
        """Move a file here. Its bytes have just been checked against `digest`."""
        was, known = origin.stat(), self.entries.get(aside)
        times = was.st_mtime_ns, was.st_atime_ns
        entry = Entry(str(origin), aside, digest.hex(), was.st_mode, was.st_uid, was.st_gid, *times)
        if os.path.lexists(self.path / aside) and (not known or known[:3] != entry[:3]):
            raise LeftError("another file has its name in the folder")
        self._manifest.write(f"\n{json.dumps(entry._asdict())}")
        self._manifest.flush()
        os.fsync(self._manifest.fileno())
        self.entries[aside] = entry
        _move(origin, self.path / aside, entry)

    def put_back(self, entry: Entry) -> bool:
        """Move a file to where it was, and tell whether it was here."""
        aside = self.path / entry.aside
        if not aside.resolve().is_relative_to(self.path):
            raise LeftError("the manifest names a file outside the folder")
        here = aside.exists()
        if here:
            _move(aside, Path(entry.origin), entry)
        elif not os.path.exists(entry.origin):
            raise LeftError("it is no longer in the folder")
        (aside.parent / PARTIAL).unlink(missing_ok=True)
        with suppress(OSError):
            for folder in Path(entry.aside).parents[:-1]:
                (self.path / folder).rmdir()
        return here

    def close_if_empty(self) -> None:
        """With nothing left in it, it is an ordinary folder again."""
        if not any((self.path / aside).exists() for aside in self.entries):
            (self.path / names.MANIFEST).unlink()


@contextmanager
def aside_folder(path: Path, *, create: bool) -> Iterator[AsideFolder]:
    """Open a folder that has a manifest, or `create` one that is new or empty."""
    manifest, shown = path / names.MANIFEST, names.shown(str(path))
    try:
        if not manifest.exists():
            if not create:
                raise UsageError(f"Nothing is set aside in {shown}: it has no {names.MANIFEST}.")
            path.mkdir(parents=True, exist_ok=True)
            if any(name[0] != "." and name != "lost+found" for name in os.listdir(path)):
                raise UsageError(
                    f"{shown} has other files in it. Name a new or empty folder, since scans"
                    " will pass over it."
                )
        file = manifest.open("a+", encoding="ascii", errors="replace")
    except OSError as error:
        raise UsageError(f"{shown} cannot be used: {error.strerror}.") from None
    with file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UsageError(f"Another command is moving files in {shown}.") from None
        _sync(path)
        yield AsideFolder(path, file)


def _move(source: Path, target: Path, entry: Entry) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if os.path.lexists(target):
        # Either a move was killed just before its end, or the name is another file's.
        linked = target.is_symlink() or target.samefile(source)
        if linked or file_digest(bytes(target)) != file_digest(bytes(source)):
            raise LeftError("another file is in its place")
    else:
        try:
            source.rename(target)
            return
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
        _copy(source, target, entry)
    source.unlink()


def _copy(source: Path, target: Path, entry: Entry) -> None:
    partial = target.with_name(PARTIAL)
    try:
        partial.unlink(missing_ok=True)
        partial.touch(0o600)
        shutil.copyfile(source, partial)
        _sync(partial)
        if file_digest(bytes(partial)).hex() != entry.sha256:
            raise LeftError("its bytes have changed, or did not arrive whole")
        # Not every file system keeps these, so the manifest does too.
        with suppress(OSError):
            os.chown(partial, entry.uid, entry.gid)
        with suppress(OSError):
            shutil.copystat(source, partial)
            partial.chmod(entry.mode)
        os.utime(partial, ns=(entry.accessed_ns, entry.modified_ns))
        if os.path.lexists(target):
            raise LeftError("another file is in its place")
        partial.rename(target)
        _sync(target.parent)
    finally:
        partial.unlink(missing_ok=True)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno != errno.EINVAL:  # Some network file systems cannot sync a folder.
            raise
    finally:
        os.close(descriptor)
