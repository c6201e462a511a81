"""Hold stored advice against the files as they are now, which may be long after the last run."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from vidmine_db.pipeline.graphs.results import Duplicate


class Stamped(NamedTuple):
    """A member of a group, and what its file was when it was read."""

    row: Duplicate
    location: bytes
    modified_ns: int


def still_true(group: Sequence[Stamped]) -> list[Duplicate]:
    """What is left of a group, keeper first, without the files that are gone or changed.

    A machine that sees none of the files has nothing to hold against the advice.
    """
    found = [_look(member) for member in group]
    if not any(found):
        return [member.row for member in group]
    rows, inodes = [], set()
    for member, facts in zip(group, found, strict=True):
        if facts and (facts.st_size, facts.st_mtime_ns) == (member.row.bytes, member.modified_ns):
            # A file may have been replaced by a link to another of its group.
            inode = facts.st_dev, facts.st_ino or member.location
            if inode not in inodes:
                inodes.add(inode)
                rows.append(member.row)
    return rows if len(rows) > 1 and rows[0] is group[0].row else []


def _look(member: Stamped) -> os.stat_result | None:
    try:
        return os.stat(member.location)
    except OSError:
        return None
