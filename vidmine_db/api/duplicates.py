"""Which copies to keep, and the folders whose files are always kept."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, get_args

from vidmine_db import arguments
from vidmine_db.algorithms.duplicates.places import place_of
from vidmine_db.api.running import worker_count
from vidmine_db.api.session import Session, VideoRef
from vidmine_db.db import queries, scalar
from vidmine_db.errors import UsageError
from vidmine_db.media.mounts import Mounts
from vidmine_db.pipeline.duplicates import stages
from vidmine_db.pipeline.duplicates.disk import look_at_files, may_write
from vidmine_db.waiting import waiting
from vidmine_db.workers.progress import OnProgress, shows_progress

Choice = Literal["a", "b", "both", "undo"]


@dataclass(frozen=True)
class Duplicate:
    """A row of `vidmine.duplicates`, with the video's time of upload."""

    group_id: int
    video_id: int
    path: str
    keep: bool
    covered_by: int | None
    reason: str
    bytes: int
    earliest: bool
    published_at: datetime | None
    advice: str
    """keep, drop or review. `keep` is false only for drop."""
    differs_at: float | None
    offline: bool
    location: str
    """The path to open. Unlike `path`, it is exact for a name that is not UTF-8."""


@dataclass(frozen=True)
class DuplicateGroup:
    """A kept video and those that are like it: a row of `vidmine.duplicate_groups`."""

    group_id: int
    path: str
    videos: int
    bytes_freed: int
    earliest_id: int | None
    earliest_at: datetime | None
    to_review: int
    offline: bool


class DuplicatesApi(Session):
    """The advice on duplicates."""

    @shows_progress
    def duplicates(
        self,
        groups: int | Iterable[int] | None = None,
        *,
        compare: bool = True,
        workers: int | None = None,
        mounts: Mounts | None = None,
        on_progress: OnProgress = None,
    ) -> list[Duplicate]:
        """All groups or some, those that free most space first, each led by the video to keep.

        Files that have not been compared yet are compared first, unless `compare` is false or the
        role may only read. A file that is gone or changed is left out. If it is a keeper, its
        group is to review. `mounts` maps a folder as it was added to where this machine has it.
        """
        if groups is not None:
            groups = [arguments.count("groups", it) for it in arguments.several(groups)]
        if compare:
            self._compare(workers, on_progress)
        self._warn_of_skims()
        with self.conn.transaction():
            look_at_files(self.conn, groups, arguments.mapping("mounts", mounts))
            return self._rows(_duplicate, queries("duplicates")["duplicates"], {"groups": groups})

    @shows_progress
    def duplicate_groups(
        self, *, compare: bool = True, workers: int | None = None, on_progress: OnProgress = None
    ) -> list[DuplicateGroup]:
        """The same advice as `duplicates`, a row a group."""
        if compare:
            self._compare(workers, on_progress)
        self._warn_of_skims()
        with self.conn.transaction():
            look_at_files(self.conn, None, {})
            order = 'ORDER BY bytes_freed DESC, path COLLATE "C"'
            return self._select(DuplicateGroup, f"vidmine.duplicate_groups {order}")

    def request_comparisons(self) -> bool:
        """Leave to the workers the comparisons that the advice lacks. False if there are none."""
        with self._changing(reading_first=False) as conn:
            return stages.request(conn)

    @waiting()
    def choose(self, a: VideoRef, b: VideoRef, keep: Choice) -> None:
        """Of a keeper and another file of its group, keep `a`, `b` or `both`; or `undo` that.

        The choice is stored with the two files' bytes, and outranks the comparison.
        """
        from vidmine_db.pipeline.graphs.update import updating

        arguments.choice("keep", keep, get_args(Choice))
        pair = [self.video_id(a), self.video_id(b)]
        kept, other = reversed(pair) if keep == "b" else pair
        conn, sql = self.conn, queries("duplicates")
        with updating(conn) as changed:
            changed += {
                it for _, it in conn.execute(queries("graphs")["judged_contents"], pair) if it
            }
            if len(changed) < 2:
                raise UsageError("A choice takes two files that have been read, and that differ.")
            if keep != "undo" and not scalar(conn, sql["are_paired"], {"a": kept, "b": other}):
                raise UsageError("A choice takes a group's keeper and another of its videos.")
            location = scalar(
                conn, "SELECT location FROM vidmine.files WHERE video_id = %s", [kept]
            )
            if keep in ("a", "b") and (unsafe := place_of(location).unsafe):
                raise UsageError(f"That file is {unsafe}. Move it to a safe place first.")
            both = None if keep == "undo" else keep == "both"
            conn.execute(sql["choose"], {"kept": kept, "other": other, "both": both})

    def _compare(self, workers: int | None, on_progress: OnProgress) -> None:
        size = worker_count(workers)
        if may_write(self.conn) and stages.request(self.conn):
            from vidmine_db.workers import supervisor

            supervisor.work_until_done(self, size, on_progress=on_progress)

    def protected_folders(self) -> list[str]:
        """The folders whose files are always kept."""
        query = 'SELECT path FROM vidmine.protected_folders ORDER BY path COLLATE "C"'
        return [path for (path,) in self.conn.execute(query)]

    @waiting()
    def protect(self, folder: str | Path, *, undo: bool = False) -> None:
        """Never advise dropping a file in this folder or below it; or `undo` that."""
        from vidmine_db.pipeline.graphs.update import updating

        real = os.fsencode(os.path.realpath(arguments.path("folder", folder)))
        location, shown = os.path.join(real, b""), real.decode(errors="backslashreplace")
        sql = queries("duplicates")
        with updating(self.conn) as changed:
            changed += scalar(self.conn, sql["contents_in_folder"], {"folder": location})
            if undo:
                if not self.conn.execute(sql["unprotect"], [location]).rowcount:
                    raise UsageError(f"{shown} is not a protected folder.")
            elif changed or os.path.isdir(real):
                self.conn.execute(sql["protect"], [location, shown])
            else:
                raise UsageError(f"{shown} is no folder, and no known file lies under it.")


def _duplicate(location: bytes, **columns: Any) -> Duplicate:
    return Duplicate(location=os.fsdecode(location), **columns)
