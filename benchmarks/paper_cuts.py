#!/usr/bin/env python3
"""Fit the cells of the paper scheme to a folder of distinct clips, and print them as cuts.txt.

paper_cuts.py CLIPS
"""

import argparse
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.signatures.paper import cells, points
from vidmine_db.algorithms.signatures.paper.keyframes import Keyframe
from vidmine_db.algorithms.signatures.paper.scheme import PaperExtractor
from vidmine_db.media.reader import read_video


class Collector(PaperExtractor):
    """Keeps the descriptors, where the scheme would keep their cells."""

    def __init__(self, descriptors: list[NDArray[np.float32]]) -> None:
        super().__init__(cells.LEVELS)
        self.descriptors = descriptors

    def _describe(self, keyframe: Keyframe) -> None:
        self.descriptors.append(points.describe(keyframe))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path)
    args = parser.parse_args()
    found: list[NDArray[np.float32]] = []
    for clip in sorted(args.clips.iterdir()):
        read_video(str(clip), Collector(found))
    header = "A level a line: a direction in descriptor space, then the cut. By paper_cuts.py."
    np.savetxt(sys.stdout, cells.fit_cuts(np.concatenate(found)), "%7.4f", header=header)
