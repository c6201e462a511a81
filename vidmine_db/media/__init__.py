"""Decoding: one pass over a file gives its signature and every fact that is stored about it."""

import os
from collections.abc import Callable

from vidmine_db.algorithms.signatures.scheme import Extractor, Signature
from vidmine_db.media.facts import Facts, Picture

__all__ = ["Facts", "Picture", "read_video"]


def read_video(
    path: str | bytes | os.PathLike[str],
    extractor: Extractor,
    on_progress: Callable[[float], None] | None = None,
) -> tuple[Signature, Facts]:
    """Decode a video once, feeding samples of its luma to `extractor`.

    `on_progress` gets the seconds decoded so far, about once a second of video.
    Raises `UnreadableError` when the file holds no moving pictures or is past a limit.
    """
    # Comparing stored traces needs this package too, and should not pay for FFmpeg and numba.
    from vidmine_db.media.reader import read

    return read(path, extractor, on_progress)
