"""Finding the very frame that an image shows, among a few seconds of a file."""

from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate, chain
from typing import NamedTuple

import cv2
import numpy as np
from av.container import InputContainer

from vidmine_db.algorithms.signatures.default.stills.pixels import Frame, Warp, best_frame
from vidmine_db.media.container import (
    Clock,
    Packet,
    Packets,
    Path,
    frame_rate,
    moving_pictures,
    open_container,
    seek_before,
)
from vidmine_db.media.facts import OnProgress
from vidmine_db.media.frames import Display, Image, Sampler, Screen
from vidmine_db.media.picture_track import HASTY_INTERVAL_S, PictureTrack, Timed

FIND_FRAME = "vidmine_db.media.finding:find_frame"
FRAME_S, PIXEL_S, BYTE_S = 4e-4, 7e-10, 4e-8
"""About the CPU seconds that a frame takes, with each of its pixels and stored bytes. A budget goes
by these and not by the clock, so that the answer is the same on a busy machine."""
HASTY_PIXELS = 600_000
"""Larger frames are decoded with short cuts, whose errors are lost in scaling them down."""
SAMPLE_PX = 256
"""Frames are halved while they stay at least this wide."""
AROUND_S = 0.2
"""A search must get this far on both sides of the likeliest time, or it is not worth making."""
MOST_LISTED = 5
"""Times the frames that the budget allows. It bounds the reading where I-frames are rare."""


class Search(NamedTuple):
    """An image, how a frame lies in it at its likeliest time, and the times to look among."""

    image: Image
    to_image: Warp
    likeliest: float
    start: float
    end: float


def find_frame(
    path: Path, search: Search, budget: float, on_progress: OnProgress = None
) -> tuple[float, tuple[float, Frame] | None]:
    """Gives what it took of a budget of CPU seconds, and the best frame with its time.

    There is none if the budget does not reach from an I-frame to the likeliest time.
    """
    cv2.setNumThreads(1)
    with open_container(path) as container:
        coder = moving_pictures(container).codec_context
        hasty = coder.width * coder.height > HASTY_PIXELS
        track = PictureTrack(container, HASTY_INTERVAL_S if hasty else 0.0)
        packets, cost = _affordable(container, track, search, budget)
        samples = list(_samples(track, packets, search))
    if not samples:
        return cost, None
    times, frames = zip(*samples, strict=True)
    start = int(np.abs(np.subtract(times, search.likeliest)).argmin())
    frame = best_frame(search.image, search.to_image, frames, start)
    return cost, (times[frame.at], frame) if frame else None


def _affordable(
    container: InputContainer, track: PictureTrack, search: Search, budget: float
) -> tuple[list[Packet], float]:
    """As many packets as the budget allows, from an I-frame to past the likeliest time."""
    stream, coder = track.stream, track.stream.codec_context
    each, step = FRAME_S + PIXEL_S * coder.width * coder.height, 1 / frame_rate(container, stream)
    reach = budget / each * step
    start = max(search.start, search.likeliest - reach / 2)
    seek_before(container, start)
    packets: list[Packet] = []
    clock, times = Clock(container, stream), []
    for packet in Packets(container, [stream]):
        if len(packets) > MOST_LISTED * budget / each:
            return [], 0.0
        packets.append(packet)
        times.append(clock.place(packet.pts if packet.dts is None else packet.dts, step))
        if times[-1] > min(search.end, search.likeliest + reach):
            break
    spent = [0.0, *accumulate(each + BYTE_S * packet.size for packet in packets)]
    needed = bisect(times, search.likeliest + AROUND_S)
    early = packets[: bisect(times, max(search.likeliest - AROUND_S, 0))]
    entries = [at for at, packet in enumerate(early) if packet.is_keyframe]
    for at in entries[max(0, bisect(entries, start, key=times.__getitem__) - 1) :]:
        if (stop := bisect(spent, spent[at] + budget) - 1) >= needed:
            return packets[at:stop], spent[stop] - spent[at]
    return [], 0.0


def _samples(
    track: PictureTrack, packets: list[Packet], search: Search
) -> Iterator[tuple[float, Image]]:
    frames = _frames(track, packets)
    if not (first := next(frames, None)):
        return
    screen = Screen(track.stream, first[1])
    sampler = Sampler(Display.of(track.stream, first[1]), SAMPLE_PX)
    for seconds, frame in chain([first], frames):
        if search.start <= seconds <= search.end:
            yield seconds, sampler.sample(sampler.luma(screen.fit(frame)))


def _frames(track: PictureTrack, packets: list[Packet]) -> Iterator[Timed]:
    for packet in packets:
        yield from track.decode(packet)
    yield from track.finish()
