"""A file's sound as a scheme hears it: one channel at one rate, on the player's clock."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import av
import numpy as np
from av.container import InputContainer

from vidmine_db.algorithms.signatures.scheme import Listener
from vidmine_db.media.container import Clock, Packet, Packets, check_length

BATCH_S = 4.0
"""Sound is converted this much at a time, which costs far less than frame by frame."""
SLIP_S = 0.03
"""A frame whose stamp is off by less than this follows on from the last, as stamps are rounded."""


class SoundTrack:
    """Decodes the track that a player would play, and feeds it to a listener if there is one."""

    def __init__(self, container: InputContainer, listener: Listener | None) -> None:
        best: Any = container.streams.best("audio")
        self.stream = best if best is not None and best.codec_context is not None else None
        self.end = 0.0
        """How many seconds have been decoded."""
        self._container = container
        self._clock = self.stream and Clock(container, self.stream)
        self._feed = Feed(listener.rate, lambda it: listener.feed(it[0])) if listener else None

    def decode(self, packet: Packet) -> Iterator[tuple[float, av.AudioFrame]]:
        """Yield a packet's frames, each with the time of its middle. Damage is passed over."""
        assert self.stream and self._clock
        try:
            frames = self.stream.codec_context.decode(packet)
        except av.FFmpegError:
            return
        for frame in frames:
            length = frame.samples / (frame.sample_rate or math.inf)
            seconds = self._clock.place(frame.pts, length)
            check_length(seconds)
            self.end = max(self.end, seconds + length)
            if self._feed and length:
                self._feed.add(seconds, frame)
            yield seconds + length / 2, frame

    def finish(self) -> None:
        """Hand the listener what is left."""
        if self._feed:
            self._feed.drain()

    def read_alone(self, on_progress: Callable[[float], None] | None) -> None:
        """Go through the whole file, and decode no picture."""
        for packet in Packets(self._container, [self.stream]) if self.stream else ():
            for seconds, _ in self.decode(packet):
                if on_progress:
                    on_progress(seconds)
        self.finish()


class Feed:
    """Resamples stretches of frames that have one format and no gap between them."""

    def __init__(self, rate: int, take: Callable[[Any], None], layout: Any = "mono") -> None:
        """`take` gets all samples from time 0 on, in pieces with a row for each channel."""
        self._rate, self._take, self._layout = rate, take, layout
        self._format: tuple[str, str, int] | None = None
        self._expected = 0.0
        # Counts of samples at that rate: where the next belongs, and how many it has.
        self._position = self._fed = 0

    def add(self, seconds: float, frame: av.AudioFrame) -> None:
        form = frame.format.name, frame.layout.name, frame.sample_rate
        if form != self._format or abs(seconds - self._expected) > SLIP_S:
            self.drain()
            self._waiting = av.AudioFifo()
            self._resampler = av.AudioResampler("fltp", self._layout, self._rate)
            self._format, self._expected = form, seconds
            self._position = round(seconds * self._rate)
        frame.pts = None  # The queue would insist on stamps that count samples exactly.
        self._waiting.write(frame)
        self._expected += frame.samples / frame.sample_rate
        if self._waiting.samples >= BATCH_S * frame.sample_rate:
            self._convert(self._waiting.read())

    def drain(self) -> None:
        if self._format:
            if self._waiting.samples:
                self._convert(self._waiting.read())
            self._convert(None)
            self._format = None

    def _convert(self, frame: av.AudioFrame | None) -> None:
        # Channels that FFmpeg cannot mix are no reason to refuse the pictures.
        with suppress(av.FFmpegError):
            for converted in self._resampler.resample(frame):
                self._pass_on(np.nan_to_num(converted.to_ndarray()).clip(-4, 4))

    def _pass_on(self, samples: Any) -> None:
        """Fill a gap with silence, and leave out what overlaps."""
        while (gap := self._position - self._fed) > 0:
            silence = np.zeros((len(samples), min(gap, round(BATCH_S * self._rate))), np.float32)
            self._take(silence)
            self._fed += silence.shape[1]
        self._take(samples[:, -gap:])
        self._position += samples.shape[1]
        self._fed = max(self._fed, self._position)
