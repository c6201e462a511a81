"""The scheme for sound behind the common protocol."""

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.signatures.repeats import first_in_stretch
from vidmine_db.algorithms.signatures.scheme import (
    KeyframeRow,
    Postings,
    SequenceLink,
    Signature,
    Thresholds,
)
from vidmine_db.algorithms.signatures.sound.layout import rows_of
from vidmine_db.algorithms.signatures.sound.matcher import Heard, find_links
from vidmine_db.algorithms.signatures.sound.peaks import PeakListener
from vidmine_db.algorithms.signatures.sound.seeds import seed
from vidmine_db.algorithms.signatures.sound.sentences import CHECK, SENTENCE, describe


class SoundScheme:
    """Sentences of four peaks each, verified by all the peaks along a line in time."""

    thresholds = Thresholds(similarity=0.12, gap=4.0, jitter=0.035, length=3)
    # Two checks that pass have 6 of their 12 intervals in common. Each two more double the chance
    # collisions, and find a few more faint copies.
    check_distance = 12
    bucket_cap = 64

    def extractor(self) -> PeakListener:
        return PeakListener()

    def postings(self, signature: Signature) -> Postings:
        described, counts = describe(rows_of(signature.glocal))
        keyframe = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
        order = np.argsort(described[:, SENTENCE], kind="stable")
        kept = order[
            first_in_stretch(described[order, SENTENCE], signature.seconds[keyframe[order]])
        ]
        return Postings(described[kept, SENTENCE], keyframe[kept], described[kept, CHECK])

    def plausible(self, a: KeyframeRow, b: KeyframeRow) -> bool:
        return seed(rows_of(a.row + b.row), self.thresholds.jitter) is not None

    def link(
        self, a: Signature, b: Signature, candidates: NDArray[np.int32], thresholds: Thresholds
    ) -> list[SequenceLink]:
        return (
            find_links(Heard.of(a), Heard.of(b), candidates, thresholds) if len(candidates) else []
        )
