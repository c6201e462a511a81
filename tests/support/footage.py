"""Small synthetic videos. Each seed is different footage, and any moment of it can be drawn.

    write(tmp_path / "a.mp4", scene(1), sound=tune(1))
    write(tmp_path / "b.mp4", scene(1).cut(2, 7).then(scene(2)).mirrored(), size=(192, 108))

Writing ten seconds takes about a tenth of a second.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import av
import cv2
import numpy as np

WIDTH, HEIGHT = 256, 144
SAMPLE_RATE = 16000
SHOT_S = 4.0


@dataclass(frozen=True)
class Clip:
    """`draw` gives the grey picture at any time from 0 to `seconds`."""

    draw: Callable[[float], np.ndarray]
    seconds: float

    def cut(self, start, end):
        return Clip(lambda t: self.draw(start + t), end - start)

    def then(self, other):
        """This clip and then another of the same shape."""

        def draw(t):
            return self.draw(t) if t < self.seconds else other.draw(t - self.seconds)

        return Clip(draw, self.seconds + other.seconds)

    def faster(self, speed):
        return Clip(lambda t: self.draw(t * speed), self.seconds / speed)

    def map(self, alter):
        return Clip(lambda t: alter(self.draw(t)), self.seconds)

    def mirrored(self):
        return self.map(lambda picture: picture[:, ::-1])

    def turned(self, turns=1):
        """Clockwise."""
        return self.map(lambda picture: np.rot90(picture, -turns))

    def resized(self, width, height):
        return self.map(lambda picture: resize(picture, (width, height)))

    def cropped(self, width=0.8, height=0.8):
        """The middle of the picture; the arguments are the shares that stay."""

        def crop(picture):
            y, x = (
                round(n * (1 - kept) / 2)
                for n, kept in zip(picture.shape, (height, width), strict=True)
            )
            return picture[y : picture.shape[0] - y, x : picture.shape[1] - x]

        return self.map(crop)

    def padded(self, x=0, y=0, grey=0):
        """With bars of this many pixels on both sides."""
        return self.map(lambda picture: np.pad(picture, ((y, y), (x, x)), constant_values=grey))

    def graded(self, gain=1.0, gamma=1.0):
        table = (255 * gain * np.linspace(0, 1, 256) ** gamma).clip(0, 255).astype(np.uint8)
        return self.map(lambda picture: table[picture])

    def branded(self):
        """Under one channel's logo and caption bar."""

        def brand(picture):
            picture = picture.copy()
            height, width = picture.shape
            for text, x, y, box in (("TV7", 0.76, 0.2, 0.2), ("BREAKING NEWS", 0.0, 0.96, 1.0)):
                x, y = round(x * width), round(y * height)
                picture[y - height // 7 : y, x : x + round(box * width)] = 60
                cv2.putText(picture, text, (x + 4, y - 4), 0, height / 260, 255, 2)
            return picture

        return self.map(brand)

    def over(self, backdrop, share=0.5):
        """As an inset near a corner of `backdrop`."""

        def draw(t):
            picture = backdrop.draw(t).copy()
            height, width = (round(side * share) for side in picture.shape)
            picture[8 : 8 + height, 12 : 12 + width] = resize(self.draw(t), (width, height))
            return picture

        return Clip(draw, self.seconds)


def resize(picture, size):
    method = cv2.INTER_AREA if size[0] < picture.shape[1] else cv2.INTER_CUBIC
    return cv2.resize(np.ascontiguousarray(picture), size, interpolation=method)


@cache
def texture(*seed):
    """A landscape with structure at every scale, larger than a frame."""
    rng = np.random.default_rng(seed)
    size = WIDTH + 128, HEIGHT + 96
    layers = (
        weight * resize(rng.standard_normal((cells * 5 // 8, cells), np.float32), size)
        for cells, weight in ((5, 22), (12, 24), (28, 24), (64, 14), (192, 9))
    )
    return (125 + sum(layers)).clip(0, 255).astype(np.uint8)


@cache
def _waves(*seed):
    return np.random.default_rng(seed).uniform((0.3, 0), (1.3, 6.3), (8, 2, 2)).tolist()


def _wander(t, thing, *seed):
    """A smooth path between 0 and 1 that does not repeat."""
    return 0.5 + sum(np.sin(rate * t + phase) for rate, phase in _waves(*seed)[thing]) / 4


def _with_actors(picture, t, *seed):
    picture = picture.copy()
    for actor in (1, 2, 3):
        x = int(_wander(t, 2 * actor, *seed) * (WIDTH - 36))
        y = int(_wander(t, 2 * actor + 1, *seed) * (HEIGHT - 36))
        picture[y : y + 36, x : x + 36] = texture(*seed)[-36:, 40 * actor : 40 * actor + 36] // 2
    return picture


def scene(seed, seconds=8.0):
    """Panning shots of a few seconds each, with things moving through them."""

    def draw(t):
        shot = int(t / SHOT_S)
        x, y = int(_wander(t, 0, seed, shot) * 96), int(_wander(t, 1, seed, shot) * 48)
        return _with_actors(texture(seed, shot)[y : y + HEIGHT, x : x + WIDTH], t, seed, shot)

    return Clip(draw, seconds)


def studio(seed, seconds=8.0):
    """A fixed camera, before which things move."""
    return Clip(lambda t: _with_actors(texture(seed, 0)[:HEIGHT, :WIDTH], t, seed, 0), seconds)


def creeping(seed, seconds=8.0):
    """A slow, steady pan, in which only a few specks tell one moment from another."""

    def draw(t):
        picture = texture(seed, 0)[:HEIGHT, round(t) : round(t) + WIDTH].copy()
        for x, y in np.random.default_rng(round(t * 10)).integers(40, 110, (8, 2)):
            picture[y : y + 3, x : x + 3] //= 2
        return picture

    return Clip(draw, seconds)


def still(picture, seconds=8.0):
    return Clip(lambda t: picture, seconds)


def tune(seed, start=0.0):
    """Sound from `start` seconds on: a function of an array of times, with notes of any volume."""
    volumes = 10 ** np.random.default_rng(seed).uniform(-1.8, -0.4, 4096)

    def play(t):
        notes = np.interp((t + start) * 3, np.arange(len(volumes)), volumes)
        return notes * np.sin(2 * np.pi * (300 + 20 * (seed % 20)) * t)

    return play


def write(
    path,
    clip,
    *,
    size=None,
    rate=10,
    crf=23,
    sound=None,
    times=None,
    first_stamp=0.0,
    codec="libx264",
    container=None,
    options=None,
    prepare=None,
):
    """Encode a clip and return the path.

    `times` replaces the steady `rate`. `options` go to the muxer. `prepare` gets the video stream.
    """
    times = np.arange(round(clip.seconds * rate)) / rate if times is None else times
    height, width = clip.draw(0).shape
    size = size or (width // 2 * 2, height // 2 * 2)
    with av.open(str(path), "w", format=container, container_options=options or {}) as output:
        video = output.add_stream(codec, rate=rate)
        coder = video.codec_context
        (coder.width, coder.height), coder.thread_count = size, 1
        coder.pix_fmt = "rgb8" if codec == "gif" else "yuv420p"
        coder.time_base = Fraction(1, 1000 if codec == "libx264" else rate)
        if codec == "libx264":
            coder.options = {"crf": str(crf), "preset": "superfast"}
        if prepare:
            prepare(video)
        audio = output.add_stream("aac", rate=SAMPLE_RATE, layout="mono") if sound else None
        planes = np.full((size[1] * 3 // 2, size[0]), 128, np.uint8)
        for t in times:
            planes[: size[1]] = cv2.convertScaleAbs(resize(clip.draw(t), size), None, 219 / 255, 16)
            frame = av.VideoFrame.from_ndarray(planes.copy(), format="yuv420p")
            frame.time_base = coder.time_base
            frame.pts = round((t + first_stamp) / frame.time_base)
            output.mux(video.encode(frame))
        output.mux(video.encode())
        if audio:
            samples = sound(np.arange(round(clip.seconds * SAMPLE_RATE)) / SAMPLE_RATE)
            frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), "fltp", "mono")
            frame.sample_rate, frame.time_base = SAMPLE_RATE, Fraction(1, SAMPLE_RATE)
            frame.pts = round(first_stamp * SAMPLE_RATE)
            output.mux(audio.encode(frame) + audio.encode())
    return path
