"""Compare a file with several others, frame by frame, decoding each once."""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack

import cv2
import numpy as np

from vidmine_db.algorithms.duplicates.outcomes import Outcome
from vidmine_db.media.comparing.pair import Pair
from vidmine_db.media.comparing.playback import Playback, Shown
from vidmine_db.media.container import Path, open_container

REUSED_BYTES = 30 << 20
"""Once glibc has seen a block this large freed, it reuses smaller ones and does not map each anew.
That halves the cost of working on whole pictures."""


def compare_files(
    path: Path,
    others: Sequence[tuple[Path, float]],
    on_progress: Callable[[], None] = lambda: None,
) -> list[Outcome]:
    """Each other file comes with about the time code of the first at which it starts.

    Raises `UnreadableError` if any of them holds no moving pictures.
    """
    cv2.setNumThreads(1)  # The workers already fill the cores.
    np.empty(REUSED_BYTES, np.uint8)
    with ExitStack() as files:
        first = Playback(files.enter_context(open_container(path)), on_progress)
        running: dict[int, tuple[Pair, ExitStack]] = {}
        for place, (other, offset) in enumerate(others):
            file = files.enter_context(ExitStack())
            second = Playback(file.enter_context(open_container(other)), on_progress, first)
            running[place] = Pair(first, second, offset), file
        outcomes: dict[int, Outcome] = {}
        window: deque[Shown] = deque(maxlen=first.window_length)
        while running:
            if frame := next(first.frames, None):
                window.append(frame)
            for place, (pair, file) in list(running.items()):
                if outcome := pair.advance(window, last=not frame):
                    outcomes[place] = outcome
                    del running[place]
                    file.close()
        return [outcomes[place] for place in range(len(others))]
