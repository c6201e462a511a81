"""The converter's process: `python -m vidmine_db.web.converter OUTPUT PATH START SECONDS`.

A piece has a picture and sound for every moment, with silence or a held frame where the file has
none, because a browser stalls at any gap between pieces.
"""

import sys
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any, BinaryIO

import av
import numpy as np
from av.container import InputContainer, OutputContainer
from av.video.reformatter import VideoReformatter

from vidmine_db.errors import UnreadableError
from vidmine_db.media.children import exit_with_parent, limit_memory
from vidmine_db.media.container import (
    MAX_PIXELS,
    Clock,
    Packets,
    moving_pictures,
    open_container,
    seek_before,
)
from vidmine_db.media.frames import Display, Screen

LONGER_SIDE_PX = 854
MEMORY_MB = 2048
SAMPLE_RATE = 48_000
OVERLAP = 2048
"""Samples encoded on each side of a piece and then dropped, so that pieces join without a click."""
RUN_UP_S = 0.5
"""How early decoding starts."""
INTERLEAVE_S = 2
"""How far the sound may lag the pictures within a file."""


def convert(path: str, start: float, seconds: int, output: BinaryIO) -> None:
    fragmented = {"movflags": "empty_moov+default_base_moof+frag_keyframe"}
    with open_container(path) as source, av.open(output, "w", "mp4", fragmented) as target:
        pictures = _Pictures(target, moving_pictures(source), seconds)
        sound = _Sound(target, seconds)
        for at, frame in _frames(source, start):
            if at - start > seconds + INTERLEAVE_S and pictures.begun:
                break
            if isinstance(frame, av.VideoFrame):
                pictures.add(at - start, frame)
            else:
                sound.add(at - start, frame)
        target.mux([*pictures.finish(), *sound.finish()])


def _frames(source: InputContainer, start: float) -> Iterator[tuple[float, Any]]:
    """Pictures and sound with their time codes, from a little before `start`."""
    video = moving_pictures(source)
    video.codec_context.options = {"max_pixels": str(MAX_PIXELS)}
    streams: list[Any] = [video, source.streams.best("audio")]
    streams = [stream for stream in streams if stream is not None and stream.codec_context]
    clocks = {stream.index: Clock(source, stream) for stream in streams}
    seek_before(source, start - RUN_UP_S)

    def decoded(stream: Any, packet: Any) -> Iterator[tuple[float, Any]]:
        with suppress(av.FFmpegError):
            for frame in stream.codec_context.decode(packet):
                step = 1 / _rate(video) if stream is video else frame.samples / frame.sample_rate
                yield clocks[stream.index].place(frame.pts, step), frame

    by_index = {stream.index: stream for stream in streams}
    for packet in Packets(source, streams):
        yield from decoded(by_index[packet.stream_index], packet)
    yield from decoded(video, None)


def _rate(video: av.VideoStream) -> float:
    return float(video.guessed_rate or video.average_rate or 25)


class _Pictures:
    """Encodes frames upright, small and at a steady rate."""

    def __init__(self, target: OutputContainer, source: av.VideoStream, seconds: int) -> None:
        self._source = source
        self._rate = min(max(round(_rate(source)), 10), 30)
        options = {"preset": "ultrafast", "crf": "25", "threads": "1"}
        self._stream: Any = target.add_stream("libx264", self._rate, options)
        self._converter = VideoReformatter()
        self._count, self._written = seconds * self._rate, 0
        self._packets: list[Any] = []
        self._held: av.VideoFrame | None = None

    @property
    def begun(self) -> bool:
        return self._held is not None

    def add(self, at: float, frame: av.VideoFrame) -> None:
        if self._held is None:
            self._display = display = Display.of(self._source, frame)
            self._screen = Screen(self._source, frame)
            self._scale = min(1, LONGER_SIDE_PX / max(display.width, display.height))
            coder = self._stream.codec_context
            coder.width = max(2, int(display.width * self._scale) // 2 * 2)
            coder.height = max(2, int(display.height * self._scale) // 2 * 2)
        else:
            self._show(self._held, until=min(round(at * self._rate), self._count))
        self._held = self._screen.fit(frame)

    def finish(self) -> list[Any]:
        if self._held is None:
            raise UnreadableError("no picture decodes")
        self._show(self._held, until=self._count)
        return [*self._packets, *self._stream.encode()]

    def _show(self, frame: av.VideoFrame, until: int) -> None:
        if until <= self._written:
            return
        small = self._converter.reformat(frame, *self._display.stored_size(self._scale), "bgr24")
        image: Any = small.to_ndarray()
        upright = av.VideoFrame.from_ndarray(self._display.upright(image), "bgr24")
        for upright.pts in range(self._written, until):
            self._packets += self._stream.encode(upright)
        self._written = until


class _Sound:
    """Lays sound out on a silent track, and encodes that."""

    def __init__(self, target: OutputContainer, seconds: int) -> None:
        self._stream: Any = target.add_stream("aac", SAMPLE_RATE, {"aac_coder": "fast"})
        self._length = seconds * SAMPLE_RATE
        self._track = np.zeros((2, self._length + 2 * OVERLAP), np.float32)
        self._resamplers: dict[tuple[str, str, int], av.AudioResampler] = {}
        self._cursor: int | None = None

    def add(self, at: float, frame: av.AudioFrame) -> None:
        due = round(at * SAMPLE_RATE) + OVERLAP
        # Time stamps are rounded, so frames go end to end unless they are well apart.
        if self._cursor is None or abs(due - self._cursor) > SAMPLE_RATE // 10:
            self._cursor = due
        kind = frame.format.name, frame.layout.name, frame.sample_rate
        if kind not in self._resamplers:
            self._resamplers[kind] = av.AudioResampler("fltp", "stereo", SAMPLE_RATE)
        frame.pts = None
        for part in self._resamplers[kind].resample(frame):
            samples = part.to_ndarray()[:, max(0, -self._cursor) :]
            room = self._track[:, max(0, self._cursor) :][:, : samples.shape[1]]
            room[:] = samples[:, : room.shape[1]]
            self._cursor += part.samples

    def finish(self) -> list[Any]:
        frame = av.AudioFrame.from_ndarray(np.nan_to_num(self._track), "fltp", "stereo")
        frame.sample_rate, frame.time_base = SAMPLE_RATE, Fraction(1, SAMPLE_RATE)
        frame.pts = -OVERLAP
        packets = [*self._stream.encode(frame), *self._stream.encode()]
        return [packet for packet in packets if 0 <= packet.pts < self._length]


def main(output: str, path: str, start: str, seconds: str) -> None:
    exit_with_parent()
    limit_memory(MEMORY_MB)
    try:
        with open(int(output), "wb") as file:
            convert(path, float(start), int(seconds), file)
    except (UnreadableError, av.FFmpegError, MemoryError) as error:
        sys.exit(f"Cannot convert {path!r}: {error}")


if __name__ == "__main__":
    main(*sys.argv[1:])
