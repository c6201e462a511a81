#!/usr/bin/env python3
"""Check the copy-mining paper's figures on a collection from make_copies.py.

Prints a JSON line for each: bits and sentences a signature, the share of similar pairs that meet
in a bucket, recall at two thresholds, and the time to mine as many keyframes as the paper did.
"""

import argparse
import statistics
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from harness import measured
from numpy.typing import NDArray
from planting import report, scored, scratch
from real_footage import RealFootage, collision_rate, collisions, filed

from vidmine_db.algorithms.signatures.paper.scheme import PaperScheme, dice, trace_of
from vidmine_db.algorithms.signatures.scheme import Signature
from vidmine_db.pipeline.copies.contents import Footage

PAPERS_KINDS = ("recompress", "colour", "speed", "frame-rate", "end")
PAPERS_KEYFRAMES, PAPERS_VIDEOS = 182_613, 925
PLANTED_EVERY = 10

Bits = NDArray[np.bool_]


def bits_of(signature: Signature) -> Bits:
    return np.unpackbits(signature.glocal, axis=1, bitorder="little").astype(np.bool_)


def signatures_and_buckets(real: RealFootage) -> dict[str, Any]:
    """The last figure compares every keyframe with every other, by brute force."""
    signatures = [footage.signature for footage in real.files.values()]
    glocal = np.concatenate([signature.glocal for signature in signatures])
    first = np.cumsum([0] + [len(signature.seconds) for signature in signatures])
    a, b, i, j, _ = collisions(real.scheme, signatures).T
    met = np.unique((first[a] + i) * len(glocal) + first[b] + j)
    similar = [
        row * len(glocal) + stop + np.flatnonzero(dice(glocal[row], glocal[stop:]) >= 0.55)
        for start, stop in pairwise(first)
        for row in range(start, stop)
    ]
    pairs = np.concatenate(similar)
    return {
        "keyframes": len(glocal),
        "bits": round(float(np.bitwise_count(glocal).sum() / len(glocal)), 1),
        "sentences": round(len(filed(real.scheme, signatures)) / len(glocal), 1),
        "similar_pairs": len(pairs),
        "meet_in_a_bucket": round(float(np.isin(pairs, met).mean()), 3),
    }


def recall(real: RealFootage, collection: Path, depth: int) -> None:
    with scratch(method="paper") as place:
        place.collection.change_setting("copies.depth", str(depth))
        place.plant(real.files.items())
        place.recall_against_cap(collection)
        for similarity in ("0.55", "0.5"):
            place.collection.change_setting("copies.similarity", similarity)
            place.mine()
            result = scored(collection, place.collection.links())
            mean = statistics.mean(result["recall_by_kind"][kind] for kind in PAPERS_KINDS)
            report(f"θ = {similarity}", {"recall_of_the_papers_kinds": round(mean, 3)} | result)


class PaperVideos:
    """Random signatures with the real ones' sizes, persistence and skew."""

    def __init__(self, real: RealFootage) -> None:
        self._rng = np.random.default_rng(1)
        signatures = [source.signature for source in real.sources]
        bits = [bits_of(signature) for signature in signatures]
        self._sizes = np.concatenate(bits).sum(axis=1)
        self._lasting = sum((one[1:] & one[:-1]).sum() for one in bits) / self._sizes.sum()
        frequency = np.log(np.concatenate(bits).mean(axis=0) + 1e-4)
        # Real words also go together. More skew stands in for that, until as many collide.
        self.real_rate, low, high = collision_rate(real.scheme, signatures), 0.0, 4.0
        for _ in range(8):
            skew = (low + high) / 2
            self._weight = skew * frequency
            self.rate = collision_rate(real.scheme, [_signed(self._filler(20)) for _ in range(200)])
            low, high = (skew, high) if self.rate < self.real_rate else (low, skew)

    def collection(self) -> Iterator[tuple[str, Footage]]:
        """Of every ten videos, one shows another's middle half with a fifth of its words lost."""
        lengths = map(len, np.array_split(range(PAPERS_KEYFRAMES), PAPERS_VIDEOS))
        previous = self._filler(0)
        for number, length in enumerate(lengths):
            name, bits = f"half-{number}", self._filler(length)
            if number % PLANTED_EVERY == 1:
                name, half = f"half-{number - 1}-copy", previous[length // 4 :][: length // 2]
                lost = self._rng.random(half.shape) < 0.2
                bits[: len(half)] = np.where(lost, bits[: len(half)], half)
            previous = bits
            yield name, Footage(_signed(bits), length)

    def _filler(self, count: int) -> Bits:
        # The largest of weights plus Gumbel noise are a weighted sample. Kept noise keeps a word.
        noise = self._rng.gumbel(size=(count, len(self._weight)))
        renewed = self._rng.random(noise.shape) >= self._lasting
        latest = np.maximum.accumulate(np.arange(count)[:, None] * renewed)
        rank = (-self._weight - np.take_along_axis(noise, latest, axis=0)).argsort().argsort()
        return np.asarray(rank < self._rng.choice(self._sizes, (count, 1)))


def _signed(bits: Bits) -> Signature:
    seconds = np.arange(len(bits), dtype=np.float32)
    return Signature(seconds, np.packbits(bits, axis=1, bitorder="little"), trace_of(len(bits)))


def at_the_papers_size(real: RealFootage, depth: int) -> None:
    videos = PaperVideos(real)
    with scratch(method="paper") as place:
        place.collection.change_setting("copies.depth", str(depth))
        place.plant(videos.collection())
        ids = place.video_ids()
        for cap in (None, 64, 16, 8, 4):
            with measured(place.home) as cost:
                links = place.collection.rerank(ids, bucket_cap=cap).links
            found = len({(link.video_a, link.video_b) for link in links})
            report(f"online, bucket cap {cap or 'unset'}", cost.rounded() | {"pairs": found})
        result = place.mine() | place.planted()
        pairs = "SELECT sum(size * (size - 1) / 2) FROM vidmine.buckets"
        result |= {
            "postings": place.count("SELECT sum(postings) FROM vidmine_data.list_partitions"),
            "pairs_in_buckets": place.count(pairs),
            "collision_rate_real_and_synthetic": [
                round(videos.real_rate, 5),
                round(videos.rate, 5),
            ],
        }
        report(f"{PAPERS_KEYFRAMES} keyframes", result)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collection", type=Path, help="the OUT folder of make_copies.py")
    parser.add_argument("--depth", type=int, choices=(8, 9), default=8)
    parser.add_argument("--cache", type=Path, help="a folder to keep the real signatures in")
    args = parser.parse_args()
    real = RealFootage.read(args.collection, PaperScheme(args.depth), args.cache)
    report("signatures", signatures_and_buckets(real))
    recall(real, args.collection, args.depth)
    at_the_papers_size(real, args.depth)


if __name__ == "__main__":
    main()
