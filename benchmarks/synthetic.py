"""Signatures by the thousand hours, with the skew and the chance collisions of real ones.

Filler stands for footage that has no copy. Planted copies are real signatures of a clip and of an
altered copy, scrambled alike so that they match each other and no other planted pair. Different
clips are scrambled alike too, so that real look-alikes meet and must be told apart.
"""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from real_footage import Copy, RealFootage, collision_rate, collisions, filed
from scipy.special import expit, ndtri
from scipy.stats import binom

from vidmine_db.algorithms.copies import partners
from vidmine_db.algorithms.copies.buckets import KEYFRAMES
from vidmine_db.algorithms.signatures.default import codes, layout
from vidmine_db.algorithms.signatures.default.moments import CELLS, CHUNK, RATE, pack_chunk
from vidmine_db.algorithms.signatures.scheme import Signature
from vidmine_db.pipeline.copies.contents import Footage

VIDEO_S = 270
"""The paper's 925 videos last 69 hours."""
PLANTED_EVERY = 10
"""Of so many videos, one is the source of a planted copy and one is that copy."""
HEAVY_EVERY = 4
"""With heavy edits, so many planted pairs come with one of those, in place of two fillers."""
SHORT_S = 8
"""A planted copy under this long is counted as short."""
CLOSER = 6
"""Chance collisions are fitted at the check's distance, and at this many bits less."""
TIERS = 1 << 16
SENTENCE = np.uint64(2**codes.SENTENCE_BITS - 1)
HANDED = np.uint64(1 << codes.HANDED)
"""The bit of a code that says which mirror image its sentence is taken from."""

Bits = NDArray[np.uint64]


def scrambled(values: Bits) -> Bits:
    """A hash of each value."""
    for factor in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        values = (values ^ values >> np.uint64(31)) * np.uint64(factor)
    return values ^ values >> np.uint64(29)


@dataclass(frozen=True)
class Chance:
    """How unrelated clips collide. The popularity of sentences is taken to be log-normal."""

    pairs: int
    triples: int
    rate: float
    """The chance that two postings share their sentence."""
    spread: float
    """The σ of ln(popularity). It sets how many more triples there are than pairs imply."""
    passing: list[float]
    """The shares of collisions whose checks are within each of `_distances`."""

    @classmethod
    def among(cls, real: RealFootage) -> "Chance":
        signatures = [source.signature for source in real.sources]
        postings = filed(real.scheme, signatures)
        in_videos = np.unique(np.stack([postings[:, 0], postings[:, 1] & 0xFFFFFFFF]), axis=1)
        size = np.unique(in_videos[0], return_counts=True)[1]
        pairs, triples = (sum(math.comb(n, k) for n in size[size > 1].tolist()) for k in (2, 3))
        rate, triple_rate = (
            max(n, 1) / math.comb(size.sum(), k) for n, k in ((pairs, 2), (triples, 3))
        )
        met = [max(len(collisions(real.scheme, signatures, it)), 1) for it in _distances(real)]
        passing = [count / max(len(collisions(real.scheme, signatures)), 2) for count in met]
        return cls(pairs, triples, rate, math.log(max(triple_rate / rate**2, 1)) ** 0.5, passing)

    def noise(self, distances: list[int], rng: np.random.Generator) -> Bits:
        """Flips of one code that make codes as close as those of a real sentence are.

        Some points are typical of their sentence and others are not, so each has its own chance
        of a flip. With one chance for all, very close codes would be a hundred times too rare.
        """
        normal = ndtri((np.arange(16) + 0.5) / 16)

        def misfit(flips: NDArray[np.float64]) -> float:
            differing = flips[:, None] + flips - 2 * flips[:, None] * flips
            shares = [binom.cdf(it, codes.CHECK_BITS, differing).mean() + 1e-12 for it in distances]
            return float(np.abs(np.log(np.divide(shares, self.passing))).sum())

        shapes = product(np.arange(-2.5, 1, 0.05), np.arange(0, 2, 0.1))
        flips = min((expit(mean + spread * normal) / 2 for mean, spread in shapes), key=misfit)
        flipped = rng.random((1 << 18, 64), np.float32) < rng.choice(flips, (1 << 18, 1))
        return np.packbits(flipped).view(np.uint64)


def _distances(real: RealFootage) -> list[int]:
    usual = real.scheme.check_distance or 0
    return [usual, usual - CLOSER]


class Videos(ABC):
    """Makes the videos of one scheme."""

    @abstractmethod
    def pair(self) -> tuple[Footage, Footage]:
        """Two videos that share one short clip. They link when alone, so a miss is due to scale."""

    @abstractmethod
    def video(self, clip: Signature | None = None, seconds: int = VIDEO_S) -> Footage:
        """Filler, with a clip somewhere in it."""

    @abstractmethod
    def linking_alone(self) -> dict[str, list[int]]:
        """For each kind, how many of the real pairs drawn link when alone, and of how many."""

    def pairs(self, number: int) -> Iterator[tuple[str, tuple[Footage, Footage]]]:
        """The planted pairs of a group of `PLANTED_EVERY` videos, each with its kind."""
        yield "mild", self.pair()

    def collection(self, hours: float, start: float = 0) -> Iterator[tuple[str, Footage]]:
        """Yield videos by name, from `start` up to `hours`. Each group has its own planted pairs.

        Those are `KIND-N` and `KIND-N-copy`, and the others are filler.
        """
        first, last = (round(it * 3600 / VIDEO_S / PLANTED_EVERY) for it in (start, hours))
        for number in range(first, last):
            pairs = list(self.pairs(number))
            for kind, (source, copy) in pairs:
                yield from ((f"{kind}-{number}", source), (f"{kind}-{number}-copy", copy))
            for k in range(PLANTED_EVERY - 2 * len(pairs)):
                yield f"filler-{number}-{k}", self.video()


class _Setting(NamedTuple):
    """A video but for its keyframes' rows. A clip's, if it has one, come after the first few."""

    times: NDArray[np.float32]
    trace: bytes
    seconds: int
    before: int
    clip: Signature | None


class DefaultVideos(Videos):
    """Makes videos of the default scheme, with copies from `real` and heavy edits from `edits`.

    A filler's trace is never read. With `bare` it is blank, which takes less room.
    """

    def __init__(
        self, real: RealFootage, edits: RealFootage | None = None, seed: int = 1, bare: bool = False
    ) -> None:
        self.chance, self._rng = Chance.among(real), np.random.default_rng(seed)
        self._real, self._edits = real, edits
        signatures = [source.signature for source in real.sources]
        self._rows = np.concatenate([_keyframes(signature) for signature in signatures])
        self._moments = [_moments(signature) for signature in signatures]
        self._keyframes_a_second = len(self._rows) / sum(source.seconds for source in real.sources)
        indexed = np.minimum(self._rows["count"], layout.SENTENCES).sum()
        self._repeats = 1 - len(filed(real.scheme, signatures)) / indexed
        self._plain = self._setting(None, VIDEO_S, bare)
        self._set: dict[int, tuple[_Setting, _Setting] | None] = {}
        self._editions: Counter[str] = Counter()
        self._salt = self._random(1)

        # Equally likely tiers of postings; each spreads evenly over its own number of sentences.
        normal = ndtri((np.arange(TIERS) + 0.5) / TIERS).round(1)
        popularity = np.exp(self.chance.spread * normal)
        _, self._tier, width = np.unique(normal, return_inverse=True, return_counts=True)
        # Sentences are hashed into their bits, which by itself makes some collide.
        rate = max(self.chance.rate - 2.0 ** (1 - codes.SENTENCE_BITS), self.chance.rate / 4)
        sentences = width[self._tier] / TIERS / (rate * popularity / popularity.mean())
        self._sentences = np.maximum(sentences, 1).astype(np.uint64)

        self._noise = self.chance.noise(_distances(real), self._rng)

    def pair(self) -> tuple[Footage, Footage]:
        return self._planted(self._real)[1]

    def pairs(self, number: int) -> Iterator[tuple[str, tuple[Footage, Footage]]]:
        seconds, pair = self._planted(self._real)
        yield "short" if seconds < SHORT_S else "mild", pair
        if self._edits and number % HEAVY_EVERY == 0:
            yield "heavy", self._planted(self._edits)[1]

    def linking_alone(self) -> dict[str, list[int]]:
        kinds = {"mild": self._real} | ({"heavy": self._edits} if self._edits else {})
        drawn = {
            kind: [bool(self._set[id(it)]) for it in real.copies if id(it) in self._set]
            for kind, real in kinds.items()
        }
        return {kind: [sum(linking), len(linking)] for kind, linking in drawn.items()}

    def _planted(self, real: RealFootage) -> tuple[float, tuple[Footage, Footage]]:
        while True:
            drawn = real.copies[self._rng.integers(len(real.copies))]
            if id(drawn) not in self._set:
                self._set[id(drawn)] = self._settings_that_link(drawn)
            if settings := self._set[id(drawn)]:
                # An edition is scrambled with one key, and shows no clip in two pairs.
                edition = 1 + max(self._editions[clip] for clip in drawn.clips)
                dict.update(self._editions, dict.fromkeys(drawn.clips, edition))
                key = scrambled(self._salt + np.uint64(edition))[0]
                source, copy = (self._filled(setting, key) for setting in settings)
                return drawn.copy.seconds, (source, copy)

    def _settings_that_link(self, drawn: Copy) -> tuple[_Setting, _Setting] | None:
        source, copy = (self._setting(it.signature, VIDEO_S) for it in (drawn.source, drawn.copy))
        scheme, both = self._real.scheme, [self._filled(it).signature for it in (source, copy)]
        found = partners.supported(collisions(scheme, both, scheme.check_distance or 0))
        links = len(found) and scheme.link(*both, found[:, KEYFRAMES].copy(), scheme.thresholds)
        return (source, copy) if links else None

    def any_source(self) -> Footage:
        """A real clip of 10 to 30 seconds, disguised."""
        usual = [source for source in self._real.sources if 10 <= source.seconds <= 30]
        clip = usual[self._rng.integers(len(usual))]
        glocal = _glocal(self._disguised(clip.signature, self._random(1)[0]))
        return Footage(replace(clip.signature, glocal=glocal), clip.seconds)

    def video(self, clip: Signature | None = None, seconds: int = VIDEO_S) -> Footage:
        plain = not clip and seconds == VIDEO_S
        return self._filled(self._plain if plain else self._setting(clip, seconds))

    def _setting(self, clip: Signature | None, seconds: int, blank: bool = False) -> _Setting:
        """The trace is that of real clips end to end, with this clip's somewhere over it."""
        times = np.arange(0.3, seconds, 1 / self._keyframes_a_second, dtype=np.float32)
        count, reel = seconds * RATE, []
        while sum(map(len, reel)) < count:
            reel.append(self._moments[self._rng.integers(len(self._moments))])
        moments = np.concatenate(reel)[:count]
        if blank:
            moments[:] = moments[0]
        if not clip:
            return _Setting(times, _trace(16 / 9, seconds, moments), seconds, 0, None)
        aspect, length = np.frombuffer(clip.trace, layout.HEADER, 1).item()
        start, own = int(self._rng.integers(max(1, seconds - length - 1))), _moments(clip)
        moments[start * RATE :][: len(own)] = own
        before, after = times[times < start], times[times > start + length]
        times = np.concatenate([before, clip.seconds + start, after])
        return _Setting(times, _trace(aspect, seconds, moments), seconds, len(before), clip)

    def _filled(self, setting: _Setting, key: np.uint64 | None = None) -> Footage:
        rows = self._filler(len(setting.times))
        if clip := setting.clip:
            own = _keyframes(clip) if key is None else self._disguised(clip, key)
            rows[setting.before :][: len(own)] = own
        return Footage(Signature(setting.times, _glocal(rows), setting.trace), setting.seconds)

    def _disguised(self, clip: Signature, key: np.uint64) -> NDArray[np.void]:
        """Its rows with other sentences and codes. Equal keys keep every match, however turned."""
        rows = _keyframes(clip).copy()
        rows["code"] ^= key & ~HANDED
        return rows

    def reencoded(self, clip: Footage) -> Footage:
        """A copy in which a third of the sentences have slipped to one of a few near ones."""
        rows = _keyframes(clip.signature).copy()
        slip = self._rng.integers(12, size=rows["code"].shape, dtype=np.uint64)
        rows["code"] ^= np.where(slip < 5, slip, 0) << np.uint64(codes.HANDED + 1)
        signature = Signature(clip.signature.seconds, _glocal(rows), clip.signature.trace)
        return Footage(signature, clip.seconds)

    def under_a_logo(self, seconds: int) -> Footage:
        """Filler whose first six points are the same, in the same places, in every such video."""
        video = self.video(seconds=seconds)
        rows = _keyframes(video.signature)
        logo = self._rows[self._rows["count"].argmax()]
        for field in ("code", "pose"):
            rows[field][:, :6] = logo[field][:6]
        rows["box"] = logo["box"]
        return self.reencoded(video)

    def _filler(self, count: int) -> NDArray[np.void]:
        rows = self._rows.take(self._rng.integers(len(self._rows), size=count))
        sentence = self._draw(self._random(count, layout.SENTENCES)) & SENTENCE & ~HANDED
        # Real points last for several keyframes, and are then indexed only once.
        own = self._rng.random(sentence.shape) >= self._repeats
        latest = np.maximum.accumulate(np.arange(count)[:, None] * own)
        sentence = np.take_along_axis(sentence, latest, axis=0)
        code = self._random(count, layout.POINTS)
        noise = self._noise[code[:, : layout.SENTENCES].view(np.int64) & len(self._noise) - 1]
        code[:, : layout.SENTENCES] = (scrambled(sentence) ^ noise) & ~SENTENCE | sentence
        rows["code"] = code & ~HANDED
        return rows

    def _draw(self, random: Bits) -> Bits:
        quantile = random.view(np.int64) & TIERS - 1
        within = (random >> np.uint64(16)) % self._sentences[quantile]
        return scrambled(within << np.uint64(8) | self._tier[quantile].astype(np.uint64))

    def _random(self, *shape: int) -> Bits:
        return self._rng.bit_generator.random_raw(shape)


def _moments(signature: Signature) -> NDArray[np.uint8]:
    return layout.unpack(signature).moments[:]


def _trace(aspect: float, seconds: float, moments: NDArray[np.uint8]) -> bytes:
    parts = np.split(moments, range(CHUNK, len(moments), CHUNK))
    chunks = (pack_chunk(part[:, :4], part[:, 4:].reshape(-1, CELLS, CELLS)) for part in parts)
    return layout.pack_trace(aspect, seconds, chunks)


def _keyframes(signature: Signature) -> NDArray[np.void]:
    return signature.glocal.reshape(-1).view(layout.KEYFRAME)


def _glocal(rows: NDArray[np.void]) -> NDArray[np.uint8]:
    return rows.view(np.uint8).reshape(-1, layout.KEYFRAME.itemsize)


def check(real: RealFootage, videos: DefaultVideos) -> dict[str, list[float]]:
    """The collision rates of the real clips and of filler, side by side."""
    both = (
        [source.signature for source in real.sources],
        [videos.video().signature for _ in range(40)],
    )
    return {
        f"collisions_within_{distance}_bits": [
            float(f"{collision_rate(real.scheme, one, distance):.2g}") for one in both
        ]
        for distance in (64, *_distances(real))
    }
