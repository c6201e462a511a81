"""Opening a file as a video and nothing else, and reading its packets on a player's clock."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO, TypeAlias

import av
from av.container import InputContainer
from av.format import Flags
from av.stream import Disposition

from vidmine_db.errors import UnreadableError

MAX_PIXELS = 8192 * 4352
"""The largest frame: 8K, and the most that any level of H.264 or HEVC allows."""
MAX_SECONDS = 24 * 3600
"""The longest video. Its signature is about 110 MB."""
LONGEST_PAUSE_S = 10.0
"""In a broadcast stream, a longer jump of the time stamps is a splice, which players close up."""
BROADCAST_RUN_UP_S = 10.0
"""A broadcast stream has no index, so a seek may miss its keyframe, and must be this much early."""
SLOWEST_RATE, FEWEST_FRAMES = 2, 5
"""A track with fewer frames a second, or in all, is stills. It is read only if no track moves."""
READ_AHEAD, LARGE_PACKET = 64, 1 << 18
"""Packets are read this many in a row, which keeps the demuxer in the cache, unless so large."""

# Self-contained formats only. Playlists, concat scripts and image sequences name other files.
CONTAINERS = (
    "apng,asf,av1,avi,bink,cavsvideo,dirac,dv,flv,gif,gxf,h263,h264,hevc,ivf,live_flv,m4v,matroska,"
    "mjpeg,mov,mpeg,mpegts,mpegvideo,mxf,nsv,nut,nuv,obu,ogg,rm,smk,swf,vc1,vvc,wtv,yuv4mpegpipe,"
    # Sound formats are opened so that the refusal can say what the file is.
    "aac,flac,mp3,wav"
)
OPTIONS = {
    "format_whitelist": CONTAINERS,
    "protocol_whitelist": "none",
}
# For the decoders that FFmpeg runs, and then discards, to learn the streams' parameters.
PROBING = {
    "max_pixels": str(MAX_PIXELS),
    "threads": "1",
    "skip_loop_filter": "all",
    "skip_frame": "noref",
}
# PyAV 18, the last for Python 3.11, raises on a tag that is not UTF-8 unless it is told not to.
ANY_TAGS: dict[str, Any] = {"metadata_errors": "replace"} if av.__version__ < "19" else {}
STILLS = Disposition.attached_pic | Disposition.timed_thumbnails

Path = str | bytes | os.PathLike[str]
Packet: TypeAlias = "av.Packet[Any]"


@contextmanager
def open_container(path: Path) -> Iterator[InputContainer]:
    """Open by descriptor, so that FFmpeg never reads a name as a URL or trusts its extension."""
    with _open_file(path) as file:
        try:
            container = av.open(file, "r", container_options=OPTIONS, options=PROBING, **ANY_TAGS)
        except (av.FFmpegError, OSError) as error:
            raise UnreadableError(
                "not a video file, or one cut short or damaged before its first picture"
            ) from error
        with container:
            yield container


def _open_file(path: Path) -> BinaryIO:
    try:
        # Without O_NONBLOCK, opening a named pipe waits for a writer.
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    except OSError as error:
        raise UnreadableError(f"cannot be opened: {error.strerror}") from error
    status = os.fstat(descriptor)
    regular = stat.S_ISREG(status.st_mode)
    if regular and status.st_size:
        return open(descriptor, "rb", buffering=0)
    os.close(descriptor)
    raise UnreadableError("the file is empty" if regular else "not a regular file")


def moving_pictures(container: InputContainer) -> av.VideoStream:
    """Choose the stream that a player would show."""
    streams = [stream for stream in container.streams.video if not stream.disposition & STILLS]
    if not streams:
        held = "sound" if container.streams.audio else "no sound"
        cover = " and cover art" if container.streams.video else ""
        raise UnreadableError(f"no moving pictures: the file holds {held}{cover}")
    streams = [stream for stream in streams if stream.codec_context is not None]
    if not streams:
        raise UnreadableError("no decoder for this video's codec")
    streams = [stream for stream in streams if _moves(container, stream)] or streams
    streams = [stream for stream in streams if stream.disposition & Disposition.default] or streams
    stream = max(streams, key=lambda stream: stream.codec_context.width)
    check_frame_size(stream.codec_context.width, stream.codec_context.height)
    return stream


def _moves(container: InputContainer, stream: av.VideoStream) -> bool:
    # `frames` is 0 where the container does not count them.
    return frame_rate(container, stream) >= SLOWEST_RATE and not 0 < stream.frames < FEWEST_FRAMES


def frame_rate(container: InputContainer, stream: av.VideoStream) -> float:
    """The mean frames a second."""
    # A raw stream has no time stamps to average, and FFmpeg gives a constant: 25, or 60,000 for DV.
    raw = Flags.no_timestamps in Flags(container.format.flags) or container.format.name == "dv"
    average = None if raw else stream.average_rate
    return float(average or stream.guessed_rate or stream.average_rate or 25)


def check_frame_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise UnreadableError(f"frames of {width}x{height} are past the limit of 8192x4352 pixels")


def check_length(seconds: float) -> None:
    if seconds > MAX_SECONDS:
        raise UnreadableError(f"longer than the limit of {MAX_SECONDS // 3600} hours; split it")


def declared_seconds(container: InputContainer) -> float:
    """The length in the header, which may be false; 0 when there is none."""
    return max(container.duration or 0, 0) / av.time_base


def seek_before(container: InputContainer, seconds: float) -> None:
    """Go to where decoding must start to reach a time. What cannot seek stays at its start."""
    flags = Flags(container.format.flags)
    seconds -= BROADCAST_RUN_UP_S if Flags.ts_discont in flags else 0
    if seconds > 0 and Flags.no_timestamps not in flags:
        with suppress(av.FFmpegError):
            container.seek((container.start_time or 0) + int(seconds * av.time_base))


class Packets:
    """The packets of some streams, up to the end of the file or to damage that stops reading."""

    def __init__(self, container: InputContainer, streams: list[Any]) -> None:
        self._packets = container.demux(streams)
        self.broken = False

    def __iter__(self) -> Iterator[Packet]:
        ahead: list[Packet] = []
        try:
            for packet in self._packets:
                # Theora repeats a frame with an empty packet, which a decoder takes for the end.
                if packet.size:
                    self.broken |= packet.is_corrupt
                    ahead.append(packet)
                    if len(ahead) == READ_AHEAD or packet.size > LARGE_PACKET:
                        yield from ahead
                        ahead.clear()
        except (av.FFmpegError, IndexError):  # PyAV's IndexError: a stream appeared in mid-file.
            self.broken = True
        yield from ahead


class Clock:
    """Turns one stream's time stamps into seconds as a player shows them."""

    def __init__(self, container: InputContainer, stream: Any) -> None:
        self._tick = float(stream.time_base)
        self._origin = (container.start_time or 0) / av.time_base
        self._spliced = Flags.ts_discont in Flags(container.format.flags)
        self._last: float | None = None

    def stamp(self, ticks: int) -> float:
        return ticks * self._tick - self._origin

    def place(self, ticks: int | None, step: float) -> float:
        """Time the next frame. It comes `step` seconds after the last if its stamp is no use."""
        expected = 0.0 if self._last is None else self._last + step
        seconds = expected if ticks is None else self.stamp(ticks)
        if self._last is not None:
            jump = seconds - self._last
            if jump < -1 or (self._spliced and jump > LONGEST_PAUSE_S):
                self._origin += seconds - expected
                seconds = expected
        self._last = max(seconds, self._last or 0.0)
        return self._last
