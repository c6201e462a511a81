"""Add files and metadata to the catalogue, changing only the rows that differ."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain

from vidmine_db.db import Connection, bulk, queries, scalar
from vidmine_db.db.connection import require_temporary_tables, untimed_transaction
from vidmine_db.db.locks import Lock, lock_until_commit
from vidmine_db.errors import UsageError
from vidmine_db.formats import names
from vidmine_db.formats.metadata.columns import Columns
from vidmine_db.formats.metadata.reader import MetadataReader
from vidmine_db.formats.report import Added, Ids, Problem, refusal
from vidmine_db.pipeline.ingest import identity
from vidmine_db.pipeline.ingest.files import Change, DiskFile, Files
from vidmine_db.pipeline.ingest.incoming import Incoming
from vidmine_db.pipeline.ingest.scan import Scan
from vidmine_db.pipeline.ingest.subtitles import SubtitleFiles
from vidmine_db.pipeline.stage import refresh_statistics

NO_SUCH_PATH = "there is no such file or folder"


def add(
    conn: Connection,
    paths: Iterable[str | bytes | os.PathLike[str]],
    *,
    row_files: Sequence[str] = (),
    columns: Mapping[str, str] | None = None,
    day_first: bool | None = None,
    encoding: str | None = None,
    ids: Ids | None = None,
    on_progress: Callable[[str, int], None] | None = None,
) -> Added:
    """Add folders, video files and metadata files, in one transaction.

    New and changed video files are left pending. Unless the paths lead to metadata alone, every
    known file is also looked for, so a call without paths rechecks the collection.

    `row_files` hold rows that came from Python, as JSON Lines. `on_progress` is given a few words
    on the current step, and the number of files or rows so far; it must not use the connection.
    The other arguments are those of `Collection.add`.
    """
    progress = on_progress or (lambda step, count: None)
    recogniser = Columns(columns)
    scan = Scan(lambda count: progress("Scanning folders", count), encoding)
    given = [os.fsdecode(path) for path in paths]
    sql = queries("ingest")
    with untimed_transaction(conn):
        require_temporary_tables(conn)
        for path in given:
            scan.add(path)

        lock_until_commit(conn, Lock.ADD)
        refresh_statistics(conn)
        conn.execute(sql["create_work_tables"])
        files = Files(conn)
        for path in scan.videos:
            files.meet(files.find(path))
        incoming = Incoming(files, progress)
        incoming.load(conn, _readers(scan, row_files, recogniser, day_first))
        if (unseen := recogniser.unseen()) and not incoming.refused:
            raise UsageError(f"No metadata file has the column of --column {', '.join(unseen)}")

        identity.match_ids(conn, incoming, ids)
        for file in chain.from_iterable(incoming.readers.values()):
            files.meet(file)

        unplugged = [path for path in scan.absent if files.knows_any_in(path)]
        changes: list[Change] = []
        new_files: list[DiskFile] = []
        everything = not given and not row_files
        if rechecks := any((everything, scan.has_folder, unplugged, files.met, scan.subtitles)):
            changes, new_files = files.compare(lambda: progress("Finding moved files", 0))
        progress("Storing", incoming.rows + len(new_files))
        _store_files(conn, changes, new_files)
        identity.match_titles(conn, incoming)
        if new_files or changes or (incoming.rows and files.knows_any):
            _join_rows_to_files(conn, new_files)
        new, new_missing = _store_rows(conn, incoming)
        subtitles = SubtitleFiles(
            conn,
            None if everything else files.met.keys() | map(os.fsencode, scan.subtitles),
            scan.encoding_of,
            lambda count: progress("Reading subtitles", count),
        )
        if rechecks:
            links = files.links()
            conn.execute(sql["store_links"], [list(links), list(links.values())])
            subtitles.update()
            scan.set_aside(path for path in scan.subtitles if path not in subtitles.found)

        problems = [
            *(refusal(path, NO_SUCH_PATH) for path in scan.absent if path not in unplugged),
            *scan.problems,
            *subtitles.problems,
            *incoming.refused,
            *(problem for reader in incoming.readers for problem in reader.problems),
        ]
        _store_problems(conn, problems, scan, incoming, subtitles.sound, rechecks)
        added = Added(
            new=new,
            updated=scalar(conn, sql["count_updated"]),
            moved=sum(change.moved for change in changes),
            missing=new_missing + sum(change.status == "missing" for change in changes),
            metadata=tuple(reader.summary for reader in incoming.readers),
            passed_over=tuple(incoming.passed_over),
            problems=tuple(problems),
            other_files=dict(scan.other_files.most_common()),
            subtitles=subtitles.read,
        )
        conn.execute(sql["drop_work_tables"])
    return added


def _readers(
    scan: Scan,
    row_files: Sequence[str],
    columns: Columns,
    day_first: bool | None,
) -> Iterator[MetadataReader]:
    for path, named in scan.metadata.items():
        beside = scan.videos_beside(path)
        yield MetadataReader(path, columns, day_first, named, beside, scan.encoding_of(path))
    for number, path in enumerate(row_files, 1):
        label = os.path.abspath(f"<rows {number}>")
        yield MetadataReader(label, columns, day_first, encoding="utf-8", stored_at=path)


def _fill(conn: Connection, table: str, rows: Iterable[Sequence[object]]) -> None:
    bulk.append_rows(conn, f"pg_temp.{table}", rows)
    conn.execute(f"ANALYZE pg_temp.{table}")


def _file_columns(file: DiskFile) -> tuple[object, ...]:
    title = names.title_from_name(file.name)
    return file.location, names.shown(file.location), title, file.size, file.modified_ns


def _store_files(conn: Connection, changes: list[Change], new_files: list[DiskFile]) -> None:
    _fill(conn, "new_files", ((at, *_file_columns(file)) for at, file in enumerate(new_files)))
    if changes:
        _fill(conn, "changed_files", map(_change_columns, changes))
        conn.execute(queries("ingest")["change_files"])


def _change_columns(change: Change) -> tuple[object, ...]:
    before = change.video.id, change.video.location, names.title_from_name(change.video.location)
    return *before, *_file_columns(change.file), change.status, change.problem


def _join_rows_to_files(conn: Connection, new_files: list[DiskFile]) -> None:
    sql = queries("ingest_bindings")
    conn.execute(sql["follow_moved_files"])
    conn.execute(sql["bind_by_path"])
    named = [(location, location) for (location,) in conn.execute(sql["files_without_key"])]
    named += [(file.location, file.name) for file in new_files if file.size is not None]
    _fill(
        conn,
        "ids_in_names",
        ((at, *found) for at, name in named for found in names.ids_in_name(name).items()),
    )
    for step in ("bind_by_name", "drop_dead_paths", "apply_bindings", "send_rows_to_files"):
        conn.execute(sql[step])


def _store_rows(conn: Connection, incoming: Incoming) -> tuple[int, int]:
    """Return how many videos are new, and how many of those lack the file that they name."""
    sql = queries("ingest")
    if incoming.has_placeholders:
        conn.execute(sql["drop_placeholders"])
    conn.execute(sql["merge_repeats"])
    for same_video in ("v.location = r.location", "v.key = r.key AND r.location IS NULL"):
        conn.execute(sql["update_videos"].format(same_video=same_video))
    with conn.cursor() as cursor:
        for source, line in cursor.stream(sql["rows_without_video"]):
            table = incoming.tables[source]
            table.reader.report_unmatched(line, table.sheet)
    new = conn.execute(sql["insert_videos"]).rowcount
    refresh_statistics(conn)
    return new, scalar(conn, sql["count_new_missing"])


def _store_problems(
    conn: Connection,
    problems: list[Problem],
    scan: Scan,
    incoming: Incoming,
    subtitles: list[str],
    rechecks: bool,
) -> None:
    _fill(conn, "new_problems", ((p.file, p.line, p.cause, p.refused, p.count) for p in problems))
    sql = queries("ingest")
    readers = [reader.path for reader in incoming.readers]
    read = list(map(names.shown, (*scan.roots, *scan.absent, *scan.metadata, *readers, *subtitles)))
    if rechecks:
        read += [path for (path,) in conn.execute(sql["problem_paths"]) if not os.path.exists(path)]
    folders = [names.shown(os.path.join(path, "")) for path in scan.roots if os.path.isdir(path)]
    conn.execute(sql["clear_problems"], [read, folders, incoming.passed_over])
    conn.execute(sql["insert_problems"])
