"""Videos a day, as bars. `templates/charts.html` draws them."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from itertools import accumulate

from vidmine_db.web.rows import Row

MOST_BARS = 120
"""Past this many days, a bar stands for one or more weeks."""
FEWEST_BARS = 14
"""A shorter span gets days on both sides, or one day would fill the chart."""
STRAY_SHARE = 0.1
"""The most videos that are left off an end of the chart for lying far from all the others."""
STRAY_DAYS = 365
"""Far is at least this long, and longer than the span of those others."""


@dataclass(frozen=True)
class Bar:
    first: date
    last: date
    videos: int
    chosen: bool


@dataclass(frozen=True)
class Chart:
    """Bars of equal spans that follow each other without a gap."""

    bars: list[Bar]
    days_a_bar: int
    # The videos that lie off the chart.
    earlier: int
    later: int
    # The first and last day that have any video.
    ends: tuple[date, date]

    @property
    def peak(self) -> int:
        return max(bar.videos for bar in self.bars)

    @property
    def wider(self) -> tuple[date, date]:
        """Three times the chart's span, as far as there are videos."""
        first, last = self.bars[0].first.toordinal(), self.bars[-1].last.toordinal()
        start, end = (day.toordinal() for day in self.ends)
        first, last = (
            max(2 * first - last, min(start, first)),
            min(2 * last - first, max(end, last)),
        )
        return date.fromordinal(first), date.fromordinal(last)


def chart(
    days: Iterable[Row],
    since: date | None = None,
    until: date | None = None,
    most_bars: int = MOST_BARS,
) -> Chart | None:
    """Chart rows of `day` and `videos`, zoomed to the chosen days. None if no video is dated."""
    counts = {it["day"].toordinal(): it["videos"] for it in days if it["day"]}
    if not counts:
        return None
    low, high = (since or date.min).toordinal(), (until or date.max).toordinal()
    start, end = _usual_span(counts)
    first, last = sorted((low if since else min(start, high), high if until else max(end, low)))
    padding = max(0, FEWEST_BARS - (last - first)) // 2
    first, last = max(first - padding, 1), min(last + padding, date.max.toordinal())
    step, origin = 1, first
    if last - first >= most_bars:
        origin = first - (first - 1) % 7  # A Monday.
        step = 7 * ((last - origin) // (7 * most_bars) + 1)
    sums = dict.fromkeys(range(origin, last + 1, step), 0)
    for day, videos in counts.items():
        if first <= day <= last:
            sums[day - (day - origin) % step] += videos
    bars = [
        Bar(
            date.fromordinal(max(day, first)),
            date.fromordinal(min(day + step - 1, last)),
            videos,
            chosen=low < day + step and day <= high,
        )
        for day, videos in sums.items()
    ]
    earlier = sum(videos for day, videos in counts.items() if day < first)
    later = sum(videos for day, videos in counts.items() if day > last)
    ends = date.fromordinal(min(counts)), date.fromordinal(max(counts))
    return Chart(bars, step, earlier, later, ends)


def _usual_span(counts: dict[int, int]) -> tuple[int, int]:
    """The first and last day but for strays, such as a missing date that was saved as 1970."""
    days = sorted(counts)
    totals = list(accumulate(counts[day] for day in days))
    strays = max(1, STRAY_SHARE * totals[-1]) if totals[-1] > 2 else 0
    first = next(place for place, total in enumerate(totals) if total > strays)
    last = next(place for place, total in enumerate(totals) if total >= totals[-1] - strays)
    far = max(STRAY_DAYS, days[last] - days[first])
    while first > 0 and days[first] - days[first - 1] <= far:
        first -= 1
    while last + 1 < len(days) and days[last + 1] - days[last] <= far:
        last += 1
    return days[first], days[last]
