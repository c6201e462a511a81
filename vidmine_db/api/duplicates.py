"""Which copies to keep, and the folders whose files are always kept."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from pathlib import Path

from vidmine_db import arguments
from vidmine_db.api.session import Session
from vidmine_db.db import queries, scalar
from vidmine_db.errors import UsageError
from vidmine_db.pipeline.duplicates.disk import Stamp, unchanged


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


@dataclass(frozen=True)
class DuplicateGroup:
    """A kept video and those that it makes redundant."""

    group_id: int
    path: str
    videos: int
    bytes_freed: int
    earliest_id: int | None
    earliest_at: datetime | None


class DuplicatesApi(Session):
    """The advice on duplicates."""

    def duplicates(self, groups: int | Iterable[int] | None = None) -> list[Duplicate]:
        """All groups or some, those that free most space first, each led by the video to keep.

        Files that this machine finds gone or changed since the last run are left out, and if a
        keeper is, so is its group.
        """
        if groups is not None:
            groups = [arguments.count("groups", it) for it in arguments.several(groups)]
        rows = self.conn.execute(queries("duplicates")["duplicates"], {"groups": groups})
        found = []
        for _, members in groupby(rows, lambda row: row[0]):
            stamps = {}
            for *columns, location, modified_ns in members:
                row = Duplicate(*columns)
                stamps[row] = Stamp(location, row.bytes, modified_ns)
            found.append(unchanged(stamps))
        ranked = sorted(filter(None, found), key=lambda group: (-_freed(group), group[0].path))
        return [row for group in ranked for row in group]

    def duplicate_groups(self) -> list[DuplicateGroup]:
        """The same advice as `duplicates`, a row a group."""
        found = []
        for group_id, rows in groupby(self.duplicates(), lambda row: row.group_id):
            group = list(rows)
            dated = [(row.published_at, row.video_id) for row in group if row.published_at]
            marked = [(row.published_at, row.video_id) for row in group if row.earliest]
            at, earliest = marked[0] if marked else min(dated, default=(None, None))
            found.append(
                DuplicateGroup(group_id, group[0].path, len(group), _freed(group), earliest, at)
            )
        return found

    def protected_folders(self) -> list[str]:
        """The folders whose files are always kept."""
        query = 'SELECT path FROM vidmine.protected_folders ORDER BY path COLLATE "C"'
        return [path for (path,) in self.conn.execute(query)]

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


def _freed(group: Iterable[Duplicate]) -> int:
    return sum(row.bytes for row in group if not row.keep)
