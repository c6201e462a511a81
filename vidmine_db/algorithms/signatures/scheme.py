"""What a signature scheme gives to the inverted lists, the self-join and the linker."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

HEAD_BYTES = 8

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of a frame's width and height, as a player shows it."""


@dataclass(frozen=True)
class Signature:
    """One video under one scheme."""

    seconds: NDArray[np.float32]
    """The time code of each keyframe, ascending."""
    glocal: NDArray[np.uint8]
    """A fixed-width row a keyframe, in the scheme's own layout."""
    trace: bytes = b""
    """Whatever the scheme keeps of the video between keyframes."""


class KeyframeRow(NamedTuple):
    """One keyframe of a signature, which is far less to fetch than the whole."""

    row: bytes
    """Its row of `glocal`."""
    head: bytes
    """The first `HEAD_BYTES` of the trace."""


@dataclass(frozen=True)
class Postings:
    """The sentences under which a video's keyframes are indexed, as parallel arrays."""

    sentence: NDArray[np.int64]
    keyframe: NDArray[np.int32]
    check: NDArray[np.int64]
    """Further bits of the same point, with which the join drops chance collisions; or zeros."""


@dataclass(frozen=True)
class Thresholds:
    """The copy-mining paper's θ, τg, τj and τl."""

    similarity: float
    gap: float
    jitter: float
    length: int


@dataclass(frozen=True)
class SequenceLink:
    """A sequence that two videos share. Times are seconds, as a player shows them."""

    start_a: float
    end_a: float
    start_b: float
    end_b: float
    speed: float
    """Seconds of a that one second of b shows. Negative if b plays from `end_a` to `start_a`."""
    keyframes_a: NDArray[np.int32]
    keyframes_b: NDArray[np.int32]
    similarity: NDArray[np.float32]
    """The Dice coefficient of each keyframe pair."""
    mirrored: bool = False
    angle: float = 0.0
    """Clockwise degrees from a to b, after the mirror, from -180 to 180."""
    shown_a: float = 1.0
    """The share of a's picture, bars aside, that b shows. Under 1 when b is a crop."""
    shown_b: float = 1.0
    box_a: Box | None = None
    """Around the part of a's frame that b shows. None if the scheme cannot tell."""
    box_b: Box | None = None
    pitch: float = 0.0
    """The semitones by which b sounds higher than a."""

    @property
    def turns(self) -> int:
        """The angle to the nearest quarter turn, from 0 to 3."""
        return round(self.angle / 90) % 4


class Extractor(Protocol):
    """Builds a signature from a stream of frames, holding only a few of them at a time."""

    interval: float
    """The least seconds between two samples."""
    width: int
    """Samples are no narrower than this many pixels, unless the video itself is."""

    def feed(self, seconds: float, luma: NDArray[np.uint8]) -> None:
        """Take the next sample: upright, with square pixels."""

    def finish(self, seconds: float) -> Signature:
        """End the stream, whose whole length is `seconds`."""


class Listener(Protocol):
    """Builds a signature from a stream of sound, holding only some seconds of it at a time."""

    rate: int
    """Samples a second."""

    def feed(self, samples: NDArray[np.float32]) -> None:
        """Take the next samples: one channel, without gaps from the video's start on."""

    def finish(self) -> Signature:
        """End the stream."""


class Scheme(Protocol):
    """A way to describe keyframes and to tell whether two of them match."""

    thresholds: Thresholds
    """The values that suit this scheme, where the user has set none."""
    check_distance: int | None
    """The join drops a collision whose two checks differ in more bits than this.

    None when a `glocal` row is a plain bit set: the join then tests its Dice coefficient.
    """
    bucket_cap: int
    """More alike postings than this in a bucket are a crowd, and meet only a few of their best."""

    def extractor(self) -> Any:
        """Start on a video, with an `Extractor` for its pictures or a `Listener` for its sound."""

    def postings(self, signature: Signature) -> Postings:
        """List the sentences to index. The signature may come without its trace."""

    def plausible(self, a: KeyframeRow, b: KeyframeRow) -> int:
        """0 if `link` could not start from this pair of keyframes, and more the likelier it is."""

    def link(
        self, a: Signature, b: Signature, candidates: NDArray[np.int32], thresholds: Thresholds
    ) -> list[SequenceLink]:
        """Verify candidates, rows of (keyframe of a, keyframe of b), and chain them into links.

        A row comes once for each sentence that its two keyframes share.
        """
