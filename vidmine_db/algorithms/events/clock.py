"""How much of a similarity is left when two videos or events lie apart in time."""

import numpy as np

from vidmine_db.algorithms.arrays import Floats
from vidmine_db.algorithms.compiled import kernel
from vidmine_db.algorithms.events.units import Units

# The share of a similarity that is left after a long pause. It is below the strictest threshold,
# so that a subject that is always in the news, such as concerts, does not become one endless event.
LEAST_SHARE = 0.35
# The pause, in days, after which the share has fallen half way to that in a busy stream.
HALF_DAYS = 0.5
# That pause grows with an event's share of the videos around it, by this many times the share,
# because similar videos are seldom similar by chance where there are few others.
QUIET_FACTOR = 50.0

# The similarity to an event that holds all the videos of its days is raised by this many times
# itself. So many videos are added to those days' number, or any event of a small stream would gain.
DOMINANCE = 2.0
UNSEEN_VIDEOS = 50

# The columns of a table of times. Compiled code may not meet NaN, so a unit without a date spans
# all days, and its NEARBY is 0.
FIRST, LAST, MIDDLE, VARIANCE, SIZE, NEARBY = range(6)
FOREVER = 1e9


def times_of(units: Units, reach: float) -> Floats:
    """A row for each unit: when it took place, and how many videos a stretch of `reach` holds."""
    order = np.argsort(units.middle)
    days, totals = units.middle[order], np.r_[0, np.cumsum(units.sizes[order])]

    def videos_between(start: Floats, end: Floats) -> Floats:
        counts = totals[np.searchsorted(days, end, "right")] - totals[np.searchsorted(days, start)]
        return np.asarray(counts)

    # The busier side, because at the end of the stream there is only one.
    nearby = np.maximum(
        videos_between(units.middle - reach, units.middle),
        videos_between(units.middle, units.middle + reach),
    )
    columns = units.first, units.last, units.middle, units.variance, units.sizes, nearby
    times: Floats = np.column_stack(columns)
    undated = np.isnan(units.first)
    times[undated] = -FOREVER, FOREVER, 0, 0, 0, 0
    times[:, SIZE] = units.sizes
    return times


@kernel
def _at_a_time(times: Floats, unit: int, reach: float) -> float:
    """A unit's videos in `reach` days, so that a long event does not count as a large one."""
    return float(times[unit, SIZE] / max(1.0, np.sqrt(times[unit, VARIANCE]) * 2 / reach))


@kernel
def share_left(times: Floats, one: int, two: int, reach: float) -> float:
    """From 1 for units of the same moment to 0 for those with more than `reach` days between."""
    if max(times[one, FIRST] - times[two, LAST], times[two, FIRST] - times[one, LAST]) > reach:
        return 0.0
    if times[one, NEARBY] == 0 or times[two, NEARBY] == 0:
        return 1.0
    deviation = np.sqrt(max(times[one, VARIANCE], times[two, VARIANCE]))
    pause = max(abs(times[one, MIDDLE] - times[two, MIDDLE]) - deviation, 0.0)
    videos = _at_a_time(times, one, reach) + _at_a_time(times, two, reach) + 1
    share = videos / max(times[one, NEARBY], times[two, NEARBY])
    return float(
        LEAST_SHARE + (1 - LEAST_SHARE) / (1 + pause / HALF_DAYS / (1 + QUIET_FACTOR * share))
    )


@kernel
def dominance(times: Floats, host: int, guest: int, reach: float) -> float:
    """From 1 up, the more a dated `host` outweighs its `guest` and all else around it."""
    if times[host, NEARBY] == 0 or times[guest, NEARBY] == 0:
        return 1.0
    lead = max(_at_a_time(times, host, reach) - times[guest, SIZE], 0.0)
    lead /= times[host, NEARBY] + UNSEEN_VIDEOS
    return float(1 + DOMINANCE * min(lead, 1.0))


@kernel
def take_in(times: Floats, host: int, guest: int) -> None:
    """Make the row `host` that of both units together."""
    size = times[host, SIZE] + times[guest, SIZE]
    if times[host, NEARBY] == 0:
        for column in range(NEARBY + 1):
            times[host, column] = times[guest, column]
    elif times[guest, NEARBY] > 0:
        part, shift = times[guest, SIZE] / size, times[guest, MIDDLE] - times[host, MIDDLE]
        times[host, FIRST] = min(times[host, FIRST], times[guest, FIRST])
        times[host, LAST] = max(times[host, LAST], times[guest, LAST])
        times[host, MIDDLE] += part * shift
        times[host, VARIANCE] *= 1 - part
        times[host, VARIANCE] += part * (times[guest, VARIANCE] + (1 - part) * shift**2)
    times[host, SIZE] = size
