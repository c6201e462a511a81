"""Videos a day, as bars."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from vidmine_db.web.rows import Row

MOST_BARS = 370
"""Past this many days, a bar stands for several."""
FEWEST_BARS = 14
"""A shorter span gets empty days on both sides, or one day would fill the chart."""


@dataclass(frozen=True)
class Bar:
    first: date
    last: date
    videos: int


@dataclass(frozen=True)
class Chart:
    """Bars of equal spans that follow each other without a gap."""

    bars: list[Bar]
    days_a_bar: int

    @property
    def peak(self) -> int:
        return max(bar.videos for bar in self.bars)


def chart(days: Iterable[Row], most_bars: int = MOST_BARS) -> Chart | None:
    """Chart rows of `day` and `videos`. None if there is no dated video."""
    counts = {it["day"].toordinal(): it["videos"] for it in days if it["day"]}
    if not counts:
        return None
    padding = max(0, FEWEST_BARS - (max(counts) - min(counts))) // 2
    first, last = max(min(counts) - padding, 1), min(max(counts) + padding, date.max.toordinal())
    step = (last - first) // most_bars + 1
    sums = dict.fromkeys(range(first, last + 1, step), 0)
    for day, videos in counts.items():
        sums[day - (day - first) % step] += videos
    bars = [
        Bar(date.fromordinal(day), date.fromordinal(min(day + step - 1, last)), videos)
        for day, videos in sums.items()
    ]
    return Chart(bars, step)
