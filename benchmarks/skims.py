#!/usr/bin/env python3
"""How often skims hint at a shared part, by its length: skims.py COPIES

COPIES is the OUT folder of make_copies.py. Its sources are strung into one programme, and their
altered copies into another. Stretches of the two are then skimmed as if they had an I-frame every
2, 4, 5 or 8.3 s, drawn for each side, and none at a cut. Sound plays no part.
"""

import argparse
import json
import random
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from vidmine_db.algorithms.copies import lists
from vidmine_db.algorithms.copies.buckets import Buckets, PairFilter, mine_buckets
from vidmine_db.algorithms.signatures.default.layout import Bytes
from vidmine_db.algorithms.signatures.default.scheme import DefaultScheme
from vidmine_db.algorithms.signatures.scheme import HEAD_BYTES, KeyframeRow, Signature
from vidmine_db.algorithms.signatures.skimming import Skimmer, find_hints
from vidmine_db.media.reader import read_video

KINDS = ["recompress", "colour", "logo", "bars", "crop", "stretch", "mirror"]
GROUPS_S = [2, 4, 5, 25 / 3]
LENGTHS_S = [5, 10, 20, 40, 80, 160]
TRIALS, FALSE_TRIALS, UNRELATED_S = 300, 100, 600
COLLECTIONS = {"small": 1_000, "large": 10_000_000}
"""By their keyframes."""
SCHEME = DefaultScheme()


@dataclass
class Frames:
    """An extractor that keeps a video's samples. Its signature is the default scheme's."""

    interval, width = SCHEME.extractor().interval, SCHEME.extractor().width
    samples: dict[float, Bytes] = field(default_factory=dict)

    def feed(self, seconds: float, luma: Bytes) -> None:
        self.samples[seconds] = luma

    def finish(self, seconds: float) -> Signature:
        extractor = SCHEME.extractor()
        for sample in self.samples.items():
            extractor.feed(*sample)
        return extractor.finish(seconds)


Keyframes = list[tuple[float, KeyframeRow]]


class Piece(NamedTuple):
    """Part of a video, as read in full and as frames that could have been its I-frames."""

    seconds: float
    keyframes: Keyframes
    frames: Keyframes

    def at(self, seconds: float) -> Keyframes:
        """The nearest frame, unless the picture is blank there."""
        near = [it for it in self.frames if abs(it[0] - seconds) < 0.25]
        return sorted(near, key=lambda it: abs(it[0] - seconds))[:1]


def pieces_of(path: Path, start: float, seconds: float) -> tuple[Piece, Piece]:
    """Part of a video as it is, and under a channel's logo and caption."""
    whole, _ = read_video(path, frames := Frames())
    keyframes = [(t - start, row) for t, row in rows_of(whole) if 0 <= t - start < seconds]
    samples = [(t - start, it) for t, it in frames.samples.items() if 0 <= t - start < seconds]
    plain, branded = Skimmer(), Skimmer()
    # In this order, each frame follows one that is some seconds away, as in a real skim.
    for first in range(0, 39, 3):
        for t, luma in samples[first::39]:
            plain.feed(t, luma)
            branded.feed(t, with_logo(luma))
    return (
        Piece(seconds, keyframes, rows_of(plain.finish(seconds))),
        Piece(seconds, [], rows_of(branded.finish(seconds))),
    )


def with_logo(luma: Bytes) -> Bytes:
    picture = cv2.resize(luma, (320, 180), interpolation=cv2.INTER_AREA)
    for text, left, right, bottom in ("TV7", 255, 310, 34), ("BREAKING NEWS", 0, 320, 172):
        picture[bottom - 24 : bottom, left:right] = 60
        cv2.putText(picture, text, (left + 6, bottom - 5), 0, 0.65, 255, 2)
    return picture


def rows_of(signature: Signature) -> Keyframes:
    rows = (KeyframeRow(row.tobytes(), signature.trace[:HEAD_BYTES]) for row in signature.glocal)
    return list(zip(signature.seconds.tolist(), rows, strict=True))


def stretch(pieces: list[Piece], start: float, seconds: float, group: float | None) -> Keyframes:
    """The keyframes of a stretch of a programme: skimmed, or with no `group` read in full."""
    wanted = start + np.arange(random.uniform(0, group), seconds, group) if group else np.zeros(0)
    found, reached = [], 0.0
    for piece in pieces:
        own = wanted[(wanted >= reached) & (wanted < reached + piece.seconds)] - reached
        keyframes = [it for t in own for it in piece.at(t)] if group else piece.keyframes
        found += [(t + reached, row) for t, row in keyframes]
        reached += piece.seconds
    # The stretch lies well inside a long video.
    return [(t - start + 1000, row) for t, row in found if start <= t < start + seconds]


def hinted(a: Keyframes, b: Keyframes) -> dict[str, bool]:
    """Whether two stretches give a hint, in a collection of each size."""
    if not a or not b:
        return dict.fromkeys(COLLECTIONS, False)
    signatures = {
        id_: Signature(
            np.array([t for t, _ in side], np.float32),
            np.array([np.frombuffer(row.row, np.uint8) for _, row in side]),
        )
        for id_, side in enumerate((a, b), 1)
    }
    filed = lists.file_postings((id_, SCHEME.postings(it)) for id_, it in signatures.items())
    buckets = Buckets.of(filed)
    screen = PairFilter.by_check(buckets.check, SCHEME.check_distance)
    rows = mine_buckets(buckets, buckets.contents, screen, SCHEME.bucket_cap)[:, :4]
    times = {id_: it.seconds for id_, it in signatures.items()}

    def plausible(rows: np.ndarray) -> list[float]:
        return [SCHEME.plausible(a[i][1], b[j][1]) for i, j in rows[:, 2:]]

    return {name: bool(find_hints(rows, times, n, plausible)) for name, n in COLLECTIONS.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("copies", type=Path)
    folder = parser.parse_args().copies
    truth = json.loads((folder / "truth.json").read_text())
    random.seed(1)
    by_source = defaultdict(list)
    for name, entry in truth.items():
        by_source[entry["spans"][0]["source"]].append(name)
    originals, branded, copies = [], [], []
    for names in by_source.values():
        source = [name for name in names if truth[name]["kind"] == "source"]
        if source and (altered := [name for name in names if truth[name]["kind"] in KINDS]):
            (span,) = truth[copy := random.choice(altered)]["spans"]
            seconds = min(span["end"] - span["start"], 15)
            plain, marked = pieces_of(folder / "videos" / source[0], span["source_start"], seconds)
            originals.append(plain)
            branded.append(marked)
            copies.append(pieces_of(folder / "videos" / copy, span["start"], seconds)[0])
    total = sum(piece.seconds for piece in originals)
    print(json.dumps({"clips": len(originals), "seconds": round(total)}))
    for seconds in LENGTHS_S:
        found: dict[str, int] = defaultdict(int)
        for _ in range(TRIALS):
            start = random.uniform(0, total - seconds)
            a = stretch(originals, start, seconds, random.choice(GROUPS_S))
            for other, group in ("skimmed", random.choice(GROUPS_S)), ("read", None):
                for size, hint in hinted(a, stretch(copies, start, seconds, group)).items():
                    found[f"{size}, other {other}"] += hint
        recall = {name: round(count / TRIALS, 2) for name, count in found.items()}
        print(json.dumps({"shared_s": seconds} | recall), flush=True)
    for name, pieces in ("unrelated", originals), ("unrelated, under one logo", branded):
        found = defaultdict(int)
        for _ in range(FALSE_TRIALS):
            random.shuffle(pieces)
            halves = pieces[::2], pieces[1::2]
            sides = [stretch(half, 0, UNRELATED_S, random.choice(GROUPS_S)) for half in halves]
            for size, hint in hinted(*sides).items():
                found[size] += hint
        print(json.dumps({name: {size: count / FALSE_TRIALS for size, count in found.items()}}))


if __name__ == "__main__":
    main()
