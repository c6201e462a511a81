"""The first stage: hash each new file, and decode the bytes that have not been seen before."""

import logging
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from vidmine_db.algorithms.signatures.registry import PICTURE, SCHEMES
from vidmine_db.db import Connection, queries, scalar
from vidmine_db.db.locks import Lock, locked
from vidmine_db.errors import UnreadableError, UsageError
from vidmine_db.media.decoder import Decoder, Limits
from vidmine_db.media.facts import Decoded, Facts
from vidmine_db.media.mounts import Mounts, local_path
from vidmine_db.pipeline.copies.recipe import recipes
from vidmine_db.pipeline.read import settings
from vidmine_db.pipeline.read.inventories import INVENTORY, store_inventory
from vidmine_db.pipeline.settings import Setting
from vidmine_db.pipeline.stage import Stage

if TYPE_CHECKING:
    from vidmine_db.algorithms.signatures.scheme import Signature

log = logging.getLogger(__name__)

READ = "read"
LARGE_BYTES = 4 << 20  # From this size a file is a job of its own.
RUN_OF_IDS = 8  # Smaller files share a job. More save overhead; fewer spread better over workers.
POSITION_EVERY_S = 1.0  # How often a worker notes how far into a file it is.
REASONS = {
    "release": "this release describes pictures in a new way",
    "setting": "copies.method or copies.depth has changed",
    "skim": "they were only skimmed",
    "sound": "their sound has not been mined yet, so only that is decoded",
}


class DueFile(NamedTuple):
    """A file as the last scan saw it."""

    id: int
    location: bytes
    size: int
    modified_ns: int
    may_skim: bool


class Unread(NamedTuple):
    """A due file, as progress sees it."""

    id: int
    location: bytes
    size: int
    light: bool
    """Whether few of its frames will be decoded, or none."""
    position: float
    """The seconds of it that a worker has got through."""


def _schemes(conn: Connection) -> dict[str, str]:
    """The chosen scheme of each medium."""
    return {medium: recipe.scheme for medium, recipe in recipes(conn, Setting.chosen).items()}


def can_skim(scheme: str) -> bool:
    """The paper's keyframes are chosen by motion, which single frames do not show."""
    return SCHEMES[scheme].method == "default"


def _execute(conn: Connection, name: str, **params: Any) -> list[tuple[Any, ...]]:
    sql = queries("read")
    schemes = _schemes(conn)
    common = schemes | {
        "large": LARGE_BYTES,
        "run": RUN_OF_IDS,
        "skims": can_skim(schemes[PICTURE]),
    }
    return conn.execute(sql[name].format(due=sql["due"]), common | params).fetchall()


def due_parts(conn: Connection) -> list[str]:
    """Name the parts that are due, largest first so that the workers finish together."""
    return [part for (part,) in _execute(conn, "parts")]


def remaining(conn: Connection) -> list[Unread]:
    """The files that are left to read."""
    return list(map(Unread._make, _execute(conn, "remaining")))


def allow_skims(conn: Connection) -> None:
    """Let a skim do for the large files that have not been read in full."""
    if not can_skim(_schemes(conn)[PICTURE]):
        raise UsageError("Files can be skimmed only while the setting copies.method is default.")
    conn.execute(queries("skims")["allow"], [LARGE_BYTES])


def reasons_to_read_again(conn: Connection) -> list[str]:
    """A sentence for each cause that makes files due which have been read before."""
    return [
        f"Reading {count:,} of the stored files again: {REASONS[cause]}. "
        "Their links and verdicts are kept."
        for cause, count in _execute(conn, "reasons_to_read_again", known=list(SCHEMES))
    ]


class Reader:
    """Reads files for one worker, through its mounts and its decoder."""

    def __init__(self, mounts: Mounts, decoder: Decoder, worker: str) -> None:
        self._mounts, self._decoder, self._worker = mounts, decoder, worker

    @property
    def stage(self) -> Stage:
        """This worker's way of doing the read stage."""
        return Stage(READ, due_parts, self._read_part)

    def visible_among_unseen(self, conn: Connection, after: int) -> Iterator[int]:
        """The ids of videos that some worker could not open, and that this one can."""
        for video_id, location in _execute(conn, "unseen", after=after):
            if os.access(local_path(location, self._mounts), os.R_OK):
                yield video_id

    def _read_part(self, conn: Connection, part: str) -> None:
        first, _, last = part.partition("-")
        limits, schemes = settings.limits(conn), _schemes(conn)
        for row in _execute(conn, "files_of_part", first=int(first), last=int(last or first)):
            file = DueFile(*row)
            path = local_path(file.location, self._mounts)
            try:
                self._read(conn, file, path, schemes, limits)
            except OSError as error:
                reason = f"worker {self._worker} could not read it: {error.strerror}"
                conn.execute(queries("read")["hand_over"], {"id": file.id, "reason": reason})
                log.info("Left %s to another worker: %s", path, error.strerror)

    def _read(
        self, conn: Connection, file: DueFile, path: Path, schemes: dict[str, str], limits: Limits
    ) -> None:
        sql, digest = queries("read"), b""
        try:
            with _unchanged(path):
                digest = self._decoder.digest(path, limits)
                before = path.stat()
            # A worker with equal bytes waits for this one's result, and does not decode them too.
            with locked(conn, Lock.DECODE, [int.from_bytes(digest[:4], signed=True)]):
                decoded = Decoded({}, None)
                wanted = schemes | {"digest": digest, "may_skim": file.may_skim}
                lacking: dict[str, bool] = dict(conn.execute(sql["unsigned"], wanted).fetchall())
                new = any(lacking.values())
                if lacking:
                    # What has been read before may have links, so it never becomes a skim.
                    may_skim = file.may_skim and new
                    with _unchanged(path, before):
                        decoded = self._decoder.decode(
                            path, list(lacking), limits, may_skim, _noting_position(conn, file)
                        )
                with conn.transaction():
                    content_id = _content(conn, digest, before.st_size, decoded.facts, schemes)
                    # Without one, it was removed just now; the file stays due.
                    if content_id:
                        for scheme, signature in decoded.signatures.items():
                            store_signature(conn, content_id, scheme, signature)
                        if not new:
                            conn.execute(sql["forget_former_signatures"], [content_id, [*SCHEMES]])
                        _conclude(conn, file, content_id, None)
        except UnreadableError as error:
            _conclude(conn, file, scalar(conn, sql["content_id"], [digest]), str(error))
            log.info("Refused %s: %s", path, error)


@contextmanager
def _unchanged(path: Path, before: os.stat_result | None = None) -> Iterator[None]:
    """Trust neither a result nor a refusal for a file that was written to, or lost, meanwhile."""
    before = before or path.stat()
    try:
        yield
    finally:
        after = path.stat()
        if (before.st_size, before.st_mtime_ns) != (after.st_size, after.st_mtime_ns):
            raise OSError(0, "it was being written to")


def _noting_position(conn: Connection, file: DueFile) -> Callable[[float], None]:
    due_at = time.monotonic() + POSITION_EVERY_S

    def note(seconds: float) -> None:
        nonlocal due_at
        if time.monotonic() >= due_at:
            due_at = time.monotonic() + POSITION_EVERY_S
            conn.execute(queries("read")["note_position"], {"id": file.id, "seconds": seconds})

    return note


def _content(
    conn: Connection, digest: bytes, size: int, facts: Facts | None, schemes: dict[str, str]
) -> int | None:
    """The content with these bytes. It is added if it is new, or was only skimmed until now."""
    known: int | None = scalar(conn, queries("read")["content_id"], [digest])
    if not facts or (known and not scalar(conn, queries("skims")["set_aside"], [digest])):
        return known
    added = _add_content(conn, digest, size, facts)
    if known:
        conn.execute(queries("skims")["hand_down"], schemes | {"old": known, "new": added})
        forget_unused_contents(conn, [known])
    return added


def _add_content(conn: Connection, digest: bytes, size: int, facts: Facts) -> int:
    times, jpegs = map(list, zip(*facts.pictures, strict=True))
    values = vars(facts) | {"digest": digest, "size": size, "times": times, "jpegs": jpegs}
    content_id = int(scalar(conn, queries("read")["add_content"], values))
    store_inventory(conn, content_id, facts.inventory)
    return content_id


def store_signature(conn: Connection, content_id: int, scheme: str, signature: "Signature") -> None:
    """Store a content's signature, which makes it due for mining. One already there stays."""
    rows, seconds = signature.glocal, signature.seconds
    values = [content_id, scheme, rows.shape[1], seconds, rows.tobytes(), signature.trace]
    conn.execute(queries("read")["store_signature"], values)


def _conclude(conn: Connection, file: DueFile, content_id: int | None, problem: str | None) -> None:
    outcome = {"content_id": content_id, "status": "failed" if problem else "ready"}
    conn.execute(queries("read")["conclude"], file._asdict() | outcome | {"problem": problem})


def forget_unused_contents(conn: Connection, ids: list[int] | None = None) -> None:
    """Forget contents that no video has any more, with all that was derived from them."""
    conn.execute(queries("read")["forget_unused_contents"], {"ids": ids})


TIDY = Stage(
    "tidy",
    lambda conn: ["all"] if scalar(conn, queries("read")["any_unused_content"]) else [],
    lambda conn, _: forget_unused_contents(conn),
    [settings.MEMORY_MB, settings.STALL_SECONDS],
)
STAGES = [TIDY, INVENTORY]
