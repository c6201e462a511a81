"""The files and contents that advice is given on, and which of them are worth comparing."""

from collections import defaultdict, deque
from collections.abc import Container, Iterable, Mapping
from datetime import UTC, datetime
from typing import NamedTuple

ROUGH_S = 1.0
"""How far a video may seem to stick out of another, going by links, and still be compared."""
UNDATED = datetime.max.replace(tzinfo=UTC)
DAY_NS = 86_400 * 10**9

Companions = frozenset[tuple[bytes, int]]
"""The files named after a video, such as its subtitles or its still: each one's ending and size."""


class Content(NamedTuple):
    """What is known of the bytes of a file without comparing it."""

    id: int
    digest: bytes
    size: int
    seconds: float
    pixels: int
    detail: float
    damaged: bool
    from_camera: bool

    @property
    def rank(self) -> tuple[object, ...]:
        """Lower for a likelier keeper. It only sets the order of comparing."""
        return -round(self.seconds), self.damaged, not self.from_camera, -self.detail, self.digest


class ReadyFile(NamedTuple):
    """A video whose file was there, and unchanged, when its folder was last scanned."""

    video_id: int
    content_id: int
    location: bytes
    published_at: datetime | None
    modified_ns: int
    spared: str | None
    """Why it is kept whatever holds it."""
    unsafe: str | None = None
    """Why it is never a keeper."""
    passing: int = 0
    companions: Companions = frozenset()

    @property
    def standing(self) -> tuple[object, ...]:
        """Lower for the file that a person would rather keep, of two that hold the same."""
        safety = bool(self.unsafe), not self.spared, -len(self.companions), self.passing
        # By the day, since files that are copied together get their times in any order.
        return *safety, self.published_at or UNDATED, self.modified_ns // DAY_NS


class PlainCopy(NamedTuple):
    """Content b seems to be a plain copy of content a from second `offset` of a on."""

    a: int
    b: int
    offset: float


class Candidates:
    """Follows links, to find the contents that may lie within one, or it within them."""

    def __init__(
        self,
        contents: Mapping[int, Content],
        copies: Iterable[PlainCopy],
        apart: Container[tuple[int, int]] = (),
        compilations: Container[int] = (),
    ) -> None:
        """Pairs that are `apart`, in either order, are linked with an edit or judged different."""
        self._contents, self._apart, self._compilations = contents, apart, compilations
        self._linked: dict[int, list[tuple[int, float]]] = defaultdict(list)
        for a, b, offset in copies:
            if self._could_nest(a, b, offset):
                self._linked[a].append((b, offset))
                self._linked[b].append((a, -offset))
        for found in self._linked.values():
            found.sort(key=lambda link: (contents[link[0]].rank, link[1]))

    def __contains__(self, content: int) -> bool:
        return content in self._linked

    def around(self, content: int) -> dict[int, float]:
        """Each with the time code of `content` at which it starts.

        A much copied clip's files are linked to only a few of them, so links are followed onward.
        """
        found, waiting = {content: 0.0}, deque([content])
        while waiting:
            via = waiting.popleft()
            for other, step in self._linked.get(via, ()):
                if other not in found and self._may_pair(content, other, found[via] + step):
                    found[other] = found[via] + step
                    waiting.append(other)
        del found[content]
        return found

    def _may_pair(self, a: int, b: int, offset: float) -> bool:
        if (a, b) in self._apart or (b, a) in self._apart:
            return False
        spare = self._contents[a].seconds - self._contents[b].seconds
        is_part = abs(spare) > ROUGH_S and (a if spare > 0 else b) in self._compilations
        return not is_part and self._could_nest(a, b, offset)

    def _could_nest(self, a: int, b: int, offset: float) -> bool:
        spare = self._contents[a].seconds - self._contents[b].seconds
        return min(0, spare) - ROUGH_S <= offset <= max(0, spare) + ROUGH_S
