"""Which videos are versions of one piece of footage, and which pass keywords to which."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from vidmine_db.algorithms.graphs.compilations import EDGE_S, Compilations
from vidmine_db.algorithms.graphs.components import Components
from vidmine_db.algorithms.graphs.overlaps import Overlaps
from vidmine_db.algorithms.graphs.spans import Lengths, Row, Span

SAME_FOOTAGE = 0.7
"""Two videos are versions when at least this share of each is in the other."""
LEAST_EXCERPT = 0.2
"""An excerpt is a version of its source from this share of it on. A shorter one stands alone."""
LEAST_SHARE = 0.05
"""Of the longer video. With less in common, the words of one say little about the other."""


class Versions:
    """Groups of versions. `order` settles ties, and pairs that are `apart` share no group."""

    def __init__(
        self,
        overlaps: Overlaps,
        compilations: Compilations,
        order: Mapping[int, int],
        apart: Iterable[tuple[int, int]],
    ) -> None:
        self._overlaps = overlaps
        self._groups = groups = Components(apart=apart)
        unlike = {(a, b) for a, others in overlaps.items() for b in others if others[b].layered} | {
            (compilation, source.video)
            for compilation, found in compilations.items()
            for part in found
            for source in part.sources
        }
        pairs = sorted(
            (-min(overlap.share, overlaps[b][a].share), order[a], order[b], a, b)
            for a, others in overlaps.items()
            for b, overlap in others.items()
            if (a, b) not in unlike and (b, a) not in unlike
        )
        for negated, _, _, a, b in pairs:
            if -negated >= SAME_FOOTAGE or (overlaps[a][b].entire and overlaps[b][a].entire):
                groups.join(a, b)

        self._whole = {video: groups[video] for video in overlaps}
        # A copy of a compilation is one too, even where its links to the parts were missed.
        self._compiled = {self._whole[compilation] for compilation in compilations}
        placed = set()
        for negated, _, _, excerpt, source in pairs:
            # Joining only the source that it fills most, an excerpt never ties two together.
            if (
                -negated >= LEAST_EXCERPT
                and overlaps[excerpt][source].entire
                and self._whole[excerpt] != self._whole[source]
                and self._whole[excerpt] not in placed
                and self._whole[source] not in self._compiled
            ):
                placed.add(self._whole[excerpt])
                groups.join(excerpt, source)

    def __getitem__(self, video: int) -> int:
        return self._groups[video]

    def is_compilation(self, video: int) -> bool:
        return self._whole.get(video) in self._compiled

    def rows(self) -> list[Row]:
        sizes = Counter(self[video] for video in self._overlaps)
        return [(it, self[it], sizes[self[it]]) for it in self._overlaps if sizes[self[it]] > 1]

    def copy_edges(self, lengths: Lengths) -> Iterator[Row]:
        """A compilation or a grid takes keywords from its parts, and gives them none."""
        for video, others in self._overlaps.items():
            for source, overlap in others.items():
                given = self._overlaps[source][video]
                share = min(overlap.share, given.share)
                if share < LEAST_SHARE:
                    continue
                if self[video] != self[source]:
                    if self.is_compilation(source) or given.layered:
                        continue
                    partial = not overlap.entire and not given.entire
                    if partial and _only_ends_shared(overlap.extent, given.extent, lengths):
                        continue
                yield video, source, share


def _only_ends_shared(a: Span, b: Span, lengths: Lengths) -> bool:
    """Whether two videos only open or close alike, as the first two episodes of a series do."""
    opens = max(a.start, b.start) <= EDGE_S
    closes = max(lengths[a.video] - a.end, lengths[b.video] - b.end) <= EDGE_S
    return opens or closes
