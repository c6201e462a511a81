"""Signatures by the thousand hours, with the skew and the chance collisions of real ones.

Filler stands for footage that has no copy. Planted copies are real signatures of a clip and of an
altered copy, scrambled alike so that they match each other and no other planted pair.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from real_footage import RealFootage, collision_rate, collisions, filed
from scipy.special import ndtri
from scipy.stats import binom

from vidmine_db.algorithms.copies import partners
from vidmine_db.algorithms.copies.buckets import KEYFRAMES
from vidmine_db.algorithms.signatures.default import codes, layout
from vidmine_db.algorithms.signatures.scheme import Signature
from vidmine_db.pipeline.copies.contents import Footage

VIDEO_S = 270
"""The paper's 925 videos last 69 hours."""
PLANTED_EVERY = 10
"""Of so many videos, one is the source of a planted copy and one is that copy."""
TIERS = 1 << 16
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
    passing: float
    """The share of collisions whose check bits are close enough."""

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
        close = collisions(real.scheme, signatures, real.scheme.check_distance or 0)
        passing = max(len(close), 1) / max(len(collisions(real.scheme, signatures)), 2)
        return cls(pairs, triples, rate, math.log(max(triple_rate / rate**2, 1)) ** 0.5, passing)


class Videos(ABC):
    """Makes the videos of one scheme."""

    drawn: int
    discarded: int
    """Of the pairs that were drawn, those that did not link even when alone."""

    @abstractmethod
    def pair(self) -> tuple[Footage, Footage]:
        """Two videos that share one short clip. They link when alone, so a miss is due to scale."""

    @abstractmethod
    def video(self, clip: Signature | None = None, seconds: int = VIDEO_S) -> Footage:
        """Filler, with a clip somewhere in it."""

    def collection(self, hours: float) -> Iterator[tuple[str, Footage]]:
        """Yield videos by name. `N` and `N-copy` are a planted pair, and other names are filler."""
        for number in range(round(hours * 3600 / VIDEO_S / PLANTED_EVERY)):
            source, copy = self.pair()
            yield f"{number}", source
            yield from ((f"filler-{number}-{k}", self.video()) for k in range(PLANTED_EVERY - 2))
            yield f"{number}-copy", copy


class DefaultVideos(Videos):
    """Makes videos of the default scheme."""

    def __init__(self, real: RealFootage, seed: int = 1) -> None:
        self.chance, self._rng = Chance.among(real), np.random.default_rng(seed)
        self._real, self.drawn, self.discarded = real, 0, 0
        signatures = [source.signature for source in real.sources]
        self._rows = np.concatenate([_keyframes(signature) for signature in signatures])
        self._keyframes_a_second = len(self._rows) / sum(source.seconds for source in real.sources)
        indexed = np.minimum(self._rows["count"], layout.SENTENCES).sum()
        self._repeats = 1 - len(filed(real.scheme, signatures)) / indexed

        # Equally likely tiers of postings; each spreads evenly over its own number of sentences.
        normal = ndtri((np.arange(TIERS) + 0.5) / TIERS).round(1)
        popularity = np.exp(self.chance.spread * normal)
        _, self._tier, width = np.unique(normal, return_inverse=True, return_counts=True)
        # Sentences are hashed into the words' bytes, which by itself makes some collide.
        rate = max(self.chance.rate - 256.0**-layout.WORDS, self.chance.rate / 2)
        sentences = width[self._tier] / TIERS / (rate * popularity / popularity.mean())
        self._sentences = np.maximum(sentences, 1).astype(np.uint64)

        # The codes of one sentence are one code with noise, enough that the real share passes.
        flips = np.linspace(0, 0.5, 500)
        passing = binom.cdf(real.scheme.check_distance, 63, 2 * flips * (1 - flips))
        flip = flips[np.abs(passing - self.chance.passing).argmin()]
        self._noise = np.packbits(self._rng.random((1 << 18, 64)) < flip).view(np.uint64)

    def pair(self) -> tuple[Footage, Footage]:
        while True:
            clips = self._real.copies[self._rng.integers(len(self._real.copies))]
            if max(clip.seconds for clip in clips) < VIDEO_S:
                key = self._random(1)[0]
                source, copy = (self.video(self.disguised(clip, key)) for clip in clips)
                self.drawn += 1
                if _is_found(self._real, source, copy):
                    return source, copy
                self.discarded += 1

    def any_source(self) -> Footage:
        """A real clip of 10 to 30 seconds, disguised."""
        usual = [source for source in self._real.sources if 10 <= source.seconds <= 30]
        clip = usual[self._rng.integers(len(usual))]
        return Footage(self.disguised(clip, self._random(1)[0]), clip.seconds)

    def video(self, clip: Signature | None = None, seconds: int = VIDEO_S) -> Footage:
        times = np.arange(0.3, seconds, 1 / self._keyframes_a_second, dtype=np.float32)
        rows = self._filler(len(times))
        size = seconds * layout.RATE * layout.MOMENT.itemsize
        moments = (
            self._random(size // 8 + 1).view(np.uint8)[:size].reshape(-1, layout.MOMENT.itemsize)
        )
        moments[:, :4] = 0, 0, layout.BOX_STEPS, layout.BOX_STEPS
        header = np.zeros(1, layout.HEADER)
        header["aspect"] = 16 / 9
        if clip:
            header = np.frombuffer(clip.trace, layout.HEADER, 1).copy()
            length, own = float(header["seconds"][0]), layout.unpack(clip).moments
            start = int(self._rng.integers(max(1, seconds - length - 1)))
            moments[start * layout.RATE :][: len(own)] = own
            before, after = times < start, times > start + length
            times = np.concatenate([times[before], clip.seconds + start, times[after]])
            rows = np.concatenate([rows[before], _keyframes(clip), rows[after]])
        header["seconds"] = seconds
        return Footage(
            Signature(times, _glocal(rows), header.tobytes() + moments.tobytes()), seconds
        )

    def disguised(self, clip: Footage, key: np.uint64) -> Signature:
        """The clip with other sentences and codes. Equal keys keep every match, however turned."""
        rows = _keyframes(clip.signature).copy()
        sentence = rows["words"].astype(np.uint64) @ 256 ** np.arange(layout.WORDS, dtype=np.uint64)
        rows["words"] = _words(self._draw(scrambled(sentence ^ key)))
        rows["code"] ^= key & ~HANDED
        return Signature(clip.signature.seconds, _glocal(rows), clip.signature.trace)

    def reencoded(self, clip: Footage) -> Footage:
        """A copy in which a third of the sentences have slipped to one of a few near ones."""
        rows = _keyframes(clip.signature).copy()
        slip = self._rng.integers(12, size=rows["words"].shape[:2], dtype=np.uint8)
        rows["words"][:, :, 0] ^= np.where(slip < 5, slip, 0)
        signature = Signature(clip.signature.seconds, _glocal(rows), clip.signature.trace)
        return Footage(signature, clip.seconds)

    def under_a_logo(self, seconds: int) -> Footage:
        """Filler whose first six points are the same, in the same places, in every such video."""
        video = self.video(seconds=seconds)
        rows = _keyframes(video.signature)
        logo = self._rows[self._rows["count"].argmax()]
        for field in ("code", "x", "y", "scale", "words"):
            rows[field][:, :6] = logo[field][:6]
        rows["box"] = logo["box"]
        return self.reencoded(video)

    def _filler(self, count: int) -> NDArray[np.void]:
        rows = self._rows[self._rng.integers(len(self._rows), size=count)]
        sentence = self._draw(self._random(count, layout.SENTENCES))
        # Real points last for several keyframes, and are then indexed only once.
        own = self._rng.random(sentence.shape) >= self._repeats
        latest = np.maximum.accumulate(np.arange(count)[:, None] * own)
        sentence = np.take_along_axis(sentence, latest, axis=0)
        rows["words"] = _words(sentence)
        code = self._random(count, layout.POINTS)
        noise = self._noise[code[:, : layout.SENTENCES] % np.uint64(len(self._noise))]
        code[:, : layout.SENTENCES] = scrambled(sentence) ^ noise
        rows["code"] = code & ~HANDED
        return rows

    def _draw(self, random: Bits) -> Bits:
        quantile = (random % np.uint64(TIERS)).astype(np.intp)
        within = (random >> np.uint64(16)) % self._sentences[quantile]
        return scrambled(within << np.uint64(8) | self._tier[quantile].astype(np.uint64))

    def _random(self, *shape: int) -> Bits:
        return self._rng.integers(2**64, size=shape, dtype=np.uint64)


def _is_found(real: RealFootage, source: Footage, copy: Footage) -> bool:
    scheme, both = real.scheme, [source.signature, copy.signature]
    found = partners.supported(collisions(scheme, both, scheme.check_distance or 0))
    return bool(len(found) and scheme.link(*both, found[:, KEYFRAMES].copy(), scheme.thresholds))


def _keyframes(signature: Signature) -> NDArray[np.void]:
    return signature.glocal.reshape(-1).view(layout.KEYFRAME)


def _glocal(rows: NDArray[np.void]) -> NDArray[np.uint8]:
    return rows.view(np.uint8).reshape(-1, layout.KEYFRAME.itemsize)


def _words(sentence: Bits) -> NDArray[np.uint8]:
    return np.ascontiguousarray(sentence)[..., None].view(np.uint8)[..., : layout.WORDS]


def check(real: RealFootage, videos: DefaultVideos) -> dict[str, list[float]]:
    """The collision rates of the real clips and of filler, side by side."""
    both = (
        [source.signature for source in real.sources],
        [videos.video().signature for _ in range(200)],
    )
    distances = {"shared_sentences": 64, "of_which_pass_the_check": real.scheme.check_distance or 0}
    return {
        name: [float(f"{collision_rate(real.scheme, one, distance):.2g}") for one in both]
        for name, distance in distances.items()
    }
