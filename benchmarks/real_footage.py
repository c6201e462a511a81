"""Signatures of a collection from make_copies.py, and what they say about chance collisions."""

import json
import pickle
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.copies import lists
from vidmine_db.algorithms.copies.buckets import Buckets, Candidates, PairFilter, mine_buckets
from vidmine_db.algorithms.signatures.scheme import Scheme, Signature
from vidmine_db.media.reader import read_video
from vidmine_db.pipeline.copies.contents import Footage

UNCAPPED = 2**31


@dataclass(frozen=True)
class RealFootage:
    """`copies` holds (source, copy) for each altered copy. The sources are unrelated."""

    scheme: Scheme
    files: dict[str, Footage]
    sources: list[Footage]
    copies: list[tuple[Footage, Footage]]

    @classmethod
    def read(cls, collection: Path, scheme: Scheme, cache: Path | None) -> "RealFootage":
        """Decode the collection, unless an earlier run left its signatures in folder `cache`."""
        truth = json.loads((collection / "truth.json").read_text())
        cache = cache and cache / f"{collection.name}-{type(scheme).__name__}.pickle"
        if cache and cache.exists():
            footage = pickle.loads(cache.read_bytes())
        else:
            footage = {}
            for name in truth:
                signature, facts = read_video(str(collection / "videos" / name), scheme.extractor())
                footage[name] = Footage(signature, facts.seconds)
            if cache:
                cache.write_bytes(pickle.dumps(footage))
        clip = {name: entry["spans"][0]["source"] for name, entry in truth.items()}
        sources = {clip[name]: footage[name] for name in truth if truth[name]["kind"] == "source"}
        copies = [
            (sources[clip[name]], footage[name])
            for name, entry in truth.items()
            if entry["kind"] not in ("source", "excerpt")
        ]
        return cls(scheme, footage, list(sources.values()), copies)


def filed(scheme: Scheme, signatures: list[Signature]) -> NDArray[np.int64]:
    """The postings of some videos, which are numbered from 0."""
    return lists.file_postings(enumerate(map(scheme.postings, signatures)))


def collisions(scheme: Scheme, signatures: list[Signature], distance: int = 64) -> Candidates:
    """A row for each sentence that keyframes of two of these videos share."""
    buckets = Buckets.of(filed(scheme, signatures))
    screen = PairFilter.by_check(buckets.check, distance)
    return mine_buckets(buckets, buckets.contents, screen, UNCAPPED)


def collision_rate(scheme: Scheme, signatures: list[Signature], distance: int = 64) -> float:
    """The sentences that two keyframes of different videos share, on average."""
    sizes = np.array([len(signature.seconds) for signature in signatures])
    return len(collisions(scheme, signatures, distance)) / (sizes.sum() ** 2 - sizes @ sizes) * 2
