"""The default scheme behind the common protocol."""

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.signatures.default import codes, geometry, layout
from vidmine_db.algorithms.signatures.default.extractor import DefaultExtractor
from vidmine_db.algorithms.signatures.default.layout import SENTENCES, Unpacked
from vidmine_db.algorithms.signatures.default.matcher import find_matches
from vidmine_db.algorithms.signatures.default.matches import Match
from vidmine_db.algorithms.signatures.default.overlap import link_fields
from vidmine_db.algorithms.signatures.repeats import first_in_stretch
from vidmine_db.algorithms.signatures.scheme import (
    KeyframeRow,
    Postings,
    SequenceLink,
    Signature,
    Thresholds,
)


class DefaultScheme:
    """Sentences of one point each, verified by the points' places and by the traces."""

    thresholds = Thresholds(similarity=0.05, gap=5.0, jitter=0.8, length=1)
    # Of 40 bits. Each one more lets through 1.6 times the chance collisions.
    check_distance = 12
    bucket_cap = 64

    def extractor(self) -> DefaultExtractor:
        return DefaultExtractor()

    def postings(self, signature: Signature) -> Postings:
        rows = np.ascontiguousarray(signature.glocal).reshape(-1).view(layout.KEYFRAME)
        sentences, checks = codes.sentences(rows["code"][:, :SENTENCES].ravel())
        indexed = np.flatnonzero(np.arange(SENTENCES, dtype=np.uint32) < rows["count"][:, None])
        # Sorting both in one number is several times as fast as a stable argsort.
        packed = np.sort(sentences.take(indexed) << 32 | indexed)
        point, sentence = packed.astype(np.int32), packed >> 32
        keyframe = point // SENTENCES
        first = np.flatnonzero(first_in_stretch(sentence, signature.seconds.take(keyframe)))
        return Postings(sentence.take(first), keyframe.take(first), checks.take(point.take(first)))

    def plausible(self, a: KeyframeRow, b: KeyframeRow) -> int:
        first, second = layout.unpack_keyframe(a), layout.unpack_keyframe(b)
        agreeing = max(geometry.propose_rows(*it)[0] for it in (first + second, second + first))
        return agreeing if agreeing >= geometry.FEWEST_AGREEING else 0

    def link(
        self, a: Signature, b: Signature, candidates: NDArray[np.int32], thresholds: Thresholds
    ) -> list[SequenceLink]:
        if not len(candidates):
            return []
        # The search treats its two sides differently, so the signatures choose the sides.
        swap = (len(a.trace), a.trace) > (len(b.trace), b.trace)
        if swap:
            a, b, candidates = b, a, candidates[:, ::-1]
        first, second = layout.unpack(a), layout.unpack(b)
        matches = find_matches(first, second, candidates, thresholds)
        links = [_link(first, second, match) for match in matches]
        if swap:
            links = [_seen_from_b(link) for link in links]
        return sorted(links, key=lambda link: (link.start_a, link.start_b))


def _link(a: Unpacked, b: Unpacked, match: Match) -> SequenceLink:
    at_a, at_b = a.moment_at(sum(match.in_a) / 2), b.moment_at(sum(match.in_b) / 2)
    return SequenceLink(
        *match.in_a,
        *match.in_b,
        speed=1 / match.slope,
        **link_fields(a, b, match.placement, at_a, at_b),
        keyframes_a=match.pairs[:, 0],
        keyframes_b=match.pairs[:, 1],
        similarity=match.similarity,
    )


def _seen_from_b(link: SequenceLink) -> SequenceLink:
    return SequenceLink(
        start_a=link.start_b,
        end_a=link.end_b,
        start_b=link.start_a,
        end_b=link.end_a,
        speed=1 / link.speed,
        mirrored=link.mirrored,
        angle=link.angle if link.mirrored else 0 - link.angle,
        shown_a=link.shown_b,
        shown_b=link.shown_a,
        box_a=link.box_b,
        box_b=link.box_a,
        keyframes_a=link.keyframes_b,
        keyframes_b=link.keyframes_a,
        similarity=link.similarity,
    )
