"""A file's sound as a scheme hears it: one channel at one rate, on the player's clock."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import av
import numpy as np
from av.container import InputContainer

from vidmine_db.algorithms.signatures.scheme import Listener
from vidmine_db.media.container import Clock, Packet, Packets, check_length
from vidmine_db.media.facts import OnProgress
from vidmine_db.media.meters import is_audible

BATCH_S = 4.0
"""Sound is converted this much at a time, which costs far less than frame by frame."""
BATCH_PACKETS = 128
"""It is decoded this many packets at a time, which is about three seconds."""
LAST_PACKETS = 16
"""Without a listener, so many are sure to be decoded at the end."""
SLIP_S = 0.03
"""A frame whose stamp is off by less than this follows on from the last, as stamps are rounded."""


class SoundTrack:
    """Decodes the track that a player would play, and feeds it to a listener if there is one."""

    def __init__(self, container: InputContainer, listener: Listener | None) -> None:
        best: Any = container.streams.best("audio")
        self.stream = best if best is not None and best.codec_context is not None else None
        self.end = 0.0
        """How many seconds have been decoded."""
        self.audible = False
        self._container = container
        self._packets: list[Packet] = []
        self._clock = self.stream and Clock(container, self.stream)
        self._feed = Feed(listener.rate, lambda it: listener.feed(it[0])) if listener else None

    def take(self, packet: Packet) -> None:
        """Take the next packet. It waits for others, so that the decoder stays in the cache."""
        self._packets.append(packet)
        if len(self._packets) < BATCH_PACKETS:
            return
        if self._feed or not self.audible or not self._clock or packet.pts is None:
            self._decode()
            return
        # All that is left to learn is where the sound ends, which its last packets tell.
        passed, self._packets = self._packets[:-LAST_PACKETS], self._packets[-LAST_PACKETS:]
        step = float((packet.duration or 0) * (packet.time_base or 0))
        for it in passed:
            self.end = max(self.end, self._clock.place(it.pts, step))

    def finish(self) -> None:
        """Hand the listener what is left."""
        self._decode()
        if self._feed:
            self._feed.drain()

    def read_alone(self, on_progress: OnProgress) -> None:
        """Go through the whole file, and decode no picture."""
        for packet in Packets(self._container, [self.stream]) if self.stream else ():
            self.take(packet)
            if on_progress:
                on_progress(self.end)
        self.finish()

    def _decode(self) -> None:
        """Damage is passed over."""
        packets, self._packets = self._packets, []
        if not self.stream or not self._clock:
            return
        decode, place, feed = self.stream.codec_context.decode, self._clock.place, self._feed
        for packet in packets:
            try:
                frames = decode(packet)
            except av.FFmpegError:
                continue
            for frame in frames:
                length = frame.samples / (frame.sample_rate or math.inf)
                seconds = place(frame.pts, length)
                check_length(seconds)
                self.end = max(self.end, seconds + length)
                self.audible = self.audible or is_audible(frame)
                if feed and length:
                    feed.add(seconds, frame)


class Feed:
    """Resamples stretches of frames that have one format and no gap between them."""

    def __init__(self, rate: int, take: Callable[[Any], None], layout: Any = "mono") -> None:
        """`take` gets all samples from time 0 on, in pieces with a row for each channel."""
        self._rate, self._take, self._layout = rate, take, layout
        self._waiting: av.AudioFifo | None = None
        self._expected = self._converted = 0.0
        # Counts of samples at that rate: where the next belongs, and how many it has.
        self._position = self._fed = 0

    def add(self, seconds: float, frame: av.AudioFrame) -> None:
        frame.pts = None  # The queue would insist on stamps that count samples exactly.
        if self._waiting is None or abs(seconds - self._expected) > SLIP_S:
            self._restart(seconds, frame)
        else:
            try:
                self._waiting.write(frame)
            except ValueError:  # The format has changed.
                self._restart(seconds, frame)
        self._expected += frame.samples / frame.sample_rate
        if self._waiting is not None and self._expected - self._converted >= BATCH_S:
            self._converted = self._expected
            self._convert(self._waiting.read())

    def drain(self) -> None:
        if self._waiting is not None:
            if self._waiting.samples:
                self._convert(self._waiting.read())
            self._convert(None)
            self._waiting = None

    def _restart(self, seconds: float, frame: av.AudioFrame) -> None:
        self.drain()
        self._waiting = av.AudioFifo()
        self._waiting.write(frame)
        self._resampler = av.AudioResampler("fltp", self._layout, self._rate)
        self._expected = self._converted = seconds
        self._position = round(seconds * self._rate)

    def _convert(self, frame: av.AudioFrame | None) -> None:
        # Channels that FFmpeg cannot mix are no reason to refuse the pictures.
        with suppress(av.FFmpegError):
            for converted in self._resampler.resample(frame):
                samples = converted.to_ndarray().clip(-4, 4)
                samples[np.isnan(samples)] = 0
                self._pass_on(samples)

    def _pass_on(self, samples: Any) -> None:
        """Fill a gap with silence, and leave out what overlaps."""
        while (gap := self._position - self._fed) > 0:
            silence = np.zeros((len(samples), min(gap, round(BATCH_S * self._rate))), np.float32)
            self._take(silence)
            self._fed += silence.shape[1]
        self._take(samples[:, -gap:])
        self._position += samples.shape[1]
        self._fed = max(self._fed, self._position)
