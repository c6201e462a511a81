#!/usr/bin/env python3
"""Match altered frames from random moments against a collection of distinct clips.

Two thirds of the clips are mined. A frame of one of them is found if its best match is its own
clip, and in time if that is also within a second. Any match to another clip is false, as is any
match for a frame of the remaining third. With --offline, the mined files are out of reach when the
frames are matched. Prints JSON.
"""

import argparse
import json
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import av
import cv2
import numpy as np
from harness import scratch_collection
from numpy.random import Generator

from vidmine_db.media.access import here
from vidmine_db.media.frames import Image
from vidmine_db.media.mounts import parse_mounts


def scaled(image: Image, random: Generator) -> Image:
    factor = random.choice([random.uniform(0.4, 0.7), random.uniform(1.5, 2.5)])
    method = cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(image, None, fx=factor, fy=factor, interpolation=method))


def cropped(image: Image, random: Generator) -> Image:
    """A fifth of the width and a fifth of the height are gone."""
    height, width = image.shape[:2]
    top, left = random.integers(height // 5 + 1), random.integers(width // 5 + 1)
    return image[top : top + height * 4 // 5, left : left + width * 4 // 5]


def on_a_phone(image: Image, random: Generator) -> Image:
    """In a light or dark feed, among lines of text and round pictures."""
    paper = int(random.choice([16, 250]))
    screen = np.full((2340, 1080, 3), paper, np.uint8)
    for y in range(60, 2340, 90):
        text = "".join(random.choice(list("etaoinshrdlu   "), random.integers(10, 45)))
        cv2.putText(screen, text, (130, y), 0, 1.3, (255 - paper,) * 3, 2, cv2.LINE_AA)
        cv2.circle(screen, (60, y - 12), 34, random.integers(256, size=3).tolist(), -1)
    factor = min(random.choice([1080, 900]) / image.shape[1], 1500 / image.shape[0])
    height, width = (int(side * factor) for side in image.shape[:2])
    top, left = random.integers(150, 2200 - height), (1080 - width) // 2
    screen[top : top + height, left : left + width] = cv2.resize(image, (width, height))
    return screen


KINDS: dict[str, tuple[Callable[[Image, Generator], Image], int]] = {
    "scaled": (scaled, 85),
    "compressed": (lambda image, _: image, 15),
    "cropped": (cropped, 85),
    "screenshot": (on_a_phone, 85),
}
"""Each alteration, and the quality of its JPEG."""


def trials(clip: Path, random: Generator) -> Iterator[tuple[str, float, bytes]]:
    """An image of each kind, with the time that it shows."""
    with av.open(clip) as container:
        frames = list(container.decode(video=0))
    for kind, (alter, quality) in KINDS.items():
        frame = frames[random.integers(len(frames))]
        image = alter(np.asarray(frame.to_ndarray(format="bgr24"), np.uint8), random)
        _, jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])
        yield kind, frame.time - frames[0].time, jpeg.tobytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path, help="a folder of distinct .mp4 clips")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--offline", action="store_true")
    args = parser.parse_args()
    random, clips = np.random.default_rng(args.seed), sorted(args.clips.resolve().glob("*.mp4"))
    mined = [clips[at] for at in random.permutation(len(clips))[len(clips) // 3 :]]
    found, in_time, seconds = defaultdict(list), defaultdict(list), []
    false: Counter[str] = Counter()
    with scratch_collection() as (home, collection):
        collection.run(*mined)
        if args.offline:
            here.mounts = parse_mounts([f"{args.clips.resolve()}={home / 'unplugged'}"])
        for clip in clips:
            for kind, shown, jpeg in trials(clip, random):
                start = time.perf_counter()
                matches = collection.match(jpeg)
                seconds.append(time.perf_counter() - start)
                false.update(clip.name for it in matches if it.other_path != str(clip))
                if clip in mined:
                    own = bool(matches) and matches[0].other_path == str(clip)
                    found[kind].append(own)
                    in_time[kind].append(own and abs(matches[0].other_start - shown) <= 1)
    result = {
        name: {kind: round(statistics.mean(hits), 3) for kind, hits in by_kind.items()}
        for name, by_kind in (("found", found), ("in_time", in_time))
    }
    times = {"first": seconds[0], "median": statistics.median(seconds), "most": max(seconds[1:])}
    print(json.dumps(result | {"images": len(seconds), "false": false, "seconds": times}, indent=1))


if __name__ == "__main__":
    main()
