"""Whether a link could start from two keyframes. Most that collide by chance end here, cheaply."""

import numpy as np

from vidmine_db.algorithms.compiled import kernel
from vidmine_db.algorithms.signatures.sound.layout import PITCH, STEPS, TICKS, TIME, Rows
from vidmine_db.algorithms.signatures.sound.lines import (
    Longs,
    Peaks,
    SoundLine,
    fit,
    is_likely,
    meet,
)
from vidmine_db.algorithms.signatures.sound.sentences import MEMBERS, SENTENCE, describe

SEED_EVIDENCE = 6.0
"""What two rows must give. A sentence's own peaks give up to 4. More misses faint copies."""
THIN_EVIDENCE = 0.3
"""Or this much for each peak of the fuller row, since a single voice has few."""
MOST_SENTENCES_TRIED = 3
"""Of those that two keyframes share."""


@kernel
def seed(rows: Rows, jitter: float) -> SoundLine | None:
    """The line on which two rows agree, with times counted from their starts."""
    described, counts = describe(rows)
    tried = 0
    for ours in range(counts[0]):
        for theirs in range(counts[0], len(described)):
            if described[ours, SENTENCE] != described[theirs, SENTENCE]:
                continue
            a, b = described[ours, MEMBERS:], described[theirs, MEMBERS:]
            line = fit(_peaks(rows[0], a), _peaks(rows[1], b))
            if is_likely(line) and _agree(rows, line, jitter):
                return line
            tried += 1
            if tried == MOST_SENTENCES_TRIED:
                return None
    return None


@kernel
def _agree(rows: Rows, line: SoundLine, jitter: float) -> bool:
    a, b = _peaks(rows[0], _by_time(rows[0])), _peaks(rows[1], _by_time(rows[1]))
    total = 0.0
    for evidence in meet(a, b, line, jitter)[1]:
        total += evidence
    return total >= min(SEED_EVIDENCE, THIN_EVIDENCE * max(len(a.seconds), len(b.seconds)))


@kernel
def _peaks(row: Rows, places: Longs) -> Peaks:
    peaks = Peaks(np.empty(len(places)), np.empty(len(places)))
    for peak, place in enumerate(places):
        peaks.seconds[peak], peaks.octaves[peak] = (
            row[place, TIME] / TICKS,
            row[place, PITCH] / STEPS,
        )
    return peaks


@kernel
def _by_time(row: Rows) -> Longs:
    """The places of a row's peaks. An insertion sort, as numba takes seconds to compile its own."""
    order, count = np.empty(len(row), np.int64), 0
    while count < len(row) and row[count, PITCH]:
        place = count
        while place and row[order[place - 1], TIME] > row[count, TIME]:
            order[place] = order[place - 1]
            place -= 1
        order[place], count = count, count + 1
    return order[:count]
