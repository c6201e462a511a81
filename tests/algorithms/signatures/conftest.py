from itertools import count

import numpy as np
import pytest

from tests.support.footage import write
from vidmine_db.algorithms.signatures.default import DefaultScheme
from vidmine_db.media.reader import read_video

SCHEME = DefaultScheme()


@pytest.fixture(scope="session")
def sign(tmp_path_factory):
    """Encode a clip, with `write`'s options, and take its signature."""
    folder, numbers = tmp_path_factory.mktemp("signed"), count()

    def signature(clip, **options):
        path = write(folder / f"{next(numbers)}.mp4", clip, **options)
        return read_video(path, SCHEME.extractor())[0]

    return signature


def colliding(a, b):
    """The candidates that the join would give."""
    a, b = SCHEME.postings(a), SCHEME.postings(b)
    near = np.bitwise_count((a.check[:, None] ^ b.check).view(np.uint64)) <= SCHEME.check_distance
    rows, columns = np.nonzero((a.sentence[:, None] == b.sentence) & near)
    return np.stack([a.keyframe[rows], b.keyframe[columns]], 1)


@pytest.fixture(scope="session")
def links():
    return lambda a, b, thresholds=SCHEME.thresholds: SCHEME.link(a, b, colliding(a, b), thresholds)


@pytest.fixture(scope="session")
def any_links():
    """Links when every keyframe pair is a candidate, so that verification alone must say no."""

    def link(a, b):
        pairs = np.indices((len(a.seconds), len(b.seconds)), np.int32).reshape(2, -1).T
        return SCHEME.link(a, b, pairs, SCHEME.thresholds)

    return link
