"""Finding the line through a comparison of two traces along which they agree, and its ends."""

import math

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.compiled import f32, kernel
from vidmine_db.algorithms.signatures.default.trace import Comparison

SAME_APPEARANCE = 0.45
"""Two moments whose appearances correlate more than this count for a match, and others against."""
APPEARANCE_WORTH = 0.25
"""The most evidence that appearance gives for one moment. Changes that disagree outweigh it."""
APPEARANCE_YIELD = 0.6
"""The share of that evidence which is lost where things move. With a lower value, a link runs on
into other footage from the same studio."""
AS_USUAL = 0.68
"""Changes also count against it below this share of their correlation elsewhere in the match."""
APPEARANCE_DIP, APPEARANCE_SLACK = 0.08, 3.0
"""An appearance is unusual if its correlation falls short of 1 by the first value, plus the second
times its usual shortfall. With higher values, a link runs on through other moments of a fixed
camera. With lower ones, it ends at a caption."""
UNUSUAL = -0.03
"""The evidence of an unusual appearance. It is small, so that changes that agree outweigh it."""
PLAIN_SPEED_LOSS = 0.015
"""A line that is nearly of the first slope takes it, if it loses no more correlation by that."""
PLAIN_SPEED_BONUS = 1.04
"""The first slope that is tried wins unless another is this much better."""
SHIFT_GAIN, TILT_GAIN = 0.001, 0.008
"""What moving a line must add to its mean correlation. A tilt away from the plain slope needs
the second, or noise gives a still a speed."""
STAIRS_SLOPE = 0.35
"""A line within this share of the plain slope may really be plain pieces, with cuts or pauses."""
SHIFTS = np.arange(-10, 10.1, 1 / 3)
"""Moments by which such pieces may lie off the line."""
LEAST_JUMP = 1.0
"""Moments. A smaller slip comes from which frames were sampled."""
JUMP_COST, SPEED_COST = 0.8, 1.0
"""What a jump must add to the summed correlations, and what a line at another slope must."""
UNRELATED = 0.7
"""Moments whose two correlations add up to less are all as bad, so no jump is made for them."""
FLAWLESS = 0.93
"""A plain line whose changes correlate this well has no jump to look for."""
RIVALS = np.array([-12, -10, -8, -6, -4, 4, 6, 8, 10, 12])
"""Moments by which the lines that a match must stand out from are shifted."""

Needed = tuple[float, float]
"""The correlations of appearance and of change from which a moment speaks for a match."""

Steps = NDArray[np.float64]
"""A row for each moment of a along a line, with these columns:"""
AT_A, AT_B, APPEARANCE, CHANGE, MOTION_A, MOTION_B = range(6)


@kernel
def evidence(
    appearance: float, change: float, motion_a: float, motion_b: float, needed: Needed
) -> float:
    """Above 0 if two moments seem the same."""
    seen = min(appearance - f32(SAME_APPEARANCE), f32(APPEARANCE_WORTH)) + appearance * f32(0.1)
    seen = min(seen, f32(UNUSUAL)) if appearance < f32(needed[0]) else seen
    motion = (motion_a + motion_b) * f32(0.5)
    seen = min(seen, seen * (f32(1) - f32(APPEARANCE_YIELD) * motion))
    return seen + change - f32(needed[1]) * motion


@kernel
def best_line(
    table: Comparison,
    slopes: NDArray[np.float64],
    row: int,
    column: float,
    slack: float,
    least: Needed,
) -> tuple[float, float]:
    """The slope and the column at `row` of the line with most evidence, within `slack` columns."""
    rows, columns = table.appearance.shape
    votes = np.empty((rows, columns), np.float32)
    for i in range(rows):
        for j in range(columns):
            motion_a, motion_b = table.motion_a[i], table.motion_b[j]
            vote = evidence(table.appearance[i, j], table.change[i, j], motion_a, motion_b, least)
            votes[i, j] = max(vote, f32(0)) ** 2

    lowest = math.ceil(column - slack)
    scores = np.empty(int(column + slack) - lowest + 1, np.float32)
    best, best_slope, best_column = 0.0, slopes[0], column
    for index, slope in enumerate(slopes):
        scores[:] = 0
        for i in range(rows):
            shift = lowest + math.floor(slope * (i - row) + 0.5)
            start, end = max(0, -shift), min(len(scores), columns - shift)
            for offset in range(max(0, end - start)):
                scores[np.uint64(start + offset)] += votes[i, np.uint64(start + shift + offset)]
        # A flat line must not win by visiting each moment of b twice.
        gain = min(1.0, slope) * (1.0 if index else PLAIN_SPEED_BONUS)
        for offset in range(len(scores)):
            # Of equal lines, as in a still picture, the one that was expected wins.
            score = scores[offset] * gain - 1e-4 * abs(lowest + offset - column)
            if score > best:
                best, best_slope, best_column = score, slope, float(lowest + offset)
    return best_slope, best_column


@kernel
def along(
    table: Comparison, slope: float, row: int, column: float, rows: tuple[int, int], steps: Steps
) -> int:
    """Fill `steps` with the products on a line, between b's moments where need be. Count them."""
    columns, count = table.appearance.shape[1], 0
    for i in range(rows[0], rows[1]):
        at = column + slope * (i - row)
        if not -0.75 <= at <= columns - 0.25:
            continue
        j = min(max(int(at), 0), max(columns - 2, 0))
        k, late = min(j + 1, columns - 1), min(max(at - j, 0.0), 1.0)
        early = 1 - late
        motion = early * table.motion_b[j] + late * table.motion_b[k]
        blend = early**2 * table.motion_b[j] + late**2 * table.motion_b[k]
        blend += 2 * early * late * table.carry_b[j]
        change = early * table.change[i, j] + late * table.change[i, k]
        steps[count, AT_A], steps[count, AT_B] = i, at
        steps[count, APPEARANCE] = early * table.appearance[i, j] + late * table.appearance[i, k]
        steps[count, CHANGE] = change * math.sqrt((motion + 1e-6) / (max(blend, 0.0) + 1e-6))
        steps[count, MOTION_A], steps[count, MOTION_B] = table.motion_a[i], motion
        count += 1
    return count


@kernel
def _fit(
    table: Comparison, slope: float, row: int, column: float, rows: tuple[int, int], steps: Steps
) -> float:
    """The mean of the products on a line. It overwrites `steps`."""
    count, total = along(table, slope, row, column, rows, steps), 0.0
    for index in range(count):
        total += steps[index, APPEARANCE] + steps[index, CHANGE]
    return total / max(count, 1)


@kernel
def _refine(
    table: Comparison,
    slope: float,
    plain: float,
    row: int,
    column: float,
    rows: tuple[int, int],
    steps: Steps,
) -> tuple[float, float]:
    """Shift and tilt a line that was found in whole moments. Gives its slope and column."""
    best, half = _fit(table, slope, row, column, rows, steps), max(4, (rows[1] - rows[0]) / 2)
    for shift, tilt in ((0.5, 0.0), (0.25, 0.0), (0.0, 0.8), (0.0, 0.4), (0.125, 0.0), (0.0, 0.2)):
        for sign in (-1, 1):
            moved, tilted = column + sign * shift, slope + sign * tilt / half
            score = _fit(table, tilted, row, moved, rows, steps)
            if score > best + (TILT_GAIN if tilt and slope == plain else SHIFT_GAIN):
                best, column, slope = score, moved, tilted
                break
    score = _fit(table, plain, row, column, rows, steps)
    if abs(slope - plain) < 0.12 and score > best - PLAIN_SPEED_LOSS:
        return plain, column
    return slope, column


@kernel
def _gains(steps: Steps) -> NDArray[np.float64]:
    gains = np.empty(len(steps))
    for index, step in enumerate(steps):
        gains[index] = max(step[APPEARANCE] + step[CHANGE] - UNRELATED, 0.0)
    return gains


@kernel
def staircase(
    table: Comparison,
    slope: float,
    row: int,
    column: float,
    rows: tuple[int, int],
    steps: Steps,
) -> tuple[NDArray[np.float64], float]:
    """The best path that keeps to a slope but for jumps, as cuts and pauses make them (Viterbi).

    Gives each row's shift from the line, and its summed gains less the cost of the jumps.
    """
    totals = np.zeros((rows[1] - rows[0] + 1, len(SHIFTS)))
    for state, shift in enumerate(SHIFTS):
        count = along(table, slope, row, column + shift, rows, steps)
        for index, gain in enumerate(_gains(steps[:count])):
            totals[int(steps[index, AT_A]) - rows[0] + 1, state] = gain
    came_from = np.empty(totals.shape, np.int64)
    leader = 0
    for i in range(1, len(totals)):
        previous = leader
        for state in range(len(SHIFTS)):
            far = abs(SHIFTS[state] - SHIFTS[previous]) >= LEAST_JUMP
            jumps = far and totals[i - 1, previous] - JUMP_COST > totals[i - 1, state]
            came_from[i, state] = previous if jumps else state
            totals[i, state] += totals[i - 1, came_from[i, state]] - JUMP_COST * jumps
            leader = state if not state or totals[i, state] > totals[i, leader] else leader
    shifts, score = np.empty(len(totals) - 1), totals[-1, leader]
    for i in range(len(shifts), 0, -1):
        shifts[i - 1], leader = SHIFTS[leader], came_from[i, leader]
    return shifts, score


@kernel
def rivalry(table: Comparison, steps: Steps, slope: float) -> float:
    """How well the changes agree on the best line that runs a second or more beside this one."""
    rows, beside, best = (int(steps[0, AT_A]), int(steps[-1, AT_A]) + 1), np.empty_like(steps), 0.0
    for shift in RIVALS:
        count = along(table, slope, rows[0], steps[0, AT_B] + shift, rows, beside)
        if 2 * count > len(steps):
            best = max(best, agreement(beside[:count])[1])
    return best


@kernel
def agreement(steps: Steps) -> tuple[float, float, float]:
    """The mean appearance, the correlation of the changes, and the livelier side's mean motion."""
    appearance = change = motion_a = motion_b = 0.0
    for step in steps:
        appearance, change = appearance + step[APPEARANCE], change + step[CHANGE]
        motion_a, motion_b = motion_a + step[MOTION_A], motion_b + step[MOTION_B]
    # The constant keeps a few faint flickers in a still picture from counting as a correlation.
    correlation = change / math.sqrt((motion_a + 0.25) * (motion_b + 0.25))
    return appearance / len(steps), correlation, max(motion_a, motion_b) / len(steps)


@kernel
def best_stretch(steps: Steps, gap: float, needed: Needed) -> tuple[int, int]:
    """The run of steps with most evidence that has no `gap` steps in a row against it."""
    first = best_first = best_end = against = 0
    total = best = 0.0
    for index in range(len(steps)):
        vote = evidence(
            f32(steps[index, APPEARANCE]),
            f32(steps[index, CHANGE]),
            f32(steps[index, MOTION_A]),
            f32(steps[index, MOTION_B]),
            needed,
        )
        against = against + 1 if vote < 0 else 0
        total += vote
        if total <= 0 or against >= gap:
            first, total = index + 1, 0.0
        elif total > best:
            best, best_first, best_end = total, first, index + 1
    return best_first, best_end


@kernel
def _as_usual(steps: Steps, same_change: float) -> Needed:
    """What to ask of a match, going by the moments at which its changes agree."""
    appearance, total, weight = 0.0, 0.0, 0.05
    for index in range(len(steps)):
        change = max(steps[index, CHANGE], 0.0)
        appearance += change * change * steps[index, APPEARANCE]
        total += change * change
        weight += change * (steps[index, MOTION_A] + steps[index, MOTION_B]) / 2
    least_appearance = 1 - APPEARANCE_DIP - APPEARANCE_SLACK * (1 - appearance / (total + 0.05))
    return least_appearance, max(same_change, AS_USUAL * total / weight)


@kernel
def follow(
    table: Comparison,
    slopes: NDArray[np.float64],
    row: int,
    column: float,
    slack: float,
    gap: float,
    same_change: float,
) -> tuple[Steps, float]:
    """The steps of the best stretch of the best line, and its slope.

    Changes that correlate less than `same_change` count against a match.
    """
    least, seed = (0.0, same_change), row
    slope, column = best_line(table, slopes, row, column, slack, least)
    steps = np.empty((len(table.appearance), 6))
    count = along(table, slope, row, column, (0, len(steps)), steps)
    first, end = best_stretch(steps[:count], gap, least)
    if end == 0:
        return steps[:0], slope

    middle = (first + end) // 2
    row, column = int(steps[middle, AT_A]), steps[middle, AT_B]
    rows = int(steps[first, AT_A]), int(steps[end - 1, AT_A]) + 1
    slope, column = _refine(table, slope, slopes[0], row, column, rows, steps)
    piece = 0, len(steps)
    plain = slope == slopes[0]
    flawless = (
        plain and agreement(steps[: along(table, slope, row, column, rows, steps)])[1] > FLAWLESS
    )
    if abs(slope / slopes[0] - 1) < STAIRS_SLOPE and not flawless:
        shifts, score = staircase(table, slopes[0], row, column, rows, steps)
        straight = _gains(steps[: along(table, slope, row, column, rows, steps)]).sum()
        if score + SPEED_COST * (not plain) > straight and shifts.min() < shifts.max():
            start = stop = min(max(seed - rows[0], 0), len(shifts) - 1)
            while start > 0 and shifts[start - 1] == shifts[stop]:
                start -= 1
            while stop < len(shifts) and shifts[stop] == shifts[start]:
                stop += 1
            slope, column = slopes[0], column + shifts[start]
            piece = (
                rows[0] + start if start else 0,
                rows[0] + stop if stop < len(shifts) else piece[1],
            )
    count = along(table, slope, row, column, piece, steps)
    first, end = best_stretch(steps[:count], gap, least)
    first, end = best_stretch(steps[:count], gap, _as_usual(steps[first:end], same_change))
    if end == 0:
        return steps[:0], slope

    # The change at a stretch's last moments reaches past a cut, so there only appearance counts.
    sure = max(SAME_APPEARANCE, 0.85 * steps[first:end, APPEARANCE].mean())
    for _ in range(2):
        first -= first > 0 and steps[first - 1, APPEARANCE] > sure
        end += end < count and steps[end, APPEARANCE] > sure
    while end - first > 1 and steps[first, APPEARANCE] < SAME_APPEARANCE:
        first += 1
    while end - first > 1 and steps[end - 1, APPEARANCE] < SAME_APPEARANCE:
        end -= 1
    return steps[first:end], slope
