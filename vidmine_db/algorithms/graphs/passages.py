"""Passages, which are stretches of footage traced through every video that shows them.

The sequence graph is too coarse for counting: one whole copy of an episode makes its opening and
all the rest one vertex. A passage starts as one side of a link. It then follows every link that
covers it, so it also reaches videos that hold it within something longer.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from vidmine_db.algorithms.graphs.components import Components
from vidmine_db.algorithms.graphs.spans import Span, SpanIndex, SpanLink, both_sides, stretches

SLACK_S, SLACK_SHARE = 1.5, 0.1
"""Two spans' ends may differ by this time, or by this share of their length if that is more."""
COMPARED = 8
"""So many of a new passage's spans are looked up, to see whether it is one that is known."""

Passage = list[Span]


def index_links(links: Sequence[SpanLink], order: Mapping[int, int]) -> SpanIndex[SpanLink]:
    """File each link under both its sides, the most similar first. `order` settles ties."""
    sides = sorted(
        both_sides(links), key=lambda it: (-(it.similarity or 0), order[it.b.video], it.a, it.b)
    )
    return SpanIndex((side.a, side) for side in sides)


def find_passages(
    links: Sequence[SpanLink],
    leading: SpanIndex[SpanLink],
    order: Mapping[int, int],
    apart: Iterable[tuple[int, int]] = (),
) -> dict[int, Passage]:
    """Trace the spans that most links agree on first.

    `leading` is the links' index. Two videos that are `apart` share no passage.
    """
    unlike: dict[int, set[int]] = defaultdict(set)
    for a, b in apart:
        unlike[a].add(b)
        unlike[b].add(a)
    groups, stretch_of = stretches(links, _alike_groups)
    votes = Counter(stretch_of[span] for link in links for span in (link.a, link.b))
    seeds = {id_: group[len(group) // 2] for id_, group in groups.items()}

    passages: dict[int, Passage] = {}
    traced: SpanIndex[tuple[Span, int]] = SpanIndex()
    crossings = []
    videos: dict[int, set[int]] = {}

    def traced_alike(span: Span) -> list[int]:
        return [id_ for other, id_ in traced.around(span) if _alike(other, span)]

    ranks = {id_: (-votes[id_], -it.seconds, order[it.video], it) for id_, it in seeds.items()}
    for id_ in sorted(seeds, key=ranks.__getitem__):
        if traced_alike(seeds[id_]):
            continue
        passage, is_crossing = _trace(seeds[id_], leading, unlike)
        shown_by = {span.video for span in passage}
        known = {other for span in passage[:COMPARED] for other in traced_alike(span)}
        if not any(videos[other] >= shown_by for other in known):
            passages[id_], videos[id_] = passage, shown_by
            crossings += [id_] * is_crossing
            for span in passage:
                traced.add(span, (span, id_))

    # A dozen excerpts of one clip cross in dozens of ways. Only the busiest crossings are kept.
    for id_ in reversed(crossings):
        others = {other for _, other in traced.during(seeds[id_]) if other != id_}
        if any(other in passages and videos[other] >= videos[id_] for other in others):
            del passages[id_]
    return passages


def _trace(
    seed: Span, leading: SpanIndex[SpanLink], unlike: Mapping[int, set[int]]
) -> tuple[Passage, bool]:
    """Follow a span through the links, and tell whether it is only where longer passages cross."""
    passage = [seed]
    reached = {seed.video: [seed]}
    longer = []
    # The queue holds the spans uncut, or they would shrink a little at each link.
    queue = [seed]
    for span in queue:
        slack = _slack(span)
        missing = min(slack, span.seconds / 4)
        for side in leading.around(span):
            before, after = span.start - side.a.start, side.a.end - span.end
            if before < -missing or after < -missing:
                continue
            if side.b.video in unlike and not reached.keys().isdisjoint(unlike[side.b.video]):
                continue
            if before > slack or after > slack:
                longer.append((span.video, side.b.video))
            there, known = side.across(span), reached.setdefault(side.b.video, [])
            middle = (there.start + there.end) / 2
            # Links disagree a little, so a round trip need not end just where it began.
            if not any(it.start - SLACK_S <= middle <= it.end + SLACK_S for it in known):
                known.append(there)
                queue.append(there)
                passage.append(there.within(side.b))
    tied = Components(longer)
    return list(dict.fromkeys(passage)), len({tied[video] for video in reached}) == 1


def _alike_groups(spans: Sequence[Span]) -> list[list[Span]]:
    groups: list[list[Span]] = []
    open_groups: list[list[Span]] = []
    for span in spans:
        open_groups = [g for g in open_groups if span.start - g[0].start <= _slack(g[0])]
        group = next((g for g in open_groups if _alike(span, g[0])), None)
        if group is None:
            groups.append(group := [])
            open_groups.append(group)
        group.append(span)
    return groups


def _alike(span: Span, model: Span) -> bool:
    return max(abs(span.start - model.start), abs(span.end - model.end)) <= _slack(model)


def _slack(span: Span) -> float:
    return max(SLACK_S, SLACK_SHARE * span.seconds)
