"""Check stored advice against the files as they are now, which may be long after the last run."""

import os
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple, TypeVar

Member = TypeVar("Member")


class Stamp(NamedTuple):
    """A file as it was when it was read."""

    location: bytes
    size: int
    modified_ns: int


def unchanged(group: Mapping[Member, Stamp]) -> list[Member]:
    """A group without the files that are gone or changed; nothing if its first, the keeper, is.

    On a machine that sees none of the files, the whole group stands.
    """
    members, seen_any = list(group), False
    by_inode: dict[object, Member] = {}
    for member, stamp in group.items():
        with suppress(OSError):
            now = os.stat(stamp.location)
            seen_any = True
            if (now.st_size, now.st_mtime_ns) == (stamp.size, stamp.modified_ns):
                # A file may have been replaced by a link to another of its group.
                by_inode.setdefault((now.st_dev, now.st_ino or stamp.location), member)
    if not seen_any:
        return members
    left = list(by_inode.values())
    return left if len(left) > 1 and left[0] is members[0] else []
