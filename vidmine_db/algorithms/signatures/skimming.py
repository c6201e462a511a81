"""A skim: the signature of frames that lie seconds apart. It can point at a copy, but not link."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.arrays import Ints, starts_of
from vidmine_db.algorithms.signatures.scheme import HEAD_BYTES, Extractor, Signature

SHOWN_S = 0.1
"""The length of the video that one frame is taken to be."""
SLIP_S = 3.0
"""Two I-frames of one shot may match though they lie seconds apart, so offsets differ this much."""
LONGEST_GAP_S, LONGEST_GAP_SHARE = 60.0, 0.25
"""Between two keyframe pairs of a hint. The share is of the longer video, and keeps an opening
and an ending from passing for all that lies between them."""
FEW_COMPARISONS = 300_000
"""One pair of keyframes is a hint if its video's keyframes, times the collection's, are fewer.
About one comparison in three million passes by chance, so otherwise it takes two in step."""

Seconds = NDArray[np.float32]


class Skimmer:
    """Makes a keyframe of every sample, as a scheme's own extractor would. It keeps no trace."""

    interval = 1.5

    def __init__(self, start: Callable[[], Extractor]) -> None:
        self._start, self.width, empty = start, start().width, start().finish(0.0)
        self._seconds: list[float] = []
        self._rows, self._head = [empty.glocal], empty.trace[:HEAD_BYTES]

    def feed(self, seconds: float, luma: NDArray[np.uint8]) -> None:
        extractor = self._start()
        extractor.feed(0.0, luma)
        signature = extractor.finish(SHOWN_S)
        # In a single frame, any further row is of a door or a window that passes for an inset.
        self._rows.append(rows := signature.glocal[:1])
        self._seconds += [seconds] * len(rows)
        self._head = signature.trace[:HEAD_BYTES]

    def finish(self, seconds: float) -> Signature:
        return Signature(np.array(self._seconds, np.float32), np.vstack(self._rows), self._head)


class Hint(NamedTuple):
    """Two contents that seem to share at least these stretches."""

    content_a: int
    content_b: int
    start_a: float
    end_a: float
    start_b: float
    end_b: float


def find_hints(
    rows: NDArray[np.int32],
    time_codes: Mapping[int, Seconds],
    keyframes: int,
    agreeing: Callable[[NDArray[np.int32]], Sequence[float]],
) -> list[Hint]:
    """The hints among rows of content a, content b, and a keyframe of each.

    `keyframes` counts those of the collection. `agreeing` counts the points of rows that agree.
    """
    ids = sorted(time_codes)
    rows = np.unique(rows[np.isin(rows[:, :2], ids).all(axis=1)], axis=0)
    if not len(rows):
        return []
    side = np.searchsorted(ids, rows[:, :2])
    counts = np.array([len(time_codes[id_]) for id_ in ids])
    codes, starts = np.concatenate([time_codes[id_] for id_ in ids]), starts_of(counts)
    seconds, pair = codes[starts[side] + rows[:, 2:]], side[:, 0] * len(ids) + side[:, 1]
    gap = np.minimum(LONGEST_GAP_SHARE * codes[starts[side + 1] - 1].max(axis=1), LONGEST_GAP_S)
    alone = counts[side].min(axis=1) * keyframes < FEW_COMPARISONS

    def hinting(among: Ints) -> tuple[Ints, Seconds]:
        """Those that make a hint if all are true, and each one's stretches."""
        spans = _spans(_chains(pair[among], seconds[among], gap[among]), seconds[among])
        enough = alone[among] | (spans[:, 1::2] > spans[:, ::2]).all(axis=1)
        return among[enough], spans[enough]

    # Time codes rule out nearly all chance collisions, and spare fetching their keyframes.
    likely, _ = hinting(np.arange(len(rows)))
    kept, spans = hinting(likely[np.array(agreeing(rows[likely])) > 0])
    found = np.unique(np.column_stack([rows[kept, :2], spans]), axis=0)
    return [Hint(int(a), int(b), *span) for a, b, *span in found.tolist()]


def _chains(pair: Ints, seconds: Seconds, gap: Seconds) -> Ints:
    """Give one number to the keyframe pairs of two videos at one offset, with no `gap` between."""
    offset, chain = seconds[:, 0] - seconds[:, 1], pair
    for value, most in (offset, np.full_like(gap, SLIP_S)), (seconds[:, 0], gap):
        order = np.lexsort((value, chain))
        begins = np.ones(len(pair), np.bool_)
        begins[1:] = (np.diff(chain[order]) != 0) | (np.diff(value[order]) > most[order][1:])
        chain = np.empty(len(pair), np.int64)
        chain[order] = begins.cumsum() - 1
    return chain


def _spans(chain: Ints, seconds: Seconds) -> Seconds:
    """For each keyframe pair, where its chain starts and ends in one video, and in the other."""
    first, last = np.full_like(seconds, np.inf), np.full_like(seconds, -np.inf)
    np.minimum.at(first, chain, seconds)
    np.maximum.at(last, chain, seconds)
    return np.stack([first[chain], last[chain]], axis=2).reshape(-1, 4)
