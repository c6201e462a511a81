"""Whether one file holds everything that another does."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from vidmine_db.algorithms.duplicates.detail import detail_between, no_less_detail
from vidmine_db.algorithms.duplicates.sound import same_sound
from vidmine_db.algorithms.graphs import pictures

OVERHANG_S = 0.15
"""So much of a video may be missing from its keeper: encoders pad the sound and drop a frame."""
SLOWED = (1.02, 1.3)
"""A video so many times as long may be a slowed copy. If the pictures cannot tell, both stay."""
SAME_SHAPE = 0.03
"""Frames whose proportions differ by a larger share are stretched."""
SAME_RATE = 0.75
"""The least ratio of two frame rates that count as alike, as 24 and 30 do."""
BLOWN_UP = (1.04, 1.16)
"""What a slight and a great enlargement can add to the measured detail."""
ARTEFACTS, MOST_ARTEFACTS = 0.2, 1.2
"""Compression can add to it too: up to the ratio of the byte rates to this power, and this much."""
FADED, GREY = 0.6, 2.0
"""A keeper has at least this share of the other's colour, less the levels that grey itself has."""


@dataclass(frozen=True)
class Content:
    """What is known of the bytes of a file."""

    id: int
    digest: bytes
    size: int
    seconds: float
    width: int
    height: int
    frame_rate: float
    detail: float
    damaged: bool
    crowded: bool = False
    """Whether it is one of so many encodings that none is likely to be the original."""

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def byte_rate(self) -> float:
        return self.size / max(self.seconds, 0.01)

    def richness(self, other: "Content") -> float:
        """What this one's detail is worth against the other's, if artefacts count for the most."""
        ratio = float((self.byte_rate / other.byte_rate) ** ARTEFACTS)
        return min(max(ratio, 1 / MOST_ARTEFACTS), MOST_ARTEFACTS)


@dataclass(frozen=True)
class Traces:
    """A content's pictures and sound over time, fetched only when it is compared."""

    miniatures: pictures.Miniatures
    sharpness: bytes
    loudness: bytes
    stills: list[bytes]

    @cached_property
    def colours(self) -> list[float]:
        return pictures.colourfulness(self.stills) or [0.0]


TracesOf = Callable[[int], Traces]


@dataclass(frozen=True)
class Cover:
    """How a keeper holds another content."""

    start: float
    """The keeper's time code at which the other starts."""
    sharper: bool


def compare(
    a: Content, b: Content, offset: float, traces: TracesOf, *, vouched: bool = False
) -> tuple[Cover | None, Cover | None]:
    """How a covers b and how b covers a, if they do. b starts at about second `offset` of a.

    Where a person has `vouched` that the pictures are the same, they are not compared.
    """
    if (b.seconds, b.digest) > (a.seconds, a.digest):
        return compare(b, a, -offset, traces, vouched=vouched)[::-1]
    long, short = traces(a.id), traces(b.id)
    if not vouched:
        if not len(short.miniatures) or not len(long.miniatures):
            return None, None
        offset = pictures.refine_offset(long.miniatures, short.miniatures, offset)
        if not _lies_within(b, a, offset):
            return None, None
        stretch = a.seconds / max(b.seconds, 0.01)
        likely = a.seconds - b.seconds > OVERHANG_S and SLOWED[0] < stretch < SLOWED[1]
        if pictures.retimed(long.miniatures, short.miniatures, offset, stretch if likely else None):
            return None, None
        if not pictures.same_picture(long.miniatures, short.miniatures, offset):
            return None, None
        in_step = a.area == b.area and abs(offset) <= OVERHANG_S
        if in_step and pictures.sharper_at_times(long.sharpness, short.sharpness):
            return None, None
    heard = long.loudness or short.loudness
    end = offset + b.seconds
    if heard and not same_sound(long.loudness, short.loudness, offset, end, 0, b.seconds):
        return None, None
    return (
        _cover(a, b, offset, traces, vouched),
        _cover(b, a, -offset, traces, vouched) if _lies_within(a, b, -offset) else None,
    )


def _lies_within(inner: Content, outer: Content, offset: float) -> bool:
    before, after = -offset, offset + inner.seconds - outer.seconds
    return max(before, after, before + after) <= OVERHANG_S


def _cover(
    kept: Content, other: Content, offset: float, traces: TracesOf, vouched: bool
) -> Cover | None:
    if kept.damaged or kept.frame_rate < SAME_RATE * other.frame_rate:
        return None
    stretched = abs(kept.width * other.height / (kept.height * other.width) - 1) > SAME_SHAPE
    if stretched and (kept.width <= other.width or kept.height <= other.height):
        return None
    has, needed = traces(kept.id), traces(other.id)
    whole = kept.seconds - other.seconds <= OVERHANG_S
    detail = kept.detail if whole else detail_between(has.sharpness, offset, offset + other.seconds)
    if not _enough_detail(kept, other, detail, whole):
        return None
    if not vouched and max(has.colours) < FADED * fmean(needed.colours) - GREY:
        return None
    return Cover(max(0.0, offset), not no_less_detail(other.detail, detail))


def _enough_detail(kept: Content, other: Content, detail: float, whole: bool) -> bool:
    """A lead that enlarging or compressing could explain is no reason to drop the other file."""
    if kept.area > other.area or other.frame_rate < SAME_RATE * kept.frame_rate:
        least, most = BLOWN_UP
        return detail >= other.detail * (most - (most - least) * min(1, other.area / kept.area))
    if kept.area < other.area:
        return no_less_detail(detail, other.detail)
    # A lean file that measures higher is either a blocky copy or the original of a bloated one.
    # Nothing tells which, so both stay. But the richer file never has less real detail.
    discounted = detail * kept.richness(other)
    if not whole:
        return no_less_detail(max(detail, discounted), other.detail)
    if kept.crowded:
        return no_less_detail(discounted, other.detail)
    if no_less_detail(other.detail, detail):
        return no_less_detail(detail, other.detail)
    return not no_less_detail(other.detail, discounted)
