"""Choose what to keep.

Every video that may be dropped is compared with its keeper itself. Links only say where to look,
so no chain of them can add up to a loss. Nothing here depends on ids, which follow arrival.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import NamedTuple

from vidmine_db.algorithms.duplicates.covering import OVERHANG_S, Content, Cover, TracesOf, compare
from vidmine_db.algorithms.duplicates.detail import no_less_detail
from vidmine_db.algorithms.graphs.components import Components

MOST_MISSES = 32
"""The search around a keeper ends after this many more misses than hits among indirect copies."""
MANY_ENCODINGS = 32
"""With more encodings of a clip than this, none is kept just in case it is the original."""
ROUGH_S = 1.0
"""How far a video may seem to stick out of another, going by links, and still be compared."""
BYTES_EXPONENT = 0.025
"""Between equals, twice the bytes weigh as much as 2% more detail."""
UNDATED = datetime.max.replace(tzinfo=UTC)


class ReadyFile(NamedTuple):
    """A video whose file was there, and unchanged, when its folder was last scanned."""

    video_id: int
    content_id: int
    location: bytes
    published_at: datetime | None
    protected: str | None
    """Why it is kept whatever covers it."""


class PlainCopy(NamedTuple):
    """Content b seems to be a plain copy of content a from second `offset` of a on."""

    a: int
    b: int
    offset: float
    vouched: bool = False


class Advice(NamedTuple):
    video_id: int
    content_id: int
    keeper_id: int
    keeper_content_id: int
    keep: bool
    reason: str
    start_seconds: float
    earliest: bool


@dataclass
class _Comparison:
    """The undecided contents that one covers, and those that cover it."""

    covered: dict[int, Cover] = field(default_factory=dict)
    covering: list[int] = field(default_factory=list)


class Adviser:
    """Sorts files into groups of a keeper and those that it makes redundant."""

    def __init__(
        self,
        contents: Mapping[int, Content],
        files: Iterable[ReadyFile],
        alignments: Iterable[PlainCopy],
        traces: TracesOf,
        *,
        different: Iterable[tuple[int, int]] = (),
        altered: Container[tuple[int, int]] = (),
        compilations: Container[int] = (),
    ) -> None:
        """The last three name contents. `altered` pairs are linked, but not as plain copies."""
        self._altered = altered
        self._contents, self._traces, self._compilations = contents, traces, compilations
        self._files: dict[int, list[ReadyFile]] = defaultdict(list)
        # Two rows of metadata may name one file, which is no copy of itself.
        places: dict[bytes, ReadyFile] = {}
        for file in sorted(files, key=_file_order):
            if places.setdefault(file.location, file) is file:
                self._files[file.content_id].append(file)
        self._undecided = set(self._files)

        self._different: dict[int, set[int]] = defaultdict(set)
        for a, b in different:
            self._different[a].add(b)
            self._different[b].add(a)
        self._aligned: dict[int, list[PlainCopy]] = defaultdict(list)
        for a, b, offset, vouched in alignments:
            if self._could_nest(a, b, offset):
                self._aligned[a].append(PlainCopy(a, b, offset, vouched))
                self._aligned[b].append(PlainCopy(b, a, -offset, vouched))
        families = Components((it.a, it.b) for found in self._aligned.values() for it in found)
        sizes = Counter(families[content] for content in self._aligned)
        self._contents = {
            id_: replace(content, crowded=True)
            if sizes[families[id_]] > MANY_ENCODINGS
            else content
            for id_, content in contents.items()
        }
        for found in self._aligned.values():
            found.sort(key=lambda alignment: (self._rank(alignment.b), alignment.offset))

    def advise(self) -> Iterator[Advice]:
        for content in sorted(self._undecided, key=self._rank):
            while content in self._undecided:
                keeper, covered = self._find_keeper(content)
                # If two were judged different, one of them is no copy of the keeper.
                covered = {
                    other: cover
                    for other, cover in covered.items()
                    if self._different[other].isdisjoint(covered)
                }
                self._undecided -= {keeper, *covered}
                yield from self._group(keeper, covered)

    def _rank(self, content: int) -> tuple[float, float, bytes]:
        facts = self._contents[content]
        return -round(facts.seconds), -facts.detail, facts.digest

    def _differs(self, a: int, b: int) -> bool:
        return b in self._different[a] or (a, b) in self._altered or (b, a) in self._altered

    def _could_nest(self, a: int, b: int, offset: float) -> bool:
        spare = self._contents[a].seconds - self._contents[b].seconds
        return min(0, spare) - ROUGH_S <= offset <= max(0, spare) + ROUGH_S

    def _find_keeper(self, content: int) -> tuple[int, dict[int, Cover]]:
        """Move on to the best copy that covers this one, until there is no better."""
        tried = set()
        while True:
            tried.add(content)
            comparison = self._compare_around(content)
            best = self._best([content, *comparison.covering])
            if best in tried:
                return content, comparison.covered
            content = best

    def _compare_around(self, content: int) -> _Comparison:
        comparison, facts = _Comparison(), self._contents[content]
        waiting, seen = deque([(content, 0.0)]), {content}
        misses_left = MOST_MISSES
        while waiting and misses_left > 0:
            via, start = waiting.popleft()
            for _, other, step, vouched in self._aligned[via]:
                direct, offset = via == content, start + step
                if other in seen or (vouched and not direct):
                    continue
                if not direct and misses_left <= 0:
                    break
                seen.add(other)
                if self._differs(content, other) or not self._could_nest(content, other, offset):
                    misses_left -= not direct
                    continue
                if not vouched:
                    waiting.append((other, offset))
                cover = covered = None
                if other in self._undecided:
                    theirs = self._contents[other]
                    cover, covered = compare(facts, theirs, offset, self._traces, vouched=vouched)
                if cover and not self._is_part(other, content):
                    comparison.covered[other] = cover
                if covered and not self._is_part(content, other):
                    comparison.covering.append(other)
                misses_left += 1 if cover or covered else 0 if direct else -1
        return comparison

    def _is_part(self, inner: int, outer: int) -> bool:
        shorter = self._contents[outer].seconds - self._contents[inner].seconds > ROUGH_S
        return shorter and outer in self._compilations

    def _best(self, covering: Sequence[int]) -> int:
        """The longest with the most detail; among equals in both, the likeliest original."""
        found = [self._contents[content] for content in covering]
        longest = max(content.seconds for content in found)
        found = [content for content in found if content.seconds >= longest - OVERHANG_S]
        found = [content for content in found if not content.damaged] or found
        sharpest = max(content.detail for content in found)
        area = min(content.area for content in found if no_less_detail(content.detail, sharpest))
        found = [content for content in found if content.area == area]
        richest = max(found, key=lambda content: content.byte_rate)
        worth = {it: it.detail * (it.richness(richest) if it.crowded else 1) for it in found}
        best = max(worth.values())
        found = [content for content in found if no_less_detail(worth[content], best)]
        dated = all(self._files[content.id][0].published_at for content in found)

        def likelihood(content: Content) -> tuple[object, ...]:
            first = self._files[content.id][0]
            when = first.published_at if dated else None
            merit = worth[content] * content.byte_rate**BYTES_EXPONENT
            return not first.protected, when, -merit, content.digest

        return min(found, key=likelihood).id

    def _group(self, keeper: int, covered: Mapping[int, Cover]) -> Iterator[Advice]:
        kept, *identical = self._files[keeper]
        members = (
            [] if keeper in self._different[keeper] else [(f, IDENTICAL, 0.0) for f in identical]
        )
        for content, cover in covered.items():
            reason = _why_drop(self._contents[keeper], self._contents[content], cover)
            members += [(file, reason, cover.start) for file in self._files[content]]
        if not members:
            return
        members.append((kept, _why_keep({reason for _, reason, _ in members}, covered), 0.0))
        dated = [file for file, _, _ in members if file.published_at]
        earliest = min(
            dated, key=lambda f: (f.published_at, f is not kept, f.location), default=None
        )
        for file, reason, start in members:
            yield Advice(
                file.video_id,
                file.content_id,
                kept.video_id,
                keeper,
                file is kept or bool(file.protected),
                file.protected or reason,
                start,
                file is earliest,
            )


IDENTICAL, EXCERPT = "identical file", "excerpt"


def _file_order(file: ReadyFile) -> tuple[object, ...]:
    """Of equal files the shorter path goes first, since a copy is named `clip (1).mp4`."""
    return not file.protected, file.published_at or UNDATED, len(file.location), file.location


def _why_drop(kept: Content, other: Content, cover: Cover) -> str:
    if kept.seconds - other.seconds > ROUGH_S:
        return EXCERPT
    if other.area != kept.area:
        return "smaller copy" if other.area < kept.area else "enlargement, with no more detail"
    return "copy with less detail" if cover.sharper else "copy with no more detail"


def _why_keep(reasons: set[str], covered: Mapping[int, Cover]) -> str:
    merits = ["longest"] if EXCERPT in reasons else []
    merits += ["most detail"] if any(cover.sharper for cover in covered.values()) else []
    tie = "first of identical files" if reasons == {IDENTICAL} else "likeliest original of equals"
    return " and ".join(merits) or tie
