"""A file that is being decoded in full for a comparison."""

import hashlib
import math
from collections.abc import Callable, Iterator
from itertools import chain, islice
from statistics import fmean
from typing import Any, cast

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.sidedata.encparams import VideoEncParamsType
from av.video.plane import VideoPlane
from av.video.reformatter import ColorRange, VideoReformatter

from vidmine_db.algorithms.duplicates.differences import Levels
from vidmine_db.errors import UnreadableError
from vidmine_db.media.comparing.tracks import HeardTrack
from vidmine_db.media.container import (
    MAX_PIXELS,
    Clock,
    Packet,
    Packets,
    frame_rate,
    moving_pictures,
)
from vidmine_db.media.frames import PLANAR_8_BIT, PLANAR_10_BIT, Display, Image
from vidmine_db.media.inventory import inventory_of
from vidmine_db.media.meters import cell_means

FULL_RANGE = int(ColorRange.JPEG)
CELLS, COLOUR_CELLS = 64, 32
"""Every frame is compared in so many cells along each side, and its colours in so many."""
BATCH_FRAMES, BATCH_PIXELS = 32, 8_000_000
SAMPLED_BLOCKS = 47
REACH_S, MOST_REACH = 0.2, 12
"""A frame is looked for this far from where it is due, but among no more frames on each side."""


class Shown:
    """A decoded frame. Its planes are as stored, and its cells are upright."""

    __slots__ = ("_deep", "_display", "_frame", "_full_range", "cells", "luma", "seconds")

    def __init__(
        self, seconds: float, frame: av.VideoFrame, display: Display, *, deep: bool
    ) -> None:
        """It is `deep` if it has 10 bits."""
        self.seconds, self._frame, self._display, self._deep = seconds, frame, display, deep
        self._full_range = frame.color_range == FULL_RANGE
        rows, width = self._plane(0)
        self.luma = rows[:, :width]
        self.cells = self.levels(cell_means(rows, width, CELLS))

    def colours(self) -> Levels:
        """The cells of its two colour planes, one above the other."""
        planes = (cell_means(*self._plane(index), COLOUR_CELLS) for index in (1, 2))
        return np.concatenate([self.levels(plane, colour=True) for plane in planes])

    def step(self) -> float | None:
        """The usual step to which its encoder rounded coefficients. Only H.264 tells it."""
        coding: Any = self._frame.side_data.get("VIDEO_ENC_PARAMS")
        if coding is None or coding.codec_type != VideoEncParamsType.H264 or self._deep:
            return None
        blocks = np.linspace(0, coding.nb_blocks - 1, SAMPLED_BLOCKS).astype(int).tolist()
        quantiser = coding.qp + fmean(coding.block_params(it).delta_qp for it in blocks)
        return float(0.625 * 2 ** (quantiser / 6))

    def levels(self, plane: Any, *, colour: bool = False) -> Levels:
        """One of its planes, or a mean of such, upright and in the limited range of video."""
        levels = np.asarray(self._display.upright(plane), np.float32)
        if not self._full_range:
            return levels
        return cast(Levels, levels * np.float32((224 if colour else 219) / 255) + np.float32(16))

    def _plane(self, index: int) -> tuple[Image, int]:
        """Its rows with their padding, and their width without."""
        plane: Any = VideoPlane(self._frame, index)
        rows = np.ndarray((plane.height, plane.line_size), np.uint8, plane)
        if self._deep:
            # FFmpeg's own conversion dithers, which would look like grain.
            rows = cv2.convertScaleAbs(rows.view(np.uint16), alpha=0.25)
        return cast(Image, rows), plane.width


class Playback:
    """Yields a file's frames. On the way it decodes the sound and hashes all other tracks."""

    def __init__(
        self,
        container: InputContainer,
        on_progress: Callable[[], None],
        like: "Playback | None" = None,
    ) -> None:
        """Sound is resampled to the rates of `like`."""
        self.inventory = inventory_of(container)
        self._container, self._on_progress = container, on_progress
        self._video = moving_pictures(container)
        self._video.codec_context.thread_count = 1
        self._video.codec_context.options = {
            "max_pixels": str(MAX_PIXELS),
            "export_side_data": "venc_params",
        }
        self.rate = frame_rate(container, self._video)
        self.reach = max(1.5 / self.rate, min(REACH_S, MOST_REACH / self.rate))
        self.window_length = 2 * math.ceil(self.reach * self.rate) + 2
        rates = iter([track.rate for track in like.sounds.values()] if like else ())
        self.sounds: dict[int, HeardTrack] = {
            stream.index: HeardTrack(container, stream, next(rates, None))
            for stream in container.streams.audio
            if stream.codec_context
        }
        self.digests = {
            stream.index: hashlib.sha256()
            for stream in container.streams
            if stream.index != self._video.index and stream.index not in self.sounds
        }
        self.damaged_at: float | None = None
        self.ended = False
        self._seconds = 0.0
        self._converter = VideoReformatter()

        decoded = self._decode()
        self.first = next(decoded, None) or _no_picture()
        self.display = Display.of(self._video, self.first[1])
        self.frames = self._in_batches(chain([self.first], decoded))

    def _in_batches(self, decoded: Iterator[tuple[float, av.VideoFrame]]) -> Iterator[Shown]:
        """Decoding empties the processor's caches of all other code, so turns had better be few."""
        count = max(
            1, min(BATCH_FRAMES, BATCH_PIXELS // (self.display.width * self.display.height))
        )
        while batch := [self._shown(*it) for it in islice(decoded, count)]:
            yield from batch

    def _shown(self, seconds: float, frame: av.VideoFrame) -> Shown:
        name = frame.format.name
        if name not in PLANAR_8_BIT and name not in PLANAR_10_BIT:
            frame = self._converter.reformat(frame, format="yuv420p", threads=1)
        return Shown(seconds, frame, self.display, deep=name in PLANAR_10_BIT)

    def _decode(self) -> Iterator[tuple[float, av.VideoFrame]]:
        clock, index = Clock(self._container, self._video), self._video.index
        packets = Packets(self._container, list(self._container.streams))
        for packet in packets:
            if packet.stream_index == index:
                self._on_progress()
                yield from self._pictures(clock, packet)
            elif track := self.sounds.get(packet.stream_index):
                self._note_damage(not track.feed(packet))
            elif digest := self.digests.get(packet.stream_index):
                digest.update(bytes(packet))
        yield from self._pictures(clock, None)
        for track in self.sounds.values():
            track.feed(None)
        self._note_damage(packets.broken)
        self.ended = True

    def _pictures(
        self, clock: Clock, packet: "Packet | None"
    ) -> Iterator[tuple[float, av.VideoFrame]]:
        try:
            frames = self._video.codec_context.decode(packet)
        except av.FFmpegError:
            self._note_damage(True)
            return
        for frame in frames:
            self._seconds = clock.place(frame.pts, 1 / self.rate)
            self._note_damage(frame.is_corrupt)
            yield self._seconds, frame

    def _note_damage(self, damaged: bool) -> None:
        if damaged and self.damaged_at is None:
            self.damaged_at = self._seconds


def _no_picture() -> tuple[float, av.VideoFrame]:
    raise UnreadableError("no picture decodes")
