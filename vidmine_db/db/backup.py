"""Backups: a zip of each table in COPY's text format, with a manifest.

`pg_dump` would not do, since its output is bound to the server's version and the embedded
server's is newer than some that we support. A restore builds the tables by migration instead.
"""

import io
import json
import os
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from graphlib import TopologicalSorter
from pathlib import Path
from typing import IO, Any

from isal import isal_zlib
from psycopg import sql

from vidmine_db.db import migrate, sql_files
from vidmine_db.db.connection import Connection, scalar, untimed_transaction
from vidmine_db.db.locks import Lock, lock_until_commit
from vidmine_db.errors import UsageError, VidmineError

FORMAT = 1
MANIFEST = "manifest.json"
BLOCK_BYTES = 1 << 20

Report = Callable[[int, int | None], None]
"""Is told now and then of the bytes of rows that are done, and of all if they are known."""


def write(conn: Connection, path: Path, report: Report) -> None:
    """Write a consistent snapshot, readable only by its owner. Workers may go on meanwhile."""
    if path.exists():
        raise VidmineError(f"{path} exists already. Choose another name, or remove it first.")
    if not path.parent.is_dir():
        raise UsageError(f"There is no folder {path.parent}.")
    with _new_file(path) as file, untimed_transaction(conn):
        conn.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        _dump(conn, file, report)


@contextmanager
def _new_file(path: Path) -> Iterator[IO[bytes]]:
    """A private file that gets its name only once it is whole."""
    with ExitStack() as stack:
        try:
            # Linux can make a file without a name, of which not even a kill leaves anything.
            handle, draft = os.open(path.parent, os.O_TMPFILE | os.O_WRONLY, 0o600), None
        except (AttributeError, OSError):
            handle, draft = tempfile.mkstemp(".partial", dir=path.parent)
            stack.callback(Path(draft).unlink, missing_ok=True)
        file = stack.enter_context(open(handle, "wb"))
        yield file
        file.flush()
        os.fsync(handle)
        if draft:
            file.close()
            os.rename(draft, path)
        else:
            # Python follows the link in /proc only when it is also given a descriptor.
            os.link(f"/proc/self/fd/{handle}", path, src_dir_fd=handle)


def _new_member(archive: zipfile.ZipFile, name: str) -> IO[bytes]:
    """Open a member that takes many short rows quickly."""
    member: Any = archive.open(name, "w", force_zip64=True)
    # ISA-L writes the same format four times as fast. zipfile has no public way to choose it.
    member._compressor = isal_zlib.compressobj(2, wbits=-zlib.MAX_WBITS)
    return io.BufferedWriter(member, BLOCK_BYTES)


def _dump(conn: Connection, file: IO[bytes], report: Report) -> None:
    conn.execute("SET LOCAL extra_float_digits = 3")
    tables, done = _tables(conn), 0
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for table, columns in tables.items():
            query = sql.SQL("COPY (SELECT {} FROM {}) TO STDOUT")
            with (
                conn.cursor().copy(query.format(_names(columns), _ours(table))) as copy,
                _new_member(archive, f"{table}.tsv") as member,
            ):
                for block in copy:
                    done += member.write(block)
                    if done % BLOCK_BYTES < len(block):
                        report(done, None)
        report(done, None)
        manifest = {
            "vidmine_backup": FORMAT,
            "revision": scalar(conn, "SELECT version_num FROM vidmine_data.alembic_version"),
            "tables": tables,
            "sequences": dict(conn.execute(sql_files.queries("backup")["sequences"]).fetchall()),
        }
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))


def restore(url: str, path: Path, report: Report, *, replace: bool) -> None:
    """Load a backup in one transaction, so that a failure leaves the database as it was."""
    if not path.is_file():
        raise UsageError(f"There is no file at the path {path}.")
    statements = sql_files.queries("backup")
    try:
        with ExitStack() as stack:
            archive = stack.enter_context(zipfile.ZipFile(path))
            manifest = _manifest(archive, path)
            connection = stack.enter_context(migrate.transaction(url))
            conn = connection.connection.driver_connection
            assert conn
            lock_until_commit(conn, Lock.MIGRATE)
            conn.execute("LOCK vidmine_data.videos IN EXCLUSIVE MODE")
            if not replace and (entered := [it for (it,) in conn.execute(statements["entered"])]):
                raise VidmineError(
                    f"This database holds a collection already ({', '.join(entered)}), so nothing "
                    "was restored. Restore into another, or add --replace to overwrite it."
                )
            if manifest["revision"] != sql_files.revisions()[-1]:
                # Migrate the backup in its own revision's tables, write it out and undo all that.
                # The tables that are here then only get new rows, and keep their grants and views.
                migrated = stack.enter_context(tempfile.TemporaryFile())
                with conn.transaction(force_rollback=True):
                    conn.execute(statements["drop_schemas"])
                    migrate.upgrade(connection, manifest["revision"])
                    _load(conn, archive, manifest, report)
                    migrate.upgrade(connection)
                    _dump(conn, migrated, report)
                archive = stack.enter_context(zipfile.ZipFile(migrated))
                manifest = _manifest(archive, path)
            conn.execute(sql_files.queries("queue")["clear"])
            _load(conn, archive, manifest, report)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError) as error:
        raise VidmineError(
            f"{path} is not a whole vidmine backup ({error}), so nothing was restored."
        ) from error


def _manifest(archive: zipfile.ZipFile, path: Path) -> dict[str, Any]:
    manifest: dict[str, Any] = json.loads(archive.read(MANIFEST))
    if manifest["vidmine_backup"] != FORMAT or manifest["revision"] not in sql_files.revisions():
        raise VidmineError(f"{path} was written by a newer vidmine. Install that to restore it.")
    return manifest


def _load(
    conn: Connection, archive: zipfile.ZipFile, manifest: dict[str, Any], report: Report
) -> None:
    tables, done = list(_tables(conn)), 0
    total = sum(archive.getinfo(f"{table}.tsv").file_size for table in tables)
    everything = sql.SQL(", ").join(map(_ours, tables))
    conn.execute(sql.SQL("TRUNCATE {}").format(everything))
    for table in tables:
        # Our triggers would mark as due the work whose results are being loaded.
        conn.execute(sql.SQL("ALTER TABLE {} DISABLE TRIGGER USER").format(_ours(table)))
        query = sql.SQL("COPY {} ({}) FROM STDIN")
        with (
            archive.open(f"{table}.tsv") as member,
            conn.cursor().copy(
                query.format(_ours(table), _names(manifest["tables"][table]))
            ) as copy,
        ):
            while block := member.read(BLOCK_BYTES):
                copy.write(block)
                report(done := done + len(block), total)
        conn.execute("SET CONSTRAINTS ALL IMMEDIATE")
        conn.execute(sql.SQL("ALTER TABLE {} ENABLE TRIGGER USER").format(_ours(table)))
    for sequence, value in manifest["sequences"].items():
        # After a restart in this transaction, setval too is undone if the restore fails.
        conn.execute(sql.SQL("ALTER SEQUENCE {} RESTART").format(_ours(sequence)))
        conn.execute("SELECT setval(%s, %s)", [_ours(sequence).as_string(conn), value])
    conn.execute(sql.SQL("ANALYZE {}").format(everything))


def _tables(conn: Connection) -> dict[str, list[str]]:
    """Each table's columns, with a table after those that it refers to."""
    rows = conn.execute(sql_files.queries("backup")["tables"]).fetchall()
    columns = {table: names for table, names, _ in rows}
    order = TopologicalSorter({table: parents for table, _, parents in rows}).static_order()
    return {table: columns[table] for table in order}


def _ours(name: str) -> sql.Identifier:
    return sql.Identifier("vidmine_data", name)


def _names(columns: list[str]) -> sql.Composed:
    return sql.SQL(", ").join(map(sql.Identifier, columns))
