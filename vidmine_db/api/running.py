"""Add input, and do the work."""

import os
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn, TypeAlias, get_args

from vidmine_db import arguments
from vidmine_db.api.session import VideoRef
from vidmine_db.api.status import Failure, StatusApi, Totals
from vidmine_db.db import queries, scalar
from vidmine_db.formats.report import Added, Ids
from vidmine_db.media.children import cores
from vidmine_db.media.mounts import Mounts
from vidmine_db.pipeline.read import stages as reading
from vidmine_db.workers.progress import OnProgress, Progress, shows_progress

Paths: TypeAlias = str | Path | Iterable[str | Path]
"""One path, or several."""
Input: TypeAlias = Paths | Iterable[Mapping[str, Any]] | Any
"""Paths, or rows: any iterable of dictionaries, or a frame of pandas, Polars or Arrow."""

MOST_WORKERS = 1024  # On one machine. Each is a process with its own connection.
UNREAD = ("file", "unseen")  # The kinds of failure that befall a video's file.


@dataclass(frozen=True)
class Summary:
    """The outcome of a run."""

    added: Added
    totals: Totals
    refused: tuple[Failure, ...]
    """The files and rows of this run that were left out."""
    given_up: tuple[Failure, ...]
    """Jobs that kept failing. Their results are missing until a later run succeeds."""


class RunningApi(StatusApi):
    """The main job, and the calls that operate a collection."""

    @shows_progress
    def add(
        self,
        *paths: Input,
        columns: Mapping[str, str] | None = None,
        day_first: bool | None = None,
        encoding: str | None = None,
        ids: Ids | None = None,
        quick: bool = False,
        on_progress: OnProgress = None,
    ) -> Added:
        """Record folders, files and rows of metadata, and queue the work, in one transaction.

        `columns` maps a field to the column that holds it, `day_first` settles dates such as
        01/02/2024, and `encoding` overrides the detected one. `ids` says whether known ids with
        other titles are the `same` videos or `separate` ones. Files that were added before are
        checked for changes. With `quick`, workers do what is left as `run` does with it.
        """
        from vidmine_db.formats.metadata import frames
        from vidmine_db.pipeline.ingest import catalog

        given, tables = frames.paths_and_rows(paths)
        columns = arguments.mapping("columns", columns)
        encoding = None if encoding is None else arguments.encoding("encoding", encoding)
        if ids is not None:
            arguments.choice("ids", ids, get_args(Ids))

        def report(step: str, count: int) -> None:
            if on_progress:
                on_progress(Progress(step, count))

        with ExitStack() as stack:
            row_files = [stack.enter_context(frames.as_file(rows)) for rows in tables]
            conn = stack.enter_context(self._changing())
            added = catalog.add(
                conn,
                given,
                row_files=row_files,
                columns=columns,
                day_first=day_first,
                encoding=encoding,
                ids=ids,
                on_progress=report,
            )
            conn.execute("DELETE FROM vidmine_data.unseen_files")
            conn.execute(queries("duplicates")["rescanned"])
            if quick:
                reading.allow_skims(conn)
        return added

    @shows_progress
    def run(
        self,
        *paths: Input,
        columns: Mapping[str, str] | None = None,
        day_first: bool | None = None,
        encoding: str | None = None,
        ids: Ids | None = None,
        quick: bool = False,
        workers: int | None = None,
        on_progress: OnProgress = None,
    ) -> Summary:
        """`add`, then run local workers, by default one a core, until nothing is left to do.

        With `quick`, large files are skimmed, and read in full only if they seem to have a copy.
        Without it, the files that were skimmed before are read in full.
        """
        from vidmine_db.formats.metadata import frames
        from vidmine_db.workers import planner, supervisor

        size, (given, tables) = worker_count(workers), frames.paths_and_rows(paths)
        planner.forget_failed_jobs(self.conn)
        failed_before = set(self.failures(["file"]))
        added = self.add(
            given,
            *tables,
            columns=columns,
            day_first=day_first,
            encoding=encoding,
            ids=ids,
            quick=quick,
            on_progress=on_progress,
        )
        if not quick:
            self.conn.execute(queries("skims")["complete"])
        supervisor.work_until_done(self, size, on_progress=on_progress)
        roots = [os.path.realpath(path) for path in given]
        refused = [
            Failure("input", None, it.file, it.line, it.cause, it.count) for it in added.refused
        ]
        refused += [
            failure
            for failure in self.failures(UNREAD)
            if failure not in failed_before
            or any(Path(failure.path or "").is_relative_to(root) for root in roots)
        ]
        return Summary(added, self.totals(), tuple(refused), tuple(self.failures(["job"])))

    def work(self, *, workers: int | None = None, mounts: Mounts | None = None) -> NoReturn:
        """Do queued work until interrupted, logging to the logger `vidmine_db`.

        `mounts` maps a folder as it was added to where this machine has it.
        """
        from vidmine_db.workers import supervisor

        size, mounts = worker_count(workers), arguments.mapping("mounts", mounts)
        self.close()
        supervisor.work_for_good(self.url, size, mounts)

    def retry(self) -> int:
        """Queue again the files and jobs that failed, and count them."""
        from vidmine_db.workers import planner

        with self._changing() as conn:
            count = conn.execute(queries("read")["retry_failed"]).rowcount
            count += conn.execute("DELETE FROM vidmine_data.unseen_files").rowcount
            count += planner.forget_failed_jobs(conn)
        return count

    def missing_videos(self) -> list[int]:
        """Look for every known file again, and give the ids of those that are gone."""
        self.add()
        return list(scalar(self.conn, queries("duplicates")["missing"]))

    def remove(self, *videos: VideoRef | Iterable[VideoRef], under: Paths = ()) -> int:
        """Forget videos, and any whose files lie `under` the given folders, and count them.

        All that was derived from them goes at once. What they gave to other videos, such as
        keywords, is queued to be worked out again. No file is touched, and verdicts on a file
        hold again if it is added again.
        """
        ids = self._video_ids(arguments.several(*videos))
        folders = [
            os.fsencode(os.path.join(os.path.realpath(folder), ""))
            for folder in arguments.paths("under", under)
        ]
        with self._changing(reading_first=False) as conn:
            gone = conn.execute(queries("read")["remove"], [ids, folders]).fetchall()
            reading.forget_unused_contents(conn, [content for (content,) in gone if content])
        return len(gone)


def worker_count(workers: int | None) -> int:
    """How many local workers to start: those asked for, or one a core."""
    return cores() if workers is None else arguments.whole("workers", workers, 1, MOST_WORKERS)
