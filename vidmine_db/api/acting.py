"""Act on the advice: list the droppable files for deletion, set them aside, and put them back."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from vidmine_db import arguments
from vidmine_db.api.duplicates import Duplicate, DuplicatesApi
from vidmine_db.api.running import worker_count
from vidmine_db.db import queries, scalar
from vidmine_db.errors import UsageError
from vidmine_db.media.digest import file_digest
from vidmine_db.pipeline.duplicates.disk import may_write
from vidmine_db.pipeline.duplicates.moving import LeftError, aside_folder
from vidmine_db.workers.progress import OnProgress, Progress, shows_progress


@dataclass(frozen=True)
class Handled:
    """The files that a call has dealt with."""

    paths: list[Path] = field(default_factory=list)
    """Where they are or were in the collection."""
    sizes: list[int] = field(default_factory=list)
    left: dict[Path, str] = field(default_factory=dict)
    """Those that it left alone, and why."""

    @contextmanager
    def trying(self, path: Path) -> Iterator[None]:
        """Note a file as left if the block fails on it."""
        try:
            yield
        except (LeftError, OSError) as error:
            self.left[path] = getattr(error, "strerror", None) or str(error)


class ActingApi(DuplicatesApi):
    """What follows from the advice on duplicates."""

    @shows_progress
    def droppable(self, *, workers: int | None = None, on_progress: OnProgress = None) -> Handled:
        """The files that may be deleted. Each is hashed again first, and so is its keeper."""
        drops = self._drops(workers, on_progress)
        return self._each_checked(drops, "check", on_progress, None)

    @shows_progress
    def set_aside(
        self, folder: str | Path, *, workers: int | None = None, on_progress: OnProgress = None
    ) -> Handled:
        """Move the droppable files to a new or empty folder, or one that was used for this before.

        They keep their paths below the folder that holds the whole collection. Each is hashed
        again just before its move, and so is its keeper.
        """
        sql, workers = queries("duplicates"), worker_count(workers)
        with aside_folder(self._folder(folder), create=True) as aside:
            try:
                drops = self._drops(workers, on_progress)
                aside.check_space([Path(row.location) for row, _ in drops])
                ends = scalar(self.conn, sql["outermost_locations"])
                root = os.path.commonpath(
                    [Path(os.fsdecode(it)).parent for it in ends] or [Path("/")]
                )

                def take(row: Duplicate, digest: bytes) -> None:
                    aside.take(Path(row.location), os.path.relpath(row.location, root), digest)
                    self.conn.execute(sql["mark_missing"], [row.video_id])

                return self._each_checked(drops, "move", on_progress, take)
            finally:
                aside.close_if_empty()

    @shows_progress
    def bring_back(self, folder: str | Path, *, on_progress: OnProgress = None) -> Handled:
        """Undo `set_aside`. Files get their times and permissions back, and overwrite nothing."""
        from vidmine_db.pipeline.graphs.update import update_changed

        handled = Handled()
        with aside_folder(self._folder(folder), create=False) as aside:
            for done, entry in enumerate(aside.entries.values()):
                if on_progress:
                    on_progress(Progress("move", done, len(aside.entries)))
                with handled.trying(path := Path(entry.origin)):
                    moved, now = aside.put_back(entry), path.stat()
                    stamp = [bytes(path), now.st_size, now.st_mtime_ns]
                    self.conn.execute(queries("duplicates")["mark_back"], stamp)
                    if moved:
                        handled.paths.append(path)
                        handled.sizes.append(now.st_size)
            aside.close_if_empty()
        update_changed(self.conn)
        return handled

    def _folder(self, folder: str | Path) -> Path:
        if not may_write(self.conn):
            raise UsageError("Moving files needs write rights, and this role may only read.")
        return Path(os.path.realpath(arguments.path("folder", folder)))

    def _drops(
        self, workers: int | None, on_progress: OnProgress
    ) -> list[tuple[Duplicate, Duplicate]]:
        """Each droppable file with its keeper."""
        rows = {it.video_id: it for it in self.duplicates(workers=workers, on_progress=on_progress)}
        return [(row, rows[row.covered_by]) for row in rows.values() if row.covered_by]

    def _each_checked(
        self,
        drops: list[tuple[Duplicate, Duplicate]],
        step: str,
        on_progress: OnProgress,
        act: Callable[[Duplicate, bytes], None] | None,
    ) -> Handled:
        handled, checked = Handled(), None
        for done, (row, keeper) in enumerate(drops):
            if on_progress:
                on_progress(Progress(step, done, len(drops)))
            with handled.trying(path := Path(row.location)):
                if act or keeper != checked:
                    self._digest(keeper, "the kept file")
                    checked = keeper
                digest = self._digest(row, "it")
                if path.samefile(keeper.location):
                    raise LeftError("it is the kept file itself, by another path")
                if act:
                    act(row, digest)
                handled.paths.append(path)
                handled.sizes.append(row.bytes)
        return handled

    def _digest(self, row: Duplicate, name: str) -> bytes:
        """Hash a file. If its bytes are not those that were read, its advice is withdrawn."""
        sql = queries("duplicates")
        try:
            digest = file_digest(row.location)
        except OSError as error:
            raise LeftError(f"{name} cannot be read: {error.strerror}") from None
        if digest != scalar(self.conn, sql["digest"], [row.video_id]):
            if may_write(self.conn):
                self.conn.execute(sql["mark_changed"], [row.video_id])
            raise LeftError(f"{name} has changed since it was read")
        return digest
