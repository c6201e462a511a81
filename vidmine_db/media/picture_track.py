"""A file's frames on the player's clock, with no more of them decoded than the samples need."""

import math
import re
from typing import Any

import av
from av.container import InputContainer
from av.format import Flags

from vidmine_db.media.container import (
    MAX_PIXELS,
    Clock,
    Packet,
    check_frame_size,
    check_length,
    frame_rate,
    moving_pictures,
)

HASTY_INTERVAL_S = 0.1
"""An extractor that asks for no more samples than this gets the decoder's short cuts."""
HASTY_RATE = 20
"""Frames a second. In a slower video, skipping frames would leave too few samples."""
LONGEST_STEP_S = 0.14
"""All B-frames may be left out if the other frames are no further apart than this."""
X264_SETTINGS = re.compile(rb"x264 - core .+? ref=(\d+) .+? bframes=(\d+) ")
"""The encoder x264 states its settings within the first `X264_BYTES` of its first packet."""
X264_BYTES = 1024

Timed = tuple[float, av.VideoFrame]


class PictureTrack:
    """Decodes the track that a player would show, for samples `interval` seconds apart."""

    def __init__(self, container: InputContainer, interval: float) -> None:
        self.stream = video = moving_pictures(container)
        self.end = 0.0
        """How many seconds have been decoded."""
        self.damaged = False
        self._clock, self._tick = Clock(container, video), float(video.time_base or 0)
        self._step = 1 / float(video.guessed_rate or video.average_rate or 25)
        self._rate, self._interval = frame_rate(container, video), interval
        self._skips = self._skips_b_frames = False
        # The stamps of the last two frames that came in order, and the length of the later one.
        self._before = self._after = -math.inf
        self._ticks = 0

        self._decoder = video.codec_context
        self._decoder.thread_count = 1
        options: dict[str, Any] = {"max_pixels": str(MAX_PIXELS)}
        if interval >= HASTY_INTERVAL_S:
            # Together these halve the cost of H.264 and HEVC, and change a sample very little.
            options["skip_loop_filter"] = "all"
            stamped = Flags.no_timestamps not in Flags(container.format.flags)
            if stamped and self._rate >= HASTY_RATE:
                self._decoder.skip_frame, self._skips = "NONREF", True
        self._decoder.options = options

    def decode(self, packet: Packet) -> list[Timed]:
        """The frames that the next packet completes. Damage is noted and passed over."""
        if self._skips and packet.is_keyframe:
            self._read_settings(packet)
        if (stamp := packet.pts) is not None and not packet.is_discard:
            # A B-frame is stored after both frames that it lies between. Far back is a splice.
            if not 0 <= (self._after - stamp) * self._tick < 1:
                self._before, self._after, self._ticks = self._after, stamp, packet.duration or 0
            elif (
                self._skips_b_frames
                and self._before < stamp < self._after
                and (self._after - self._before) * self._tick <= LONGEST_STEP_S
            ):
                return []
        return [self._timed(frame) for frame in self._frames(packet)]

    def finish(self) -> list[Timed]:
        """The frames that the decoder still holds."""
        frames = [self._timed(frame) for frame in self._frames(None)]
        if math.isfinite(self._after):
            # The last frames may have been skipped, but their packets were seen.
            end = self._clock.stamp(int(self._after)) + (self._ticks * self._tick or self._step)
            if end < self.end + 1:
                self.end = max(self.end, end)
        return frames

    def _read_settings(self, packet: Packet) -> None:
        """Learn whether the other frames can do without the B-frames, which cost a third.

        That is known only of x264 with one reference frame, as in its presets from `veryfast` up.
        Elsewhere a P-frame may be built on a B-frame, and be spoilt for seconds without it.
        """
        if stated := X264_SETTINGS.search(memoryview(packet)[:X264_BYTES]):
            references, in_a_row = map(int, stated.groups())
            self._skips_b_frames = references == 1 and in_a_row + 1 <= LONGEST_STEP_S * self._rate

    def _frames(self, packet: "Packet | None") -> list[av.VideoFrame]:
        try:
            return self._decoder.decode(packet)
        except av.FFmpegError:
            self.damaged = True
            return []

    def _timed(self, frame: av.VideoFrame) -> Timed:
        check_frame_size(frame.width, frame.height)
        return self._place(frame.pts, frame.duration), frame

    def _place(self, stamp: int | None, ticks: int | None) -> float:
        seconds = self._clock.place(stamp, self._step)
        check_length(seconds)
        self.end = max(self.end, seconds + ((ticks or 0) * self._tick or self._step))
        return seconds


class SkimmedTrack(PictureTrack):
    """Decodes only I-frames, which need no other frame, and those at least `interval` apart."""

    _due = 0.0

    def decode(self, packet: Packet) -> list[Timed]:
        if packet.is_discard:
            return []
        seconds = self._place(packet.dts if packet.pts is None else packet.pts, packet.duration)
        if not packet.is_keyframe or seconds < self._due:
            return []
        self._due = seconds + self._interval
        # Each is decoded as if it were the whole stream, or the decoder would wait for the next.
        frames = self._frames(packet) + self._frames(None)
        self._decoder.flush_buffers()
        return [(seconds, frame) for frame in frames[:1]]

    def finish(self) -> list[Timed]:
        return []
