"""From decoded frames to upright pictures with square pixels."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Self, cast

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from vidmine_db.media.facts import Picture

Image = NDArray[np.uint8]

PICTURE_PX = 320
"""The longer side of a stored picture."""
PICTURES = 4
"""How many pictures a video of true declared length gets. Others get up to twice as many."""
JPEG_QUALITY = 70
WIDEST_PIXEL = 8.0
"""A pixel aspect ratio beyond this is a damaged header, and pixels are taken as square."""
SAME_SHAPE = 1.1
"""A frame is stretched by up to this factor to fill the screen. Past it, it gets bars."""

# FFmpeg's numbers for the colour matrices that its scaler accepts. It refuses YCgCo and others.
CONVERTIBLE_MATRICES, UNSPECIFIED_MATRIX = {0, 1, 2, 4, 5, 6, 7, 9}, 2
PLANAR_8_BIT = {f"yuv{j}{s}p" for j in ("", "j", "a") for s in (410, 411, 420, 422, 440, 444)}
PLANAR_10_BIT = {f"yuv{sampling}p10le" for sampling in (420, 422, 444)}


@dataclass(frozen=True)
class Display:
    """How a player presents a stream's frames."""

    width: int
    height: int
    transposed: bool
    flip_x: bool
    flip_y: bool

    @classmethod
    def of(cls, stream: av.VideoStream, frame: av.VideoFrame) -> Self:
        pixel = _pixel_aspect(stream.sample_aspect_ratio)
        width, height = max(1, round(frame.width * pixel)), frame.height
        matrix = frame.side_data.get("DISPLAYMATRIX")
        if matrix is None:
            return cls(width, height, False, False, False)
        # `frame.rotation` loses reflections. A stored (x, y) is shown at (ax + cy, bx + dy).
        a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
        if abs(a) >= abs(b):
            return cls(width, height, False, a < 0, d < 0)
        return cls(height, width, True, c < 0, b < 0)

    def stored_size(self, scale: float) -> tuple[int, int]:
        """The width and height that `upright` turns into the displayed size times `scale`."""
        width, height = max(1, int(self.width * scale)), max(1, int(self.height * scale))
        return (height, width) if self.transposed else (width, height)

    def upright(self, image: Image) -> Image:
        if self.transposed:
            image = cast(Image, cv2.transpose(image))
        if self.flip_x:
            image = cast(Image, cv2.flip(image, 1))
        if self.flip_y:
            image = cast(Image, cv2.flip(image, 0))
        return image


def _pixel_aspect(declared: Fraction | None) -> float:
    pixel = float(declared or 1)
    return pixel if 1 / WIDEST_PIXEL <= pixel <= WIDEST_PIXEL else 1.0


class Screen:
    """A player's window, which keeps the shape of a stream's first frame."""

    def __init__(self, stream: av.VideoStream, first: av.VideoFrame) -> None:
        self._stream = stream
        self._size = first.width, first.height
        self._aspect = first.width * _pixel_aspect(stream.sample_aspect_ratio) / first.height
        self._converter = VideoReformatter()
        # For each size of frame, how many times wider in shape than the screen it is.
        self._wider = {self._size: 1.0}

    def fit(self, frame: av.VideoFrame) -> av.VideoFrame:
        """The frame in colours that FFmpeg can convert, and between bars if its shape differs."""
        if frame.colorspace not in CONVERTIBLE_MATRICES:
            frame.colorspace = UNSPECIFIED_MATRIX  # This keeps the brightness, and shifts the hues.
        size = frame.width, frame.height
        if size not in self._wider:
            # A broadcast changes the shape of its pixels along with their number.
            pixel = _pixel_aspect(self._stream.codec_context.sample_aspect_ratio)
            self._wider[size] = frame.width * pixel / frame.height / self._aspect
        wider = self._wider[size]
        if 1 / SAME_SHAPE <= wider <= SAME_SHAPE:
            return frame
        width, height = self._size
        inner = max(1, round(width * min(wider, 1))), max(1, round(height / max(wider, 1)))
        picture = self._converter.reformat(frame, *inner, "bgr24", interpolation="AREA")
        left, top = (width - inner[0]) // 2, (height - inner[1]) // 2
        screen = np.zeros((height, width, 3), np.uint8)
        screen[top : top + inner[1], left : left + inner[0]] = picture.to_ndarray()
        return av.VideoFrame.from_ndarray(screen, "bgr24")


class Sampler:
    """Makes samples of one shape: the displayed frame, halved while at least `width` is left."""

    def __init__(self, display: Display, width: int) -> None:
        self._display = display
        self._converter = VideoReformatter()
        scale = 1.0
        while display.width * scale >= 2 * width:
            scale /= 2
        self._size = display.stored_size(scale)

    def luma(self, frame: av.VideoFrame) -> Image:
        """The frame's brightness as stored, without a copy where the format allows."""
        name = frame.format.name
        if name not in PLANAR_8_BIT and name not in PLANAR_10_BIT:
            frame, name = self._converter.reformat(frame, format="yuv420p"), "yuv420p"
        plane: Any = frame.planes[0]
        rows = np.ndarray((frame.height, plane.line_size), np.uint8, plane)
        if name in PLANAR_10_BIT:
            deep = rows.view(np.uint16)[:, : frame.width]
            return cast(Image, cv2.convertScaleAbs(deep, alpha=0.25))
        return cast(Image, rows[:, : frame.width])

    def sample(self, luma: Image) -> Image:
        width, height = self._size
        # OpenCV averages areas quickly only at exactly half the size.
        while luma.shape[1] >= 2 * width and luma.shape[0] >= 2 * height:
            half = luma.shape[1] // 2, luma.shape[0] // 2
            even = luma[: 2 * half[1], : 2 * half[0]]
            luma = cast(Image, cv2.resize(even, half, interpolation=cv2.INTER_AREA))
        if luma.shape != (height, width):
            luma = cast(Image, cv2.resize(luma, self._size, interpolation=cv2.INTER_LINEAR))
        luma = self._display.upright(luma)
        return luma if luma.flags.owndata else luma.copy()


class Album:
    """A few pictures spread over a video whose length is not known for sure until it ends."""

    def __init__(self, display: Display, declared_seconds: float) -> None:
        self._display = display
        self._size = display.stored_size(min(1, PICTURE_PX / max(display.width, display.height)))
        self._converter = VideoReformatter()
        self._step = max(declared_seconds / PICTURES, 1.0)
        self._due = self._step / 2
        self._pictures: list[Picture] = []
        self._latest: tuple[float, av.VideoFrame] | None = None

    def offer(self, seconds: float, frame: av.VideoFrame) -> None:
        self._latest = seconds, frame
        if seconds < self._due:
            return
        self._pictures.append(self._take(seconds, frame))
        if len(self._pictures) > 2 * PICTURES:
            del self._pictures[1::2]
            self._step *= 2
        self._due = seconds + self._step

    def finish(self) -> tuple[Picture, ...]:
        if not self._pictures and self._latest:
            return (self._take(*self._latest),)
        return tuple(self._pictures)

    def _take(self, seconds: float, frame: av.VideoFrame) -> Picture:
        width, height = self._size
        small = self._converter.reformat(frame, width, height, "bgr24", interpolation="AREA")
        image = self._display.upright(cast(Image, small.to_ndarray()))
        _, jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])
        return Picture(seconds, jpeg.tobytes())
