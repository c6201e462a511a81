"""The default scheme's candidates, found without a database."""

import numpy as np

from vidmine_db.algorithms.signatures.default.scheme import DefaultScheme

SCHEME = DefaultScheme()


def colliding(a, b):
    """The candidates that the join would give."""
    a, b = SCHEME.postings(a), SCHEME.postings(b)
    near = np.bitwise_count((a.check[:, None] ^ b.check).view(np.uint64)) <= SCHEME.check_distance
    rows, columns = np.nonzero((a.sentence[:, None] == b.sentence) & near)
    return np.stack([a.keyframe[rows], b.keyframe[columns]], 1)
