"""Counts, time codes and delays, as people read them."""

from datetime import timedelta

UNIT_SECONDS = {"year": 31_557_600, "month": 2_629_800, "day": 86_400, "hour": 3600, "minute": 60}


def counted(number: int, noun: str, plural: str = "") -> str:
    """Write `1 video` or `2,000 videos`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def time_code(seconds: float) -> str:
    """To a tenth of a second, as in `1:02.5`."""
    minutes, tenths = divmod(round(seconds * 10), 600)
    leading = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else minutes
    return f"{leading}:{tenths / 10:04.1f}"


def time_span(start: float, end: float) -> str:
    return f"{time_code(start)}-{time_code(end)}"


def roughly(delay: timedelta) -> str:
    """In the largest unit of which there are at least two, as in `36 hours`."""
    seconds = delay.total_seconds()
    for unit, length in UNIT_SECONDS.items():
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}s"
    return counted(round(seconds), "second")
