"""Signatures by the thousand hours, with the skew and the chance collisions of real ones.

Filler stands for footage that has no copy. Planted copies are real signatures of a clip and of an
altered copy, scrambled alike so that they match each other and no other planted pair. They are
indexed like filler, so they meet as many chance collisions, and keep just their own true ones.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray
from real_footage import RealFootage, collision_rate, collisions, filed
from scipy.special import expit, ndtri
from scipy.stats import binom

from vidmine_db.algorithms.copies import partners
from vidmine_db.algorithms.copies.buckets import KEYFRAMES, NEAR_MISS
from vidmine_db.algorithms.signatures.default import codes, layout
from vidmine_db.algorithms.signatures.default.moments import (
    CELLS,
    CHUNK,
    RATE,
    Moments,
    pack_chunk,
    split_chunks,
)
from vidmine_db.algorithms.signatures.default.scheme import DefaultScheme
from vidmine_db.algorithms.signatures.scheme import (
    KeyframeRow,
    Postings,
    SequenceLink,
    Signature,
    Thresholds,
)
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
"""Chance collisions are fitted at the check's distance, its near misses, and this much closer."""
TIERS = 1 << 12
HANDED = np.uint64(1 << codes.HANDED)
"""The bit of a code that says which mirror image its sentence is taken from."""
SENTENCE = np.uint64(2**codes.SENTENCE_BITS - 1)
_BARE = np.dtype([("code", "<u8", layout.SENTENCES), ("like", "<u4")])
"""A filler's keyframe: its indexed codes, and the real keyframe whose poses it has."""
_BLANK = pack_chunk(
    np.uint8([[0, 0, layout.BOX_STEPS, layout.BOX_STEPS]]), np.zeros((1, CELLS, CELLS))
)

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

        shapes = product(np.arange(-2, 3, 0.1), np.arange(0, 3, 0.1))
        flips = min((expit(mean + spread * normal) / 2 for mean, spread in shapes), key=misfit)
        flipped = rng.random((1 << 18, 64), np.float32) < rng.choice(flips, (1 << 18, 1))
        return np.packbits(flipped).view(np.uint64)


def _distances(real: RealFootage) -> list[int]:
    usual = real.scheme.check_distance or 0
    return [usual + NEAR_MISS, usual, usual - CLOSER]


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


class Planting(DefaultScheme):
    """The default scheme, except that planted keyframes are indexed as filler would be.

    Their codes can only be scrambled in a way that keeps all distances. That would put them in
    emptier buckets than real points have, and far from the other postings there.
    It also fills in what bare filler leaves out, so that all is verified as if it were stored.
    """

    videos: ClassVar["DefaultVideos"]

    def postings(self, signature: Signature) -> Postings:
        return super().postings(self.videos.as_indexed(self.videos.whole(signature)))

    def plausible(self, a: KeyframeRow, b: KeyframeRow) -> int:
        return super().plausible(*map(self.videos.whole_keyframe, (a, b)))

    def link(
        self, a: Signature, b: Signature, candidates: NDArray[np.int32], thresholds: Thresholds
    ) -> list[SequenceLink]:
        return super().link(self.videos.whole(a), self.videos.whole(b), candidates, thresholds)


class _Setting(NamedTuple):
    """A video but for its keyframes' rows. A clip's, if it has one, come after the first few."""

    times: NDArray[np.float32]
    trace: bytes
    seconds: int
    before: int
    clip: Signature | None


class DefaultVideos(Videos):
    """Makes videos of the default scheme, with copies from `real` and heavy edits from `edits`.

    With `bare`, a video of nothing but filler takes a quarter of the room: its trace is blank, and
    its keyframes are stored as `_BARE`.
    """

    def __init__(
        self, real: RealFootage, edits: RealFootage | None = None, seed: int = 1, bare: bool = False
    ) -> None:
        self.chance, self._rng = Chance.among(real), np.random.default_rng(seed)
        self._real, self._edits, self._bare = real, edits, bare
        signatures = [source.signature for source in real.sources]
        self._rows = np.concatenate([_keyframes(signature) for signature in signatures])
        self._chunks = [chunk for signature in signatures for chunk in _chunks(signature)]
        self._keyframes_a_second = len(self._rows) / sum(source.seconds for source in real.sources)
        indexed = np.minimum(self._rows["count"], layout.SENTENCES).sum()
        self._repeats = 1 - len(filed(real.scheme, signatures)) / indexed
        self._plain = self._setting(None, VIDEO_S, bare)
        self._set: dict[int, tuple[_Setting, _Setting] | None] = {}
        self._marked: list[tuple[np.uint64, Bits, Bits]] = []
        self._noise = self.chance.noise(_distances(real), self._rng)
        self._unindexed = self._random(1 << 16, layout.POINTS - layout.SENTENCES) & ~HANDED
        Planting.videos = self

        # Equally likely tiers of postings; each spreads evenly over its own range of sentences.
        # If there are too few sentences for that, all collide more often than real ones do.
        popularity = np.exp(self.chance.spread * ndtri((np.arange(TIERS) + 0.5) / TIERS))
        widths = popularity.mean() / (TIERS * self.chance.rate * popularity)
        widths *= min(1, (2 ** (codes.SENTENCE_BITS - 1) - TIERS) / widths.sum())
        self._widths = np.maximum(widths.round(), 1).astype(np.uint64)
        self._firsts = self._widths.cumsum() - self._widths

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
                key = self._random(1)[0]
                source, copy = (self._filled(setting, key) for setting in settings)
                return drawn[1].seconds, (source, copy)

    def _settings_that_link(
        self, drawn: tuple[Footage, Footage]
    ) -> tuple[_Setting, _Setting] | None:
        clips = (self._mark(it.signature, drawn[0].signature) for it in drawn)
        source, copy = (self._setting(clip, VIDEO_S) for clip in clips)
        scheme, both = self._real.scheme, [self._filled(it).signature for it in (source, copy)]
        indexed = list(map(self.as_indexed, both))
        found = partners.supported(collisions(scheme, indexed, scheme.check_distance or 0))
        links = len(found) and scheme.link(*both, found[:, KEYFRAMES].copy(), scheme.thresholds)
        return (source, copy) if links else None

    def _mark(self, clip: Signature, source: Signature) -> Signature:
        """Number a clip's keyframes, in the bytes of their counts that only `postings` reads.

        Under that number is kept how each point differs from the source's first of its sentence.
        """
        rows = _keyframes(clip).copy()
        known, own = (_spelt(it) for it in (_keyframes(source), rows))
        both = np.concatenate([known.ravel(), own.ravel()])
        _, first, inverse = np.unique(both & SENTENCE, return_index=True, return_inverse=True)
        like = both[first[inverse[known.size :]]].reshape(own.shape)
        rows["count"] |= (len(self._marked) + 1 + np.arange(len(rows), dtype=np.uint32)) << 8
        self._marked += zip(rows["code"][:, 0].copy(), like, like ^ own, strict=True)
        return replace(clip, glocal=_glocal(rows))

    def as_indexed(self, signature: Signature) -> Signature:
        """Give the points of marked keyframes a filler's code, with their own differences."""
        marked = np.flatnonzero(_keyframes(signature)["count"] >> 8)
        if not len(marked):
            return signature
        rows = _keyframes(signature).copy()
        kept = (self._marked[number - 1] for number in rows["count"][marked] >> 8)
        first, like, difference = map(np.array, zip(*kept, strict=True))
        key = rows["code"][marked, 0] ^ first
        drawn = self._codes(scrambled(like ^ key[:, None]))
        rows["code"][marked, : layout.SENTENCES] = drawn ^ difference
        rows["count"] &= 255
        return replace(signature, glocal=_glocal(rows))

    def any_source(self) -> Footage:
        """A real clip of 10 to 30 seconds, disguised."""
        usual = [source for source in self._real.sources if 10 <= source.seconds <= 30]
        clip = usual[self._rng.integers(len(usual))]
        glocal = _glocal(self._disguised(clip.signature, self._random(1)[0]))
        return Footage(replace(clip.signature, glocal=glocal), clip.seconds)

    def video(self, clip: Signature | None = None, seconds: int = VIDEO_S) -> Footage:
        plain = not clip and seconds == VIDEO_S
        if not (plain and self._bare):
            return self._filled(self._plain if plain else self._setting(clip, seconds))
        glocal = _glocal(self._filler(len(self._plain.times)))
        return Footage(Signature(self._plain.times, glocal, self._plain.trace), seconds)

    def whole(self, signature: Signature) -> Signature:
        """Fill in a signature's keyframes if they are bare."""
        if signature.glocal.shape[1] != _BARE.itemsize:
            return signature
        return replace(signature, glocal=_glocal(self._whole(signature.glocal.view(_BARE)[:, 0])))

    def whole_keyframe(self, keyframe: KeyframeRow) -> KeyframeRow:
        """The same for one keyframe, in bytes, since numpy would take longer than the check."""
        if len(keyframe.row) != _BARE.itemsize:
            return keyframe
        indexed, like = keyframe.row[:-4], int.from_bytes(keyframe.row[-4:], "little")
        others = self._unindexed[int.from_bytes(indexed[-2:], "little") ^ like & 0xFFFF].tobytes()
        rest = self._rows[like].tobytes()[layout.POSE_AT :]
        return keyframe._replace(row=indexed + others + rest)

    def _whole(self, bare: NDArray[np.void]) -> NDArray[np.void]:
        rows = self._rows.take(bare["like"])
        others = self._unindexed[bare["code"][:, -1] >> np.uint64(48) ^ bare["like"] & 0xFFFF]
        rows["code"] = np.hstack([bare["code"], others])
        return rows

    def _setting(self, clip: Signature | None, seconds: int, blank: bool = False) -> _Setting:
        """The trace is made of pieces of real clips, with this clip's somewhere over it."""
        times = np.arange(0.3, seconds, 1 / self._keyframes_a_second, dtype=np.float32)
        places = self._rng.integers(len(self._chunks), size=math.ceil(seconds * RATE / CHUNK))
        chunks = [_BLANK if blank else self._chunks[place] for place in places]
        if not clip:
            return _Setting(times, layout.pack_trace(16 / 9, seconds, chunks), seconds, 0, None)
        aspect, length = np.frombuffer(clip.trace, layout.HEADER, 1).item()
        moments, own = layout.unpack(clip).moments, _chunks(clip)
        first = int(self._rng.integers(len(chunks) - len(own) - 1))
        if left := len(moments) % CHUNK:  # Other footage goes on at once.
            rows = np.vstack([moments[-left:], Moments(chunks, np.arange(left, CHUNK))[:]])
            own.append(_packed(rows))
        chunks[first : first + len(own)] = own
        start = first * CHUNK / RATE
        before, after = times[times < start], times[times > start + length]
        times = np.concatenate([before, clip.seconds + start, after])
        trace = layout.pack_trace(aspect, seconds, chunks)
        return _Setting(times, trace, seconds, len(before), clip)

    def _filled(self, setting: _Setting, key: np.uint64 | None = None) -> Footage:
        rows = self._whole(self._filler(len(setting.times)))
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
        # Fillers share pieces of their traces, which would be found here, so cells are shuffled.
        moments, order = layout.unpack(video.signature).moments[:], self._rng.permutation(CELLS**2)
        moments[:, 4:] = moments[:, 4 + order]
        chunks = map(_packed, np.split(moments, range(CHUNK, len(moments), CHUNK)))
        trace = layout.pack_trace(16 / 9, seconds, chunks)
        return self.reencoded(Footage(replace(video.signature, trace=trace), seconds))

    def _filler(self, count: int) -> NDArray[np.void]:
        rows = np.empty(count, _BARE)
        rows["like"] = self._rng.integers(len(self._rows), size=count)
        # Real points last for several keyframes, and are then indexed only once.
        own = self._rng.random((count, layout.SENTENCES), np.float32) >= self._repeats
        latest = np.maximum.accumulate(np.arange(count)[:, None] * own)
        random = self._random(count, layout.SENTENCES) & ~HANDED
        rows["code"] = self._codes(random[latest, np.arange(layout.SENTENCES)])
        return rows

    def _codes(self, random: Bits) -> Bits:
        """Draw a sentence for each random number, and a check near that sentence's own."""
        tier = random.view(np.int64) >> 2 & TIERS - 1
        number = self._firsts[tier] + (random >> np.uint64(32)) * self._widths[tier] // 2**32
        sentence = number + (number & ~(HANDED - np.uint64(1)))  # This leaves `HANDED` clear.
        noise = self._noise[random.view(np.int64) >> 14 & len(self._noise) - 1]
        return (scrambled(sentence) ^ noise) & ~SENTENCE | sentence

    def _random(self, *shape: int) -> Bits:
        return self._rng.bit_generator.random_raw(shape)


def _spelt(rows: NDArray[np.void]) -> Bits:
    """The indexed codes of some keyframes, unmirrored."""
    sentence, check = codes.sentences(rows["code"][:, : layout.SENTENCES])
    return (check << codes.SENTENCE_BITS | sentence).view(np.uint64)


def _chunks(signature: Signature) -> list[bytes]:
    """The chunks of a trace that its moments fill."""
    whole = len(layout.unpack(signature).moments) // CHUNK
    return split_chunks(signature.trace, layout.HEADER.itemsize)[:whole]


def _packed(moments: NDArray[np.uint8]) -> bytes:
    return pack_chunk(moments[:, :4], moments[:, 4:].reshape(-1, CELLS, CELLS))


def _keyframes(signature: Signature) -> NDArray[np.void]:
    return signature.glocal.reshape(-1).view(layout.KEYFRAME)


def _glocal(rows: NDArray[np.void]) -> NDArray[np.uint8]:
    return rows.view(np.uint8).reshape(-1, rows.itemsize)


def check(real: RealFootage, videos: DefaultVideos) -> dict[str, list[float]]:
    """The collision rates of the real clips and of filler, side by side."""
    both = (
        [source.signature for source in real.sources],
        [videos.whole(videos.video().signature) for _ in range(40)],
    )
    return {
        f"collisions_within_{distance}_bits": [
            float(f"{collision_rate(real.scheme, one, distance):.2g}") for one in both
        ]
        for distance in (64, *_distances(real))
    }
