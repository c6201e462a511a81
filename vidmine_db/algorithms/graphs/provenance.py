"""Who showed a passage first, and what the others did to it."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

from vidmine_db.algorithms.graphs.passages import Passage
from vidmine_db.algorithms.graphs.spans import Lengths, Row, Span


def plainest_first(passage: Passage, lengths: Lengths, order: Mapping[int, int]) -> list[Span]:
    """The best place to watch a passage holds least besides, and shows it as most others do."""
    looks = {span: tuple(edits.words(span.seconds)) for span, edits in passage.items()}
    usual = Counter(looks.values())

    def rank(span: Span) -> tuple[float, ...]:
        besides = round(lengths[span.video] - span.seconds)
        return bool(span.layer), besides, -usual[looks[span]], order[span.video], span.start

    return sorted(passage, key=rank)


def provenance_rows(
    id_: int, passage: Passage, spans: Sequence[Span], dates: Mapping[int, datetime]
) -> Iterator[Row]:
    """A row for each video. One without a date has no rank, and is never taken for the first.

    Edits are told from the earliest upload; among equals, or with no date, the first of `spans`.
    """
    shown: dict[int, Span] = {}
    for span in spans:
        shown.setdefault(span.video, span)
    dated = sorted((video for video in shown if video in dates), key=dates.__getitem__)
    times = [dates[video] for video in dated]
    first = dated[0] if dated else None
    to_seed = passage[shown[dated[0]] if dated else spans[0]].undone()
    for video, span in shown.items():
        rank = bisect_left(times, dates[video]) + 1 if video in dates else None
        edits = to_seed.then(passage[span])
        words = edits.words(span.seconds) + ["with other footage on screen"] * bool(span.layer)
        yield video, id_, span.start, span.end, rank, first, *edits[:3], ", ".join(words)
