"""A sentence is a peak and three that follow it, in words that tempo and pitch hardly change."""

import math

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.compiled import kernel
from vidmine_db.algorithms.signatures.sound.layout import PEAKS, PITCH, STEPS, TICKS, TIME, Rows

ANCHORS = 15
"""The strongest peaks of a second, which start sentences. More find fainter copies."""
PARTNERS = 4
"""An anchor makes a sentence with each three of this many peaks, so any one of them may be lost."""
MOST_SENTENCES = ANCHORS * PARTNERS
"""Of one keyframe."""
SOONEST, LATEST = TICKS // 20, TICKS
"""When a partner follows its anchor."""
WIDEST = STEPS * 3 // 2
"""The most by which their pitches differ. Far apart, they often belong to different sounds."""
INTERVAL_WORDS, DELAY_WORDS = 48, 8
"""Words for an octave between anchor and partner, and for a partner's share of the longest delay.

With more, fewer sentences are shared by chance, and fewer by copies.
"""
PITCH_WORDS = 2
"""Words for an octave of the anchor's own pitch. A copy a semitone off keeps five in six."""
CYCLE_WORDS, CHORD_CYCLE_WORDS = 1, 3
"""Words for a doubling of the anchor's cycles within the longest delay, which speed leaves alone.

All music has much the same chords, so a sentence with one needs more to tell it from others.
"""
TOGETHER = TICKS // 16
"""Two partners that are closer in time than this are a chord."""
CONTEXT, CONTEXT_STEP = 12, STEPS // 32
"""The check bits stand for this many intervals from the anchor, in steps of this size."""

Longs = NDArray[np.int64]
SENTENCE, CHECK, MEMBERS = 0, 1, 2
COLUMNS = MEMBERS + 4
"""A sentence is described by its number, its check bits, and its four peaks' places in the row."""


@kernel
def describe(rows: Rows) -> tuple[Longs, Longs]:
    """The sentences of all these keyframes, and how many each keyframe has."""
    found = np.empty((len(rows) * MOST_SENTENCES, COLUMNS), np.int64)
    counts = np.zeros(len(rows), np.int64)
    partners = np.empty(PARTNERS, np.int64)
    total = 0
    for keyframe in range(len(rows)):
        row, anchors = rows[keyframe], 0
        for anchor in range(PEAKS):
            if not row[anchor, PITCH] or anchors == ANCHORS:
                break
            if row[anchor, TIME] >= TICKS:
                continue
            anchors += 1
            count, check = _look_ahead(row, anchor, partners)
            # With three partners there is one sentence: the one without the fourth.
            for left_out in range(0 if count == PARTNERS else count, PARTNERS if count >= 3 else 0):
                found[total, CHECK], found[total, MEMBERS] = check, anchor
                for place in range(3):
                    found[total, MEMBERS + 1 + place] = partners[place + (place >= left_out)]
                found[total, SENTENCE] = _sentence(row, found[total])
                total += 1
                counts[keyframe] += 1
    return found[:total], counts


@kernel
def _look_ahead(row: Rows, anchor: int, partners: Longs) -> tuple[int, int]:
    """Fill in an anchor's partners by rising pitch. Returns their number, and the check bits."""
    count = intervals = check = 0
    for peak in range(PEAKS):
        if not row[peak, PITCH]:
            break
        delay = row[peak, TIME] - row[anchor, TIME]
        interval = row[peak, PITCH] - row[anchor, PITCH]
        if not SOONEST <= delay <= LATEST:
            continue
        bit = 1 << ((interval + CONTEXT_STEP // 2) // CONTEXT_STEP & 63)
        if intervals < CONTEXT and not check & bit:
            check, intervals = check | bit, intervals + 1
        if count < PARTNERS and abs(interval) <= WIDEST:
            place = count
            while place and row[partners[place - 1], PITCH] > row[peak, PITCH]:
                partners[place] = partners[place - 1]
                place -= 1
            partners[place], count = peak, count + 1
    return int(count), int(check)


@kernel
def _sentence(row: Rows, described: Longs) -> int:
    """Join the words of four peaks into one number."""
    start, pitch = row[described[MEMBERS], TIME], row[described[MEMBERS], PITCH]
    x, y, z = (
        row[described[MEMBERS + 1], TIME],
        row[described[MEMBERS + 2], TIME],
        row[described[MEMBERS + 3], TIME],
    )
    span, chord = max(x, y, z) - start, min(abs(x - y), abs(y - z), abs(z - x)) < TOGETHER
    cycles = (pitch / STEPS + math.log2(span)) * (CHORD_CYCLE_WORDS if chord else CYCLE_WORDS)
    number = (pitch * PITCH_WORDS // STEPS << 1 | chord) << 8 | int(cycles)
    for column in range(MEMBERS + 1, COLUMNS):
        delay = row[described[column], TIME] - start
        interval = row[described[column], PITCH] - pitch
        number = number << 4 | min(delay * DELAY_WORDS // span, DELAY_WORDS - 1)
        number = number << 8 | (interval * INTERVAL_WORDS + STEPS // 2) // STEPS & 255
    return int(number)
