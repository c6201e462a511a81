"""The default scheme behind the common protocol."""

import numpy as np
from numpy.typing import NDArray

from vidmine_db.signatures.default import NAME, codes, layout
from vidmine_db.signatures.default.extractor import DefaultExtractor
from vidmine_db.signatures.default.layout import SENTENCES, WORDS
from vidmine_db.signatures.default.matcher import Matcher
from vidmine_db.signatures.scheme import Link, Postings, Signature, Thresholds

REPEAT_S = 30.0
"""A sentence is indexed once in each stretch this long, or a still scene would flood its bucket."""


class DefaultScheme:
    """Sentences of one point each, verified by the points' places and by the traces."""

    name = NAME
    thresholds = Thresholds(similarity=0.1, gap=5.0, jitter=0.8, length=2)
    check_distance = 14

    def extractor(self) -> DefaultExtractor:
        return DefaultExtractor()

    def postings(self, signature: Signature) -> Postings:
        rows = np.ascontiguousarray(signature.glocal).reshape(-1).view(layout.KEYFRAME)
        keyframe, point = np.nonzero(np.arange(SENTENCES) < rows["count"][:, None])
        sentence = rows["words"][keyframe, point] @ 256 ** np.arange(WORDS, dtype=np.int64)
        stretch = (signature.seconds[keyframe] / REPEAT_S).astype(np.int64)
        _, first = np.unique(stretch << 8 * WORDS | sentence, return_index=True)
        keyframe, point = keyframe[first], point[first]
        check = codes.upright(rows["code"][keyframe, point]).view(np.int64)
        return Postings(sentence[first], keyframe.astype(np.int32), check)

    def link(
        self, a: Signature, b: Signature, candidates: NDArray[np.int32], thresholds: Thresholds
    ) -> list[Link]:
        if not len(candidates):
            return []
        # The search treats its two sides differently, so the signatures themselves say which is which.
        swap = (len(a.trace), a.trace) > (len(b.trace), b.trace)
        if swap:
            a, b, candidates = b, a, candidates[:, ::-1]
        distinct = np.unique(candidates.astype(np.int32, order="C").view(np.int64))
        matcher = Matcher(layout.unpack(a), layout.unpack(b), thresholds)
        links = matcher.links(distinct.view(np.int32).reshape(-1, 2))
        if swap:
            links = [_seen_from_b(link) for link in links]
        return sorted(links, key=lambda link: (link.start_a, link.start_b))


def _seen_from_b(link: Link) -> Link:
    return Link(
        start_a=link.start_b,
        end_a=link.end_b,
        start_b=link.start_a,
        end_b=link.end_a,
        speed=1 / link.speed,
        mirrored=link.mirrored,
        turns=link.turns if link.mirrored else -link.turns % 4,
        shown_a=link.shown_b,
        shown_b=link.shown_a,
        keyframes_a=link.keyframes_b,
        keyframes_b=link.keyframes_a,
        similarity=link.similarity,
    )
