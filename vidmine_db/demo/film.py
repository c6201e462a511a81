"""Film the scenes, edit them as uploaders do, and write the video files."""

import shutil
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from vidmine_db.demo import paint, scenes
from vidmine_db.demo.paint import Image, Random

SIZE = 480, 270
FRAME_RATE = 12
SAMPLE_RATE = 16_000

Painter = Callable[[Random], scenes.Scene]


@dataclass(frozen=True)
class Cut:
    """Some seconds of a scene."""

    scene: Painter
    start: float = 0
    end: float = 8
    take: int = 0
    """Each take is other footage: another landscape, and another camera."""


@dataclass(frozen=True)
class Edit:
    """How a file is made."""

    cuts: list[Cut]
    size: tuple[int, int] = SIZE
    speed: float = 1
    mirrored: bool = False
    logo: bool = False
    """Cropped, and stamped with a channel's logo."""
    dubbed: bool = False
    source: str | None = None
    """The file that it is converted from, as a plain copy is. Others are filmed anew."""


SMALL = 256, 144
LAUNCH, MATCH, VOLCANO = (Cut(it, 0, 10) for it in (scenes.launch, scenes.match, scenes.volcano))
CITY, AURORA, REEF = Cut(scenes.city), Cut(scenes.aurora), Cut(scenes.reef)
EDITS = {
    "launch.mp4": Edit([LAUNCH]),
    "launch-144p.mp4": Edit([LAUNCH], SMALL, source="launch.mp4"),
    "launch-mirrored.mp4": Edit([LAUNCH], mirrored=True),
    "launch-news.mp4": Edit([LAUNCH], logo=True),
    "launch-liftoff.mp4": Edit([Cut(scenes.launch, 3, 10)], source="launch.mp4"),
    "final.mp4": Edit([MATCH]),
    "final-faster.mp4": Edit([MATCH], speed=1.15),
    "final-commentary.mp4": Edit([MATCH], dubbed=True),
    "eruption.mp4": Edit([VOLCANO]),
    "eruption-news.mp4": Edit([VOLCANO], logo=True),
    "IMG_0042.mp4": Edit([VOLCANO], (320, 180), source="eruption.mp4"),
    "fireworks.mp4": Edit([CITY]),
    "fireworks-old.avi": Edit([CITY], (320, 180), source="fireworks.mp4"),
    "aurora.mp4": Edit([AURORA]),
    "reef.mp4": Edit([REEF]),
    "balloons.mp4": Edit([Cut(scenes.balloons)]),
    "balloons-144p.mp4": Edit([Cut(scenes.balloons)], SMALL, source="balloons.mp4"),
    "regatta.mp4": Edit([Cut(scenes.regatta)]),
    "alps.mp4": Edit([Cut(scenes.alps)]),
    "lanterns.mp4": Edit([Cut(scenes.lanterns)]),
    "lanterns-mirrored.mp4": Edit([Cut(scenes.lanterns)], (320, 180), mirrored=True),
    "month-in-pictures.mp4": Edit(
        [Cut(scenes.launch, 2, 9), Cut(scenes.volcano, 1, 8), Cut(scenes.match, 3, 10), CITY]
    ),
    "calm-nature.mp4": Edit([AURORA, REEF, Cut(scenes.alps)]),
}
# Short clips of the same subjects, which share no footage with anything.
CLIPS = {
    scenes.launch: 9,
    scenes.volcano: 8,
    scenes.aurora: 2,
    scenes.match: 5,
    scenes.city: 1,
    scenes.lanterns: 1,
    scenes.reef: 1,
    scenes.balloons: 1,
    scenes.regatta: 1,
}
EDITS |= {
    f"{scene.__name__}-clip-{take}.mp4": Edit(
        [Cut(scene, take % 7, take % 7 + 2, take)], (320, 180)
    )
    for scene, takes in CLIPS.items()
    for take in range(1, takes + 1)
}
REUPLOADS = {"launch-reupload.mp4": "launch.mp4", "aurora-reupload.mp4": "aurora.mp4"}


def write_missing(folder: Path) -> None:
    """Write each file that is not there yet. A file gets its name only once it is whole."""
    cv2.setNumThreads(1)  # The pictures are too small to gain from more.
    for name in [*EDITS, *REUPLOADS]:
        if not (folder / name).exists():
            draft = folder / f"{name}.part"
            if name in REUPLOADS:
                shutil.copyfile(folder / REUPLOADS[name], draft)
            else:
                _write(draft, EDITS[name], old_format=name.endswith(".avi"))
            draft.rename(folder / name)
    _staged.cache_clear()


def _write(path: Path, edit: Edit, *, old_format: bool) -> None:
    with path.open("wb") as file, av.open(file, "w", "avi" if old_format else "mp4") as container:
        video: Any = container.add_stream("mpeg4" if old_format else "libx264", FRAME_RATE)
        coder = video.codec_context
        (coder.width, coder.height), coder.thread_count = edit.size, 1
        # The fastest preset leaves noise, by which a source would look like a copy itself.
        converts = edit.source or any(
            it.source and EDITS[it.source] is edit for it in EDITS.values()
        )
        preset, crf = "superfast" if converts else "ultrafast", "28" if edit.source else "23"
        coder.options = {"b": "400k"} if old_format else {"preset": preset, "crf": crf}
        audio: Any = container.add_stream("mp2" if old_format else "aac", SAMPLE_RATE)
        coder = audio.codec_context
        coder.layout, coder.bit_rate = "mono", 32_000
        coder.options = {} if old_format else {"aac_coder": "fast", "aac_tns": "0", "aac_pns": "0"}

        for planes in _converted(path.with_name(edit.source), edit) if edit.source else _shot(edit):
            container.mux(video.encode(av.VideoFrame.from_ndarray(planes, "yuv420p")))
        container.mux(video.encode())

        samples = np.concatenate([_tune(cut, edit) for cut in edit.cuts]).astype(np.float32)
        sound = av.AudioFrame.from_ndarray(samples[None], "fltp", "mono")
        sound.sample_rate, sound.pts = SAMPLE_RATE, 0
        container.mux([*audio.encode(sound), *audio.encode()])


def _shot(edit: Edit) -> Iterator[Image]:
    for cut in edit.cuts:
        for t in np.arange(cut.start, cut.end - 1e-6, edit.speed / FRAME_RATE):
            yield cv2.cvtColor(_picture(cut, edit, float(t)), cv2.COLOR_RGB2YUV_I420)


def _converted(source: Path, edit: Edit) -> Iterator[Image]:
    (cut,), scaler = edit.cuts, VideoReformatter()
    with source.open("rb") as file, av.open(file, "r") as container:
        first, end = round(cut.start * FRAME_RATE), round(cut.end * FRAME_RATE)
        for frame in islice(container.decode(video=0), first, end):
            yield scaler.reformat(frame, *edit.size, interpolation="BICUBIC").to_ndarray()


def _seed(scene: Painter, take: int) -> int:
    return zlib.crc32(scene.__name__.encode()) + take


@cache
def _staged(scene: Painter, take: int) -> scenes.Scene:
    return scene(np.random.default_rng(_seed(scene, take)))


def _picture(cut: Cut, edit: Edit, t: float) -> Image:
    """The camera closes in slowly while it pans."""
    backdrop, act = _staged(cut.scene, cut.take)
    frame = backdrop.copy()
    act(frame, t)
    zoom = (1.12 + 0.012 * t) * (1.15 if edit.logo else 1) * edit.size[0] / paint.WIDTH
    x, y = paint.WIDTH / 2 + 6 * (t - 5), paint.HEIGHT / 2
    if cut.take:
        zoom *= 1.2 + cut.take % 3 * 0.25
        x += 45 * np.cos(2.4 * cut.take)
    width, height = edit.size
    camera = np.array([[zoom, 0, width / 2 - zoom * x], [0, zoom, height / 2 - zoom * y]])
    frame = cv2.warpAffine(frame, camera, edit.size)
    if width < SIZE[0] and not cut.take:
        frame = cv2.GaussianBlur(frame, (3, 3), 0.7)  # As shrinking the original would.
    if edit.mirrored:
        frame = cv2.flip(frame, 1)
    if edit.logo:
        paint.box(frame, "d8202a", 384, 14, 82, 26)
        font, white = cv2.FONT_HERSHEY_DUPLEX, paint.rgb("ffffff")
        cv2.putText(frame, "DEMO 24", (390, 32), font, 0.5, white, 1, cv2.LINE_AA)
    return frame


def _tune(cut: Cut, edit: Edit) -> Image:
    """Two voices of plucked notes, in a scale and a rhythm of the scene's own."""
    rng = np.random.default_rng([_seed(cut.scene, cut.take), edit.dubbed])
    t = np.arange(cut.start, cut.end, edit.speed / SAMPLE_RATE)
    return np.asarray(_voice(rng, t, 220) + _voice(rng, t, 520))


def _voice(rng: Random, t: Image, lowest_hertz: float) -> Image:
    onsets = np.cumsum([0, *rng.uniform(0.15, 0.4, 80)])
    hertz = lowest_hertz * 2 ** rng.choice(rng.random(7), len(onsets))
    volume = rng.uniform(0.05, 0.3, len(onsets))
    note = np.searchsorted(onsets, t, "right") - 1
    age = (t - onsets[note]).astype(np.float32)
    envelope = volume[note] * np.exp(-7 * age) * np.minimum(age * 200, 1)
    phase = (2 * np.pi * hertz[note] * age).astype(np.float32)
    return np.asarray(envelope * sum(np.sin(n * phase) / (n + 1) for n in (1, 2, 3)))
