"""Find a file on a machine that mounts the media at another path than the one it was added at."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeAlias

from vidmine_db.errors import UsageError

Mounts: TypeAlias = Mapping[str, str]
"""Maps a folder as it was added to the same folder on this machine."""


def parse_mounts(pairs: Iterable[str]) -> dict[str, str]:
    """Read arguments of the form `ADDED=HERE`."""
    mounts = {}
    for pair in pairs:
        added, _, here = pair.partition("=")
        if not os.path.isabs(added) or not here:
            raise UsageError(f"A mount is written /path/as/added=/path/here, not {pair!r}.")
        mounts[added] = os.path.abspath(here)
    return mounts


def local_path(stored: str | bytes, mounts: Mounts) -> Path:
    """Apply the mount of the deepest folder that holds the file, if any does."""
    path = Path(os.fsdecode(stored))
    for added in sorted(mounts, key=lambda folder: -len(Path(folder).parts)):
        if path.is_relative_to(added):
            return mounts[added] / path.relative_to(added)
    return path
