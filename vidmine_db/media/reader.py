"""The one decoding pass over a file."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain

import av
import cv2
import numpy as np
from av.container import InputContainer

from vidmine_db.algorithms.signatures.registry import PICTURE, SCHEMES, SOUND, load_scheme
from vidmine_db.algorithms.signatures.scheme import Extractor, Listener, Signature
from vidmine_db.algorithms.signatures.skimming import Skimmer
from vidmine_db.errors import UnreadableError
from vidmine_db.media.container import (
    MAX_SECONDS,
    Clock,
    Packets,
    Path,
    check_length,
    declared_seconds,
    frame_rate,
    moving_pictures,
    open_container,
)
from vidmine_db.media.facts import Decoded, Facts, OnProgress
from vidmine_db.media.frames import Album, Display, Sampler, Screen
from vidmine_db.media.inventory import inventory_of
from vidmine_db.media.meters import DetailMeter, MiniatureMeter
from vidmine_db.media.picture_track import PictureTrack, SkimmedTrack, Timed
from vidmine_db.media.sound import SoundTrack

EARLY_S = 0.021
"""A frame this much too early still serves as the next sample, since stamps are rounded."""
MISSING_S, MISSING_SHARE = 1.0, 0.02
"""A file is reported as cut short when it lacks both this much time and this share."""
BATCH_FRAMES, BATCH_PIXELS = 16, 4_000_000
"""How much decoded video waits to be sampled. More saves little time, and takes memory."""
SHORTEST_SKIM_S = 60.0
"""A shorter video is read in full even if a skim is allowed: it has too few I-frames."""
SPARSEST_SKIM_S = 15.0
"""So is one with more seconds than this to each I-frame that shows something."""


def read_signatures(
    path: Path,
    schemes: Sequence[str],
    may_skim: bool = False,
    on_progress: OnProgress = None,
) -> Decoded:
    """Sign a file under a scheme of each medium that is wanted, in one pass over it."""
    if may_skim:
        # Whatever a skim cannot make sense of is left to a full reading.
        with suppress(UnreadableError):
            if skim := _skim(path, schemes, on_progress):
                return skim
    return _sign(path, schemes, False, on_progress)


def _skim(path: Path, schemes: Sequence[str], on_progress: OnProgress) -> Decoded | None:
    with _decoding(path) as container:
        if 0 < declared_seconds(container) < SHORTEST_SKIM_S:
            return None
    signatures, facts = skim = _sign(path, schemes, True, on_progress)
    keyframes = sum(len(signatures[it].seconds) for it in schemes if SCHEMES[it].medium == PICTURE)
    usable = facts and SHORTEST_SKIM_S <= facts.seconds <= SPARSEST_SKIM_S * keyframes
    return skim if usable else None


def _sign(path: Path, schemes: Sequence[str], skim: bool, on_progress: OnProgress) -> Decoded:
    names = {SCHEMES[name].medium: name for name in schemes}
    listener = load_scheme(names[SOUND]).extractor() if SOUND in names else None
    signatures, facts = {}, None
    if PICTURE in names:
        extractor = Skimmer() if skim else load_scheme(names[PICTURE]).extractor()
        signatures[names[PICTURE]], facts = read_video(path, extractor, on_progress, listener)
    else:
        with _decoding(path) as container:
            SoundTrack(container, listener).read_alone(on_progress)
    if listener and (not facts or facts.has_sound):
        signatures[names[SOUND]] = listener.finish()
    return Decoded(signatures, facts)


def read_video(
    path: Path,
    extractor: Extractor,
    on_progress: OnProgress = None,
    listener: Listener | None = None,
) -> tuple[Signature, Facts]:
    """Decode a video once, feeding samples of its luma to `extractor` and its sound to `listener`.

    `on_progress` gets the seconds decoded so far, about once a second of video.
    Raises `UnreadableError` when the file holds no moving pictures or is past a limit.
    """
    with _decoding(path) as container:
        if not 0 < declared_seconds(container) <= MAX_SECONDS:
            _check_true_length(path, on_progress)
        return _Reading(container, extractor, listener, on_progress).run()


@contextmanager
def _decoding(path: Path) -> Iterator[InputContainer]:
    # The workers already fill the cores.
    cv2.setNumThreads(1)
    try:
        with open_container(path) as container:
            yield container
    except (av.FFmpegError, OSError) as error:
        raise UnreadableError(f"cannot be decoded: {error.strerror}") from error


def rehearse(scheme: str) -> None:
    """Run a scheme's code on made-up input, so that a fault here is surely no file's."""
    extractor, rng = load_scheme(scheme).extractor(), np.random.default_rng(0)
    if SCHEMES[scheme].medium == SOUND:
        extractor.feed(rng.random(extractor.rate, np.float32))
        extractor.finish()
        return
    detail, miniatures = DetailMeter(), MiniatureMeter()
    for second, blocks in enumerate(rng.integers(256, size=(3, 9, 16))):
        luma = blocks.astype(np.uint8).repeat(16, 0).repeat(16, 1)
        detail.feed(luma)
        miniatures.feed(second, luma)
        extractor.feed(second, luma)
    extractor.finish(3.0)


def _check_true_length(path: Path, on_progress: OnProgress) -> None:
    """Headers lie, so look for a packet past the limit before refusing. It takes no decoding."""
    with open_container(path) as container:
        stream = moving_pictures(container)
        clock = Clock(container, stream)
        try:
            if declared_seconds(container):
                container.seek((container.start_time or 0) + MAX_SECONDS * av.time_base)
        except av.FFmpegError:
            return  # The decoding pass checks every frame's time as well.
        for packet in Packets(container, [stream]):
            check_length(clock.place(packet.dts, 0.0))
            if on_progress:
                on_progress(0.0)


class _Reading:
    """One file on its way through the decoders, the extractor and the meters."""

    def __init__(
        self,
        container: InputContainer,
        extractor: Extractor,
        listener: Listener | None,
        on_progress: OnProgress,
    ) -> None:
        self._container = container
        self._extractor = extractor
        self._on_progress = on_progress
        self._inventory = inventory_of(container)
        self._skims = isinstance(extractor, Skimmer)
        self._video = (SkimmedTrack if self._skims else PictureTrack)(container, extractor.interval)
        self._sound = SoundTrack(container, listener)
        streams = [track.stream for track in (self._video, self._sound) if track.stream]
        self._packets = Packets(container, streams)

    def run(self) -> tuple[Signature, Facts]:
        stream, frames = self._video.stream, self._frames()
        first = next(frames, None)
        if first is None:
            raise UnreadableError(
                "no picture decodes: the video is damaged, cut short, or past 8192x4352 pixels"
            )
        display = Display.of(stream, first[1])
        screen = Screen(stream, first[1])
        sampler = Sampler(display, self._extractor.width)
        album = Album(display, declared_seconds(self._container))
        detail, miniatures = DetailMeter(), MiniatureMeter()
        measured = -1
        for batch in _batches(chain([first], frames), self._extractor.interval):
            samples = []
            for seconds, decoded in batch:
                frame = screen.fit(decoded)
                luma = sampler.luma(frame)
                samples.append((seconds, sampler.sample(luma)))
                album.offer(seconds, frame)
                if int(seconds) > measured:
                    measured = int(seconds)
                    detail.feed(luma)
                    if self._on_progress:
                        self._on_progress(seconds)
            for sample in () if self._skims else samples:
                miniatures.feed(*sample)
            for sample in samples:
                self._extractor.feed(*sample)

        length = max(self._video.end, self._sound.end)
        check_length(length)
        return self._extractor.finish(length), Facts(
            seconds=length,
            width=display.width,
            height=display.height,
            codec=stream.codec_context.codec.canonical_name,
            frame_rate=frame_rate(self._container, stream),
            detail=detail.finish(),
            miniatures=miniatures.finish(length),
            has_sound=self._sound.audible,
            pictures=album.finish(),
            inventory=self._inventory,
            problem=self._problem(length),
            skimmed=self._skims,
        )

    def _frames(self) -> Iterator[Timed]:
        """Yield the pictures with their times, and decode the sound on the way."""
        video, sound, index = self._video, self._sound, self._video.stream.index
        for packet in self._packets:
            if packet.stream_index == index:
                yield from video.decode(packet)
            else:
                sound.take(packet)
        yield from video.finish()
        sound.finish()

    def _problem(self, length: float) -> str | None:
        declared = declared_seconds(self._container)
        # Some containers count their duration from zero and not from the first frame.
        missing = declared - length - max(self._container.start_time or 0, 0) / av.time_base
        if missing > max(MISSING_S, MISSING_SHARE * declared):
            return f"cut short: {length:.1f} s decode of the {declared:.1f} s that it declares"
        damaged = self._video.damaged or self._packets.broken
        return "damaged or cut short: some frames do not decode" if damaged else None


def _batches(frames: Iterable[Timed], interval: float) -> Iterator[list[Timed]]:
    """The frames that are due as samples, several at a time.

    Decoding a frame empties the processor's caches of all other code, so turns had better be few.
    """
    batch: list[Timed] = []
    due, pixels = 0.0, 0
    for seconds, frame in frames:
        if seconds >= due:
            batch.append((seconds, frame))
            due, pixels = _next_sample(seconds, interval), pixels + frame.width * frame.height
            if pixels >= BATCH_PIXELS or len(batch) >= BATCH_FRAMES:
                yield batch
                batch, pixels = [], 0
    yield batch


def _next_sample(seconds: float, interval: float) -> float:
    """When the sample after the one at `seconds` is due: on a grid, so that errors do not add."""
    if interval <= EARLY_S:
        return math.nextafter(seconds, math.inf)
    return (math.floor((seconds + EARLY_S) / interval) + 1) * interval - EARLY_S
