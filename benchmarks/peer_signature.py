#!/usr/bin/env python3
"""Try FFmpeg's MPEG-7 `signature` filter on a collection from make_copies.py.

It compares one pair at a time, so it gets a sample: some (source, copy) pairs of each kind, and
some pairs of unrelated sources. Any match that it reports is a link. Needs the ffmpeg program.
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from harness import measured
from score_copies import Pair, due_links

FILTER = "[0:v][1:v]signature=nb_inputs=2:detectmode=full"


def matches(videos: Path, pair: Pair) -> bool:
    inputs = [word for name in pair for word in ("-threads", "1", "-i", str(videos / name))]
    command = ["ffmpeg", "-nostdin", *inputs, "-filter_complex", FILTER, "-an", "-f", "null", "-"]
    done = subprocess.run(command, capture_output=True, check=False)
    if done.returncode:
        print(f"ffmpeg failed on {pair}, with status {done.returncode}", file=sys.stderr)
    return b"] matching of video" in done.stderr


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collection", type=Path, help="the OUT folder of make_copies.py")
    parser.add_argument("--each", type=int, default=8, help="pairs of each kind")
    parser.add_argument("--unrelated", type=int, default=40)
    args = parser.parse_args()
    truth, rng = json.loads((args.collection / "truth.json").read_text()), random.Random(1)
    videos = args.collection / "videos"

    due = defaultdict(list)
    for pair, _, _ in due_links(truth):
        kinds = {truth[name]["kind"] for name in pair}
        if "source" in kinds:
            due[(kinds - {"source"}).pop()].append(pair)
    sources = [name for name in truth if truth[name]["kind"] == "source"]
    with measured() as cost:
        recall = {
            kind: statistics.mean(matches(videos, pair) for pair in rng.sample(pairs, args.each))
            for kind, pairs in sorted(due.items())
        }
        false = sum(matches(videos, rng.sample(sources, 2)) for _ in range(args.unrelated))
    result = {
        "recall": round(statistics.mean(recall.values()), 3),
        "recall_by_kind": recall,
        "false_pairs": [false, args.unrelated],
        "cpu_s_a_pair": round(cost.cpu / (len(recall) * args.each + args.unrelated), 2),
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()
