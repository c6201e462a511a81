"""Sound signatures by the thousand hours, made from those of a collection from make_sounds.py.

Filler is real keyframes whose peaks get random times, and are bent in pitch and then rounded. A
planted pair is a real recording and an altered copy, bent alike so that they match no other pair.
"""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from real_footage import collision_rate, collisions
from synthetic import VIDEO_S, Videos

from vidmine_db.algorithms.copies import partners
from vidmine_db.algorithms.copies.buckets import KEYFRAMES
from vidmine_db.algorithms.signatures.scheme import SequenceLink, Signature
from vidmine_db.algorithms.signatures.sound import layout
from vidmine_db.algorithms.signatures.sound.layout import PITCH, STEPS, TICKS, TIME, Rows
from vidmine_db.algorithms.signatures.sound.scheme import SoundScheme
from vidmine_db.media.reader import read_signatures
from vidmine_db.pipeline.copies.contents import Footage

NAME, SCHEME = "sound-1", SoundScheme()
WAVES, WAVE_OCTAVES = 8, 0.06
"""A bend is the sum of this many waves over time and pitch, each this high."""
NOTE = 72
"""Filler's pitches are rounded to this many steps, which gives it the real rate of collisions."""


@dataclass(frozen=True)
class Bend:
    """A smooth random change of pitch. A row is a wave: radians a second, an octave, and at 0."""

    waves: np.ndarray

    def of(self, seconds: np.ndarray, octaves: np.ndarray) -> np.ndarray:
        """In steps of pitch."""
        height = sum(np.sin(a * seconds + b * octaves + c) for a, b, c in self.waves)
        return np.rint(height * WAVE_OCTAVES * STEPS).astype(np.int32)


class SoundVideos(Videos):
    """Makes videos that have only a signature of sound."""

    def __init__(self, collection: Path, seed: int = 1) -> None:
        truth = json.loads((collection / "truth.json").read_text())
        heard = {
            name: read_signatures(collection / "videos" / name, [NAME]).signatures[NAME]
            for name in truth
        }
        clip = {name: entry["spans"][0]["source"] for name, entry in truth.items()}
        sources = {clip[name]: heard[name] for name in truth if truth[name]["kind"] == "source"}
        self._sources = list(sources.values())
        self._copies = [
            (sources[clip[name]], heard[name], found[0])
            for name in truth
            if truth[name]["kind"] not in ("source", "voice-over")
            and (found := _links(sources[clip[name]], heard[name]))
        ]
        self._rows = np.concatenate([layout.rows_of(it.glocal)[:-1] for it in self._sources])
        self._rng, self._drawn, self._linking = np.random.default_rng(seed), 0, 0

    def pair(self) -> tuple[Footage, Footage]:
        while True:
            source, copy, link = self._copies[self._rng.integers(len(self._copies))]
            bend = self._bend()
            pair = self.video(_bent(source, bend)), self.video(_bent(copy, bend, link))
            self._drawn += 1
            if _links(pair[0].signature, pair[1].signature):
                self._linking += 1
                return pair

    def linking_alone(self) -> dict[str, list[int]]:
        return {"mild": [self._linking, self._drawn]}

    def video(self, clip: Signature | None = None, seconds: int = VIDEO_S) -> Footage:
        rows = self._filler(seconds)
        if clip:
            start = self._rng.integers(seconds - int(clip.seconds[-1]))
            rows[start + clip.seconds.astype(int)] = layout.rows_of(clip.glocal)
        signature = Signature(np.arange(seconds, dtype=np.float32), layout.glocal_of(rows))
        return Footage(signature, seconds)

    def with_a_jingle(self) -> Footage:
        """Always the same real recording, somewhere in half a minute of filler."""
        return self.video(self._sources[0], 30)

    def check(self) -> dict[str, list[float]]:
        """The collision rates of the real recordings and of filler, side by side."""
        both = self._sources, [self.video().signature for _ in range(100)]
        distances = {"shared_sentences": 64, "of_which_pass_the_check": SCHEME.check_distance}
        return {
            name: [float(f"{collision_rate(SCHEME, one, distance):.2g}") for one in both]
            for name, distance in distances.items()
        }

    def _filler(self, count: int) -> Rows:
        rows = self._rows[self._rng.integers(len(self._rows), size=count)]
        times, pitches = rows[..., TIME], rows[..., PITCH]
        times[:] = times // TICKS * TICKS + self._rng.integers(TICKS, size=times.shape)
        seconds = np.arange(count, dtype=np.float32)[:, None]
        pitches += (pitches > 0) * self._bend().of(seconds, pitches.astype(np.float32) / STEPS)
        pitches -= pitches % NOTE
        return rows

    def _bend(self) -> Bend:
        return Bend(self._rng.uniform((-2, 1, 0), (2, 7, 2 * np.pi), (WAVES, 3)).astype(np.float32))


def _bent(clip: Signature, bend: Bend, link: SequenceLink | None = None) -> Signature:
    """With a link, the clip is its side b, and each peak is bent as it is on side a."""
    rows = layout.rows_of(clip.glocal)
    seconds, octaves = clip.seconds[:, None] + rows[..., TIME] / TICKS, rows[..., PITCH] / STEPS
    if link:
        seconds = link.start_a + (seconds - link.start_b) * link.speed
        octaves -= link.pitch / 12
    rows[..., PITCH] += (rows[..., PITCH] > 0) * bend.of(seconds, octaves)
    return Signature(clip.seconds, layout.glocal_of(rows))


def _links(a: Signature, b: Signature) -> list[SequenceLink]:
    found = partners.supported(collisions(SCHEME, [a, b], SCHEME.check_distance))
    return SCHEME.link(a, b, found[:, KEYFRAMES].copy(), SCHEME.thresholds)
