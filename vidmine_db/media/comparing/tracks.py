"""Sound tracks on their way through a comparison."""

from collections import deque
from typing import Any

import av
import numpy as np
from av.container import InputContainer

from vidmine_db.algorithms.duplicates.outcomes import Finding
from vidmine_db.algorithms.duplicates.sound import CELL, SILENT, Samples, SoundJudge
from vidmine_db.media.container import Clock, Packet
from vidmine_db.media.sound import Feed

FULL_RATES = (44_100, 48_000)
KEPT_S = 16.0
"""So much sound waits for its pictures. A file that is interleaved worse seems to differ."""
LIP_SYNC_S = 0.15
"""How far the sound may be out of step between two copies."""
EDGE_S = 0.06
"""Encoders pad and fade so much at both ends of a track."""
STRETCH = 8 * CELL
"""The samples that are compared at once."""
LEAN = 0.6
"""A track with under this share of the other's bytes a channel is the leaner encoding."""


class HeardTrack:
    """The last seconds of a decoded track, placed by sample on the player's clock."""

    def __init__(self, container: InputContainer, stream: Any, rate: int | None) -> None:
        self._codec, self._clock = stream.codec_context, Clock(container, stream)
        self.own_rate: int = self._codec.sample_rate
        self.rate = rate or (self.own_rate if self.own_rate in FULL_RATES else max(FULL_RATES))
        self.channels: int = max(1, self._codec.channels)
        self.lossless = bool(self._codec.codec.lossless and not self._codec.codec.lossy)
        self._feed = Feed(self.rate, self._store, self._codec.layout)
        self._pieces: deque[tuple[int, Samples]] = deque()
        self._bytes = self._seconds = 0.0
        self.start: int | None = None
        self.end = 0

    @property
    def byte_rate(self) -> float:
        """For each channel, up to two: codecs spend little on the others."""
        return self._bytes / (self._seconds or 1) / min(2, self.channels)

    def feed(self, packet: "Packet | None") -> bool:
        """Decode a packet, or with None the rest, and tell whether that went well."""
        try:
            frames = self._codec.decode(packet)
        except av.FFmpegError:
            return False
        for frame in frames:
            length = frame.samples / frame.sample_rate
            seconds = self._clock.place(frame.pts, length)
            if self.start is None:
                self.start = max(0, round(seconds * self.rate))
            self._seconds += length
            self._feed.add(seconds, frame)
        if packet:
            self._bytes += packet.size
            return True
        self._feed.drain()
        # Sound that could not be converted would pass for silence.
        return self.end / self.rate > self._seconds * 0.9 - 1

    def between(self, start: int, end: int) -> Samples:
        """These samples, with silence where there are none."""
        samples = np.zeros((self.channels, end - start), np.float32)
        for at, piece in self._pieces:
            if at < end and at + piece.shape[1] > start:
                part = piece[:, max(0, start - at) : end - at]
                samples[:, max(0, at - start) :][:, : part.shape[1]] = part
        return samples

    def _store(self, samples: Samples) -> None:
        self._pieces.append((self.end, samples))
        self.end += samples.shape[1]
        while len(self._pieces) > 1 and self._pieces[1][0] < self.end - KEPT_S * self.rate:
            self._pieces.popleft()


class TrackPair:
    """Leads two sound tracks through their judge, as far as both are decoded."""

    def __init__(self, a: HeardTrack, b: HeardTrack) -> None:
        self._a, self._b = a, b
        self._reach = round(LIP_SYNC_S * a.rate)
        self._edge = round(EDGE_S * a.rate)
        self.judge = SoundJudge(a.rate, self._reach)
        self._done: int | None = None

    def advance(self, offset: float, *, last: bool = False) -> None:
        """b starts at second `offset` of a."""
        a, b, shift = self._a, self._b, round(offset * self._a.rate)
        if a.start is None or b.start is None or not (a.end and b.end):
            return
        if self._done is None:
            self._done = max(b.start, a.start - shift) + self._edge
            self._hear_alone(0, b, b.start, a.start - shift - self._reach, offset)
            self._hear_alone(1, a, a.start, b.start + shift - self._reach, 0)
        end = min(b.end, a.end - shift - (0 if last else self._reach)) - self._edge
        while end - self._done >= STRETCH or (last and end > self._done):
            # The last stretch reaches back, so that it too is whole cells.
            length = min(STRETCH, -((self._done - end) // CELL) * CELL)
            start = min(self._done, end - length)
            around = a.between(start + shift - self._reach, start + shift + length + self._reach)
            self.judge.feed((start + shift) / a.rate, around, b.between(start, start + length))
            self._done = start + length

    def a_is_behind(self, offset: float) -> bool:
        """Whether b has sound for which that of a is not decoded yet."""
        return self._a.end < self._b.end + offset * self._a.rate + self._reach

    def finish(self, offset: float) -> None:
        """Compare what is left."""
        self.advance(offset, last=True)
        a, b, shift = self._a, self._b, round(offset * self._a.rate)
        self._hear_alone(0, b, a.end - shift + self._reach, b.end, offset)
        self._hear_alone(1, a, b.end + shift + self._reach, a.end, 0)

    def lacks(self, side: int, *, is_source: bool) -> Finding | None:
        """What a, which is side 0, or b lacks. `is_source` if the other file was made from it."""
        own, other = (self._b, self._a) if side else (self._a, self._b)
        return self.judge.lacks[side] or self._poorer(own, other, is_source=is_source)

    def _hear_alone(
        self, side: int, track: HeardTrack, start: int, end: int, offset: float
    ) -> None:
        """Note sound at a time when one side has none. What is no longer kept counts as sound."""
        if end > start:
            gone = start < track.end - KEPT_S * track.rate or end > track.end
            if gone or np.square(track.between(start, end)).mean() > SILENT:
                when = start / track.rate + offset
                self.judge.lacks[side] = Finding("has sound that the kept file lacks", when)

    def _poorer(self, own: HeardTrack, other: HeardTrack, *, is_source: bool) -> Finding | None:
        if other.lossless and not own.lossless:
            return Finding("has lossless sound, and the kept file has not")
        if other.own_rate > max(own.own_rate, *FULL_RATES):
            return Finding("has sound at a higher sample rate")
        if self.judge.equal or own.lossless:
            return None
        if own.byte_rate < LEAN * other.byte_rate and not self.judge.faithful:
            return Finding("has less compressed sound than the kept file")
        plainly_better = other.byte_rate < LEAN * own.byte_rate and not self.judge.faithful
        return None if is_source or plainly_better else Finding("may have the original sound")
