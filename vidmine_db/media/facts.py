"""What decoding learns about a video, besides its signature."""

from dataclasses import dataclass
from typing import NamedTuple


class Picture(NamedTuple):
    """A small colour still, upright."""

    seconds: float
    jpeg: bytes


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
    """Real detail, comparable between copies of the same footage. See `duplicates.detail`."""
    sharpness: bytes
    """The same measure second by second, for `detail_between`."""
    miniatures: bytes
    """The mean picture of each half second."""
    has_sound: bool
    """False for a silent audio track as for none."""
    loudness: bytes
    """A coarse trace of the sound, for `same_sound`. Empty without sound."""
    pictures: tuple[Picture, ...]
    problem: str | None
    """What is wrong with a file that could be used all the same."""
