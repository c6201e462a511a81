"""The advice on each file of a group, with its reason."""

from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from vidmine_db.algorithms.duplicates.candidates import ROUGH_S, Content, ReadyFile
from vidmine_db.algorithms.duplicates.outcomes import Outcome, shortfall
from vidmine_db.phrases import time_code

ACCOMPANIED = "has files beside it that the kept file has not"


class Member(NamedTuple):
    """A content in a group, and its comparison with the keeper, which is a."""

    outcome: Outcome
    state: Literal["held", "chosen", "missed", "wanted", "uncompared"]
    """`chosen` is dropped, and `wanted` is kept, because a person said so."""


class Advice(NamedTuple):
    """A row of the table `advice`."""

    video_id: int
    content_id: int
    keeper_id: int
    keeper_content_id: int
    keep: bool
    reason: str
    start_seconds: float
    earliest: bool = False
    review: bool = False
    compared: bool = True
    differs_at: float | None = None
    twin_id: int | None = None
    """The identical file that it is dropped for, if that is not the keeper."""


def advice_on_group(
    keeper: int,
    members: Mapping[int, Member],
    contents: Mapping[int, Content],
    files: Mapping[int, Sequence[ReadyFile]],
    told_apart: Container[int],
) -> Iterator[Advice]:
    """A verdict has said of the contents that are `told_apart` that their files are no copies."""
    kept, *identical = files[keeper]
    base = Advice(kept.video_id, keeper, kept.video_id, keeper, True, "", 0.0)
    dropped = base._replace(keep=False, reason="identical file")
    rows = {file: _on_file(file, kept, dropped) for file in identical if keeper not in told_apart}
    for content, member in members.items():
        advice = _on_content(base, member, contents[keeper], contents[content])
        rows |= {file: _on_file(file, kept, advice) for file in files[content]}
        # Equal bytes need no comparison, so one file is enough of a content that stays.
        first, *twins = files[content]
        if advice.keep and not first.unsafe and content not in told_apart:
            twin = dropped._replace(twin_id=first.video_id)
            rows |= {file: _on_file(file, first, twin) for file in twins}
    if rows:
        # A keeper that holds nothing has no more claim than the files that are like it.
        doubtful = all(row.review or row.twin_id for row in rows.values())
        reason = "not shown to hold the others" if doubtful else _why_kept(members)
        rows[kept] = base._replace(
            reason=kept.spared or reason, review=doubtful and not kept.spared
        )
    dated = [file for file in rows if file.published_at]
    earliest = min(dated, key=lambda f: (f.published_at, f is not kept, f.location), default=None)
    return (row._replace(earliest=file is earliest) for file, row in rows.items())


def _on_content(base: Advice, member: Member, kept: Content, other: Content) -> Advice:
    outcome = member.outcome
    advice = base._replace(start_seconds=outcome.offset)
    if member.state == "uncompared":
        return advice._replace(reason="not compared yet", review=True, compared=False)
    if member.state == "wanted":
        return advice._replace(reason="chosen to be kept")
    if member.state == "chosen":
        return advice._replace(keep=False, reason="the other was chosen")
    if not (found := shortfall(outcome)):
        return advice._replace(keep=False, reason=_why_dropped(outcome, kept, other))
    what, first, _, peak = found.shifted(-outcome.offset)
    moments = [max(0.0, it) for it in (first, peak) if it is not None]
    if first is not None:
        what += f", at {' and most at '.join(map(time_code, moments))}"
    return advice._replace(reason=what, review=True, differs_at=moments[-1] if moments else None)


def _on_file(file: ReadyFile, kept: ReadyFile, advice: Advice) -> Advice:
    """The advice on a content, as it applies to one of its files."""
    advice = advice._replace(video_id=file.video_id, content_id=file.content_id)
    spared = file.spared or (None if file.companions <= kept.companions else ACCOMPANIED)
    if spared and not advice.keep:
        return advice._replace(keep=True, reason=spared)
    if place := file.unsafe or spared:
        return advice._replace(reason=f"{advice.reason}; {place}")
    return advice


def _why_dropped(outcome: Outcome, kept: Content, other: Content) -> str:
    if kept.seconds - other.seconds > ROUGH_S:
        return "excerpt"
    if other.pixels != kept.pixels:
        return "smaller copy" if other.pixels < kept.pixels else "enlargement, with no more detail"
    return "poorer copy" if shortfall(outcome.reversed()) else "the same picture and sound"


def _why_kept(members: Mapping[int, Member]) -> str:
    states = {member.state for member in members.values()}
    if states & {"chosen", "wanted"}:
        return "chosen to be kept"
    if "held" in states:
        return "holds all that the dropped files do"
    return "best placed of identical files"
