"""What decoding learns about a video, besides its signature."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, NotRequired, TypedDict

if TYPE_CHECKING:
    from vidmine_db.algorithms.signatures.scheme import Signature

OnProgress = Callable[[float], None] | None
"""Told now and then how many seconds of a file have been decoded."""


class Picture(NamedTuple):
    """A small colour still, upright."""

    seconds: float
    jpeg: bytes


class Track(TypedDict):
    """A stream of a file. `vidmine.files.tracks` shows these."""

    index: int
    kind: str
    """One of video, audio, subtitle, cover, attachment and data."""
    codec: str | None
    language: NotRequired[str]
    title: NotRequired[str]
    width: NotRequired[int]
    height: NotRequired[int]
    channels: NotRequired[int]
    sample_rate: NotRequired[int]
    bit_rate: NotRequired[int]
    digest: NotRequired[str]
    first_stamp: NotRequired[float]
    """In seconds, where its time stamps do not start at zero."""


class Chapter(TypedDict):
    """Where a chapter starts, and its name."""

    seconds: float
    title: str


class Inventory(NamedTuple):
    """What a file's headers say that it holds."""

    bit_depth: int
    hdr: str | None
    tracks: list[Track]
    """Led by the picture that a player shows."""
    chapters: list[Chapter]
    tags: dict[str, str]
    """With names in lower case."""


@dataclass(frozen=True)
class Facts:
    """A video as a player shows it."""

    seconds: float
    """The length that really decodes, whatever the file declares."""
    width: int
    height: int
    codec: str
    frame_rate: float
    detail: float
    """Real detail, comparable between copies of the same footage. See `meters.DetailMeter`."""
    miniatures: bytes
    """The mean picture of each half second."""
    has_sound: bool
    """False for a silent audio track as for none."""
    pictures: tuple[Picture, ...]
    inventory: Inventory
    problem: str | None
    """What is wrong with a file that could be used all the same."""
    skimmed: bool = False
    """Whether only I-frames were decoded. Then there are no miniatures."""


class Decoded(NamedTuple):
    """What one pass over a file gives."""

    signatures: "dict[str, Signature]"
    """By scheme. A silent video has none for sound."""
    facts: Facts | None
    """None if only the sound was decoded."""
