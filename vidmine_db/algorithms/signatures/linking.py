"""From similar keyframe pairs to shared sequences, by the paper's gap, jitter and least length."""

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.compiled import kernel
from vidmine_db.algorithms.signatures.scheme import SequenceLink, Thresholds

SPEED_CHANGE = 0.25
"""Jitter may grow by this share of the time between two pairs: uploads are sped up so much."""
PREDECESSORS = 256
"""A pair looks back over at most this many others, which bounds the cost of a still scene."""
LEAST_SPAN_FOR_SPEED_S = 3.0
"""Keyframes of a shorter sequence say too little about its speed, which is then given as 1."""

Floats = NDArray[np.float32]
Indices = NDArray[np.int32]


def link_keyframes(
    seconds_a: Floats, seconds_b: Floats, pairs: Indices, similarity: Floats, thresholds: Thresholds
) -> list[SequenceLink]:
    """Link two videos from scored rows of (keyframe of a, keyframe of b), in any order.

    A link runs from its first keyframe pair to its last, and takes both pictures as whole.
    """
    similar = np.flatnonzero(similarity >= thresholds.similarity)
    if len(similar) < thresholds.length:
        return []
    similar = similar[np.lexsort((pairs[similar, 1], pairs[similar, 0]))]
    pairs, similarity = pairs[similar].astype(np.int32), similarity[similar].astype(np.float32)
    times_a, times_b = seconds_a[pairs[:, 0]], seconds_b[pairs[:, 1]]
    labels = chain(
        times_a, times_b, similarity, thresholds.gap, thresholds.jitter, thresholds.length
    )
    links = []
    for label in range(labels.max() + 1):
        members = np.flatnonzero(labels == label)
        a, b = times_a[members], times_b[members]
        timed = min(a[-1] - a[0], b[-1] - b[0]) >= LEAST_SPAN_FOR_SPEED_S
        speed = float(a.std() / b.std()) if timed else 1.0
        times = float(a[0]), float(a[-1]), float(b[0]), float(b[-1])
        links.append(
            SequenceLink(*times, speed, pairs[members, 0], pairs[members, 1], similarity[members])
        )
    return sorted(links, key=lambda link: (link.start_a, link.start_b))


@kernel
def chain(a: Floats, b: Floats, weight: Floats, gap: float, jitter: float, length: int) -> Indices:
    """Number the chains among pairs of times, best first; pairs in no chain get -1.

    `a` ascends. In a chain both times rise by less than `gap` a step, and by amounts that differ
    by less than the jitter. It has at least `length` pairs. A chain claims the rectangle of time
    that it spans, so a scene that resembles itself gives one chain and not a sheaf of them.
    """
    count = len(a)
    score = np.empty(count, np.float32)
    previous = np.full(count, -1, np.int32)
    for pair in range(count):
        score[pair] = weight[pair]
        for earlier in range(pair - 1, max(-1, pair - 1 - PREDECESSORS), -1):
            step_a, step_b = a[pair] - a[earlier], b[pair] - b[earlier]
            if step_a >= gap:
                break
            if step_a <= 0 or step_b <= 0 or step_b >= gap:
                continue
            slip = abs(step_a - step_b) / (jitter + SPEED_CHANGE * min(step_a, step_b))
            reached = score[earlier] + weight[pair] * (1 - slip / 2)
            if slip < 1 and reached > score[pair]:
                score[pair], previous[pair] = reached, earlier

    labels = np.full(count, -1, np.int32)
    claimed = np.zeros(count, np.bool_)
    chains = 0
    for last in best_first(score):
        if claimed[last]:
            continue
        first, members = last, 1
        while previous[first] >= 0 and not claimed[previous[first]]:
            first, members = previous[first], members + 1
        if members < length:
            continue
        member = last
        for _ in range(members):
            labels[member], member = chains, previous[member]
        chains += 1
        low, high = first, last
        while low > 0 and a[low - 1] >= a[first] - jitter:
            low -= 1
        while high + 1 < count and a[high + 1] <= a[last] + jitter:
            high += 1
        for pair in range(low, high + 1):
            claimed[pair] |= b[first] - jitter <= b[pair] <= b[last] + jitter
    return labels


@kernel
def best_first(score: Floats) -> Indices:
    """Indices by falling score. A Shell sort, since numba takes seconds to compile `argsort`."""
    order = np.empty(len(score), np.int32)
    for index in range(len(score)):
        order[index] = index
    stride = len(score)
    while stride > 1:
        stride = max(1, stride * 4 // 9)
        for index in range(stride, len(score)):
            moved, place = order[index], index
            while place >= stride and score[order[place - stride]] < score[moved]:
                order[place] = order[place - stride]
                place -= stride
            order[place] = moved
    return order
