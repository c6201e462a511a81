#!/usr/bin/env python3
"""Run vidmine on real copies, and list the labelled pairs that it misses and the others it finds.

PAIRS is a table with a header and tabs. Its first two columns are paths, relative to it.
"""

import argparse
import json
from pathlib import Path

from harness import scratch_collection


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", type=Path)
    parser.add_argument("pairs", type=Path)
    args = parser.parse_args()
    rows = [line.split("\t")[:2] for line in args.pairs.read_text("utf-8").splitlines()[1:]]
    due = {tuple(sorted(str((args.pairs.parent / name).resolve()) for name in row)) for row in rows}
    with scratch_collection() as (_, collection):
        collection.run(args.videos)
        found = {tuple(sorted([link.path_a, link.path_b])) for link in collection.links()}
    lists = {"missed": sorted(due - found), "unlabelled": sorted(found - due)}
    print(json.dumps({"due": len(due), "found": len(due & found)} | lists, indent=1))


if __name__ == "__main__":
    main()
