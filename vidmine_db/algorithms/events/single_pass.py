"""The paper's procedure: each arrival joins the most similar group, or starts a new one."""

import numpy as np

from vidmine_db.algorithms.arrays import Floats, Ints, numbered
from vidmine_db.algorithms.compiled import kernel
from vidmine_db.algorithms.events.clock import FOREVER
from vidmine_db.algorithms.events.units import Units
from vidmine_db.algorithms.sparse import Arrays, arrays_of


def single_pass(
    units: Units, thresholds: Floats, reach: float, keywords: int, candidates: int
) -> Ints:
    """Take the units that are not fixed in order of time, and give each unit's group.

    A group is the sum of its units cut to its top `keywords`. It takes an arrival whose cosine
    reaches its own threshold, unless more than `reach` days lie between them. Under each keyword an
    arrival meets only the `candidates` groups last joined, which keeps the work linear.
    """
    order = np.lexsort((units.first, ~units.fixed))
    vectors = units.vectors[order]
    groups = _single_pass(
        arrays_of(vectors),
        # An undated unit gets a span that ends before it starts, which `min` and `max` pass over.
        (np.fmin(units.first[order], FOREVER), np.fmax(units.last[order], -FOREVER)),
        (vectors.shape[1], int(units.fixed.sum()), keywords, candidates),
        thresholds[order],
        float(min(reach, FOREVER)),
    )
    return numbered(groups[np.argsort(order)])


@kernel
def _single_pass(
    vectors: Arrays,
    days: tuple[Floats, Floats],
    counts: tuple[int, int, int, int],
    thresholds: Floats,
    reach: float,
) -> Ints:
    """Each arrival leaves a new version of its group, in the slots that bear its own number.

    A keyword's list chains the slots that hold it, newest first. Slots of older versions are
    unlinked as they are met.
    """
    starts, words, weights = vectors
    first, last = days
    width, fixed, size, longest = counts
    total = len(first)
    slot_words, slot_weights = np.zeros(total * size, np.int32), np.zeros(total * size, np.float32)
    head, following = np.full(width, -1, np.int32), np.zeros(total * size, np.int32)
    filled, groups = np.zeros(total, np.int32), np.zeros(total, np.int32)
    lengths, dots = np.zeros(total, np.float32), np.zeros(total, np.float32)
    sums, touched = np.zeros(width, np.float32), np.zeros(total + width + 1, np.int32)
    tiny = np.float32(1e-30)
    for row in range(total):
        met, square = 0, 0.0
        for entry in range(starts[row], starts[row + 1] if row >= fixed else 0):
            word, weight = words[entry], weights[entry]
            square += weight * weight
            slot, before, walked = head[word], -1, 0
            while slot >= 0 and walked < longest:
                version = slot // size
                if filled[version]:
                    touched[met] = version
                    met += dots[version] == 0
                    dots[version] += weight * slot_weights[slot] + tiny
                    before, walked = slot, walked + 1
                elif before < 0:
                    head[word] = following[slot]
                else:
                    following[before] = following[slot]
                slot = following[slot]
        best, most = -1, thresholds[row] * np.sqrt(square)
        for place in range(met):
            version = touched[place]
            score, dots[version] = dots[version] / lengths[version], 0
            dated = first[row] <= last[row] and first[version] <= last[version]
            far = max(first[row] - last[version], first[version] - last[row]) > reach
            if score >= most and not (dated and far):
                best, most = version, score

        met, groups[row] = 0, row
        for entry in range(starts[row], starts[row + 1]):
            touched[met], sums[words[entry]] = words[entry], weights[entry] + tiny
            met += 1
        if best >= 0:
            for slot in range(best * size, best * size + filled[best]):
                touched[met] = slot_words[slot]
                met += sums[slot_words[slot]] == 0
                sums[slot_words[slot]] += slot_weights[slot]
            groups[row], filled[best] = groups[best], 0
            first[row], last[row] = min(first[row], first[best]), max(last[row], last[best])
        while met > size:
            lightest = 0
            for place in range(met):
                if sums[touched[place]] < sums[touched[lightest]]:
                    lightest = place
            met -= 1
            sums[touched[lightest]], touched[lightest] = 0, touched[met]
        square = 0.0
        for place in range(met):
            word, slot = touched[place], row * size + place
            slot_words[slot], slot_weights[slot] = word, sums[word]
            following[slot], head[word] = head[word], slot
            square += sums[word] ** 2
            sums[word] = 0
        filled[row], lengths[row] = met, np.sqrt(square) + tiny
    return groups
