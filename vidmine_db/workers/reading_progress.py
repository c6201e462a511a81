"""How much footage has been read, and how long the rest will take.

Neither files nor bytes tell that: an hour may be 20 MB or 20 GB, and cost a hundred times another.
So the headers are looked at, and workers note how far into a long file they are.
"""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from vidmine_db.errors import UnreadableError
from vidmine_db.media.decoder import Decoder, DecoderBrokenError, Limits
from vidmine_db.media.mounts import local_path
from vidmine_db.pipeline.read.stages import LARGE_BYTES, Unread

MEASURE_EXTENT = "vidmine_db.media.extent:measure_extent"
LIMITS = Limits(stall_seconds=10, memory_mb=2048)
FIRST = 8
"""So many of the largest files are measured first, since they are read first."""
SMALL_SAMPLE = 64
"""Of the small files, only so many are measured. Their bytes stand for the others."""
MEMORY_S = 60.0
"""The pace is mostly that of this last while, or of the later half of the run if that is longer."""

Key = tuple[int, bool]
"""A video, and whether its reading is light. A skimmed file may come up again, to be read."""


class Extent(NamedTuple):
    """A file's length, and the work of reading it in units that only compare files."""

    seconds: float
    work: float


class Survey:
    """Measures files in a decoder's process, so that none can crash or hang this one."""

    def __init__(self) -> None:
        self.extents: dict[Key, Extent] = {}
        self._decoder = Decoder()
        self._seen: set[Key] = set()
        self._waiting: list[Unread] = []

    def add(self, files: Sequence[Unread]) -> None:
        """Queue the files that are new. All but the first are shuffled, to be a fair sample."""
        new = sorted((it for it in files if _key(it) not in self._seen), key=lambda it: -it.size)
        self._seen.update(map(_key, new))
        rest = sorted(new[FIRST:], key=lambda it: it.id * math.e % 1)
        small = {it.id for it in [it for it in rest if it.size < LARGE_BYTES][:SMALL_SAMPLE]}
        chosen = new[:FIRST] + [it for it in rest if it.size >= LARGE_BYTES or it.id in small]
        self._waiting += chosen[::-1]

    def go_on(self, seconds: float) -> None:
        """Measure for about so long. A file that fails is left to be estimated."""
        until = time.monotonic() + seconds
        while self._waiting and time.monotonic() < until:
            file = self._waiting.pop()
            path = local_path(file.location, {})
            try:
                if extent := self._decoder.call(MEASURE_EXTENT, path, LIMITS, file.light):
                    self.extents[_key(file)] = Extent(*extent)
            except (OSError, UnreadableError):
                continue
            except DecoderBrokenError:  # The workers will say so.
                self._waiting.clear()
        if not self._waiting:
            self.close()

    def close(self) -> None:
        self._decoder.close()


class Outlook(NamedTuple):
    """The state of reading. What is not known yet is None."""

    done: int
    total: int
    seconds_left: float | None
    hours_done: float | None
    hours_total: float | None


class Forecast:
    """Turns each look at the unread files into an outlook."""

    def __init__(self) -> None:
        self._sizes: dict[Key, int] = {}
        self._positions: dict[Key, float] = {}
        """Of the files that were unread at the last look."""
        self._began: float | None = None
        self._looked = self._work = self._busy = 0.0
        self._workers = 1

    def pause(self) -> None:
        """Leave the time until the next look out of the pace, as other stages run meanwhile."""
        self._began = None

    def look(
        self, now: float, files: Sequence[Unread], measured: Mapping[Key, Extent], workers: int
    ) -> Outlook:
        """`workers` is how many are reading just now."""
        before, self._positions = self._positions, {_key(it): it.position for it in files}
        if files and before.keys().isdisjoint(self._positions):
            before, self._sizes = {}, {}
        self._sizes |= {_key(it): it.size for it in files}
        self._workers = max(self._workers, workers)
        counts = len(self._sizes) - len(files), len(self._sizes)
        if not (extent := _estimator(self._sizes, measured)):
            return Outlook(*counts, None, None, None)

        def left(positions: Mapping[Key, float]) -> list[Extent]:
            rests = [(extent(key), position) for key, position in positions.items()]
            return [
                Extent(rest := max(it.seconds - position, 0), it.work * rest / it.seconds)
                for it, position in rests
            ]

        rest = left(self._positions)
        earlier = left(self._positions | before)
        work = sum(it.work for it in rest)
        self._pace(now, max(sum(it.work for it in earlier) - work, 0), workers)
        # One worker reads a file from end to end, so the longest may outlast all the others.
        longest = max(work / self._workers, max((it.work for it in rest), default=0))
        seconds_left = longest * self._busy / self._work if self._work else None
        total = sum(extent(key).seconds for key in self._sizes) / 3600
        return Outlook(*counts, seconds_left, total - sum(it.seconds for it in rest) / 3600, total)

    def _pace(self, now: float, work: float, workers: int) -> None:
        """The pace is taken from the first result on, which leaves out the workers' start."""
        if self._began is not None:
            kept = math.exp((self._looked - now) / max(MEMORY_S, (now - self._began) / 2))
            self._work = kept * self._work + work
            self._busy = kept * self._busy + (now - self._looked) * max(workers, 1)
        elif work:
            self._began = now
        self._looked = now


def _key(file: Unread) -> Key:
    return file.id, file.light


def _estimator(
    sizes: Mapping[Key, int], measured: Mapping[Key, Extent]
) -> Callable[[Key], Extent] | None:
    """A file that was not measured is taken to be, byte for byte, like those of nearest size."""
    by_order: dict[int, list[Key]] = defaultdict(list)
    for key in measured.keys() & sizes.keys():
        by_order[sizes[key].bit_length() // 2].append(key)
    rates = {
        order: [
            sum(column) / sum(sizes[key] + 1 for key in keys)
            for column in zip(*(measured[key] for key in keys), strict=True)
        ]
        for order, keys in by_order.items()
    }
    if not rates:
        return None
    nearest = [rates[min(rates, key=lambda it: abs(it - order))] for order in range(33)]

    def extent(key: Key) -> Extent:
        seconds, work = nearest[sizes[key].bit_length() // 2]
        return measured.get(key) or Extent(seconds * (sizes[key] + 1), work * (sizes[key] + 1))

    return extent
