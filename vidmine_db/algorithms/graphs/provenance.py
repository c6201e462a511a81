"""Who showed a passage first, and what the others did to it."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

from vidmine_db.algorithms.graphs.edits import Edits
from vidmine_db.algorithms.graphs.spans import Lengths, Row, Span, SpanIndex, SpanLink


def plainest_first(
    spans: Sequence[Span], leading: SpanIndex[SpanLink], lengths: Lengths, order: Mapping[int, int]
) -> list[Span]:
    """The best place to watch a passage holds least besides, and shows it as most others do."""
    edits = edits_from(spans[0], spans, leading)
    looks = {span: tuple(edits[span.video].words(span.seconds)) for span in spans}
    usual = Counter(looks.values())

    def rank(span: Span) -> tuple[float, ...]:
        besides = round(lengths[span.video] - span.seconds)
        return bool(span.layer), besides, -usual[looks[span]], order[span.video], span.start

    return sorted(spans, key=rank)


def provenance_rows(
    id_: int, spans: Sequence[Span], leading: SpanIndex[SpanLink], dates: Mapping[int, datetime]
) -> Iterator[Row]:
    """A row for each video. One without a date has no rank, and is never taken for the first.

    Edits are told from the earliest upload; among equals, or with no date, the first of `spans`.
    """
    shown = {span.video: span for span in reversed(spans)}
    dated = sorted((it for it in spans if it.video in dates), key=lambda it: dates[it.video])
    times = sorted(dates[video] for video in shown if video in dates)
    first = dated[0].video if dated else None
    changes = edits_from((dated or spans)[0], spans, leading)
    for video, span in shown.items():
        rank = bisect_left(times, dates[video]) + 1 if video in dates else None
        edits = changes[video]
        words = edits.words(span.seconds) + ["with other footage on screen"] * bool(span.layer)
        yield video, id_, span.start, span.end, rank, first, *edits[:3], ", ".join(words)


def edits_from(
    first: Span, spans: Sequence[Span], leading: SpanIndex[SpanLink]
) -> dict[int, Edits]:
    """How each video differs from one, by way of the fewest links, since their errors add up."""
    waiting: dict[int, list[Span]] = defaultdict(list)
    for span in spans:
        if span.video != first.video:
            waiting[span.video].append(span)
    edits: dict[int, Edits] = defaultdict(Edits)
    queue = [first]
    for span in queue:
        for side in leading.around(span) if waiting else ():
            if any(it.overlap(side.b) >= it.seconds / 2 for it in waiting.get(side.b.video, ())):
                edits[side.b.video] = edits[span.video].then(side.edits)
                queue += waiting.pop(side.b.video)
    return edits
