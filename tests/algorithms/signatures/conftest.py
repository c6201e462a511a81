from itertools import count

import numpy as np
import pytest

from tests.algorithms.signatures.candidates import SCHEME, colliding
from tests.support.footage import write
from vidmine_db.media.reader import read_video


@pytest.fixture(scope="session")
def sign(tmp_path_factory):
    """Encode a clip, with `write`'s options, and take its signature."""
    folder, numbers = tmp_path_factory.mktemp("signed"), count()

    def signature(clip, **options):
        path = write(folder / f"{next(numbers)}.mp4", clip, **options)
        return read_video(path, SCHEME.extractor())[0]

    return signature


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
