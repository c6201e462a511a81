"""What comparing two files, a and b, finds out."""

from typing import NamedTuple

CAMERA_TAGS = frozenset(
    {"location", "make", "model", "firmware", "com.android.version", "com.android.model"}
    | {f"com.apple.quicktime.{name}" for name in ("location.iso6709", "make", "model")}
)
"""A file with one of these tags comes from a camera, or was made from one that does."""


class Finding(NamedTuple):
    """Something that stands in the way of a drop."""

    what: str
    seconds: float | None = None
    """The time code in a, if it has one."""
    of_quality: bool = False
    """True if it is only about the quality of the picture."""
    peak: float | None = None
    """The time code in a at which the pictures differ most, if that is another."""

    def shifted(self, by: float) -> "Finding":
        seconds, peak = (it if it is None else it + by for it in (self.seconds, self.peak))
        return self._replace(seconds=seconds, peak=peak)


class Outcome(NamedTuple):
    """The comparison of a and b, which answers for both directions."""

    offset: float
    """The time code of a at which b starts."""
    difference: Finding | None = None
    """Where they show different things. The comparison stops there."""
    a_lacks: Finding | None = None
    """What b holds and a is not shown to."""
    b_lacks: Finding | None = None
    lead: float = 0.0
    """Above 0, b seems to be made from a, and below 0 the reverse. Even a brief look gives this."""

    @property
    def alike(self) -> bool:
        return not self.difference

    def reversed(self) -> "Outcome":
        """The same with a and b exchanged."""
        difference, a_lacks, b_lacks = (
            it and it.shifted(-self.offset) for it in (self.difference, self.b_lacks, self.a_lacks)
        )
        return Outcome(-self.offset, difference, a_lacks, b_lacks, -self.lead)


def shortfall(outcome: Outcome) -> Finding | None:
    """Why a cannot replace b, or None if it is proved that it can."""
    return outcome.difference or outcome.a_lacks
