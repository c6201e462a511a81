"""The neighbour graph: for each video, the most similar ones that came out close in time."""

import numpy as np

from vidmine_db.algorithms.arrays import Floats, Ints, rows_of, starts_of
from vidmine_db.algorithms.compiled import kernel
from vidmine_db.algorithms.keywords.corpus import Corpus, Origin
from vidmine_db.algorithms.sparse import Arrays, Matrix, arrays_of, keep_entries, row_sums, without

# Videos compared for one word, the nearest in time. It keeps the work linear where a word is
# common and dates do not help; more finds a few more neighbours that share only common words.
LONGEST_LIST = 1000
# Bounds the memory of comparing the two ends of many edges.
EDGES_AT_ONCE = 50_000


def within_reach(days: Floats, asked: Floats, reach: float) -> tuple[Ints, Ints]:
    """The range of the ascending `days` within `reach` of each of `asked`; all of them, for NaN."""
    earliest: Floats = np.nan_to_num(asked - reach, nan=-np.inf)
    return np.searchsorted(days, earliest), np.searchsorted(days, asked + reach, side="right")


def nearest(
    vectors: Matrix, days: Floats, rows: Ints, count: int, least: float, reach: float
) -> Matrix:
    """Find for each of `rows` its `count` nearest by a cosine above `least`, within `reach` days.

    `days` ascends, and ends with NaN for undated videos, which are within reach of all. The
    result has a row for each of `rows`, nearest first, and a column for each video.
    """
    dated = int(np.isfinite(days).sum())
    first, last = within_reach(days[:dated], days[rows], reach)
    by_video, by_word = arrays_of(vectors), arrays_of(vectors.tocsc())
    found, cosines = _nearest(
        by_video, by_word, rows.astype("i8"), first, last, dated, count, float(least), LONGEST_LIST
    )
    kept = cosines > 0
    starts = starts_of(kept.sum(axis=1))
    return Matrix((cosines[kept], found[kept], starts), (len(rows), len(days)))


@kernel
def _around(
    items: Ints, start: int, end: int, first: int, last: int, row: int, limit: int
) -> tuple[int, int, bool]:
    """Find the places in items[start:end] of up to `limit` values in first:last, nearest to `row`.

    The third result says whether some were left out.
    """
    end = start + int(np.searchsorted(items[start:end], last))
    start += int(np.searchsorted(items[start:end], first))
    if end - start <= limit:
        return start, end, False
    start = min(
        start + max(int(np.searchsorted(items[start:end], row)) - limit // 2, 0), end - limit
    )
    return start, start + limit, True


@kernel
def offer(found: Ints, scores: Floats, item: int, score: float, row: int) -> None:
    """Insert into a descending list. Of equals the one nearer to `row` wins, then the earlier."""
    place = len(found)
    distance = 2 * abs(item - row) + (item > row)
    while place > 0:
        rival = found[place - 1]
        if score < scores[place - 1] or (
            score == scores[place - 1] and distance > 2 * abs(rival - row) + (rival > row)
        ):
            break
        if place < len(found):
            found[place], scores[place] = rival, scores[place - 1]
        place -= 1
    if place < len(found):
        found[place], scores[place] = item, score


@kernel
def _nearest(
    vectors: Arrays,
    lists: Arrays,
    rows: Ints,
    first: Ints,
    last: Ints,
    dated: int,
    count: int,
    least: float,
    limit: int,
) -> tuple[Ints, Floats]:
    starts, words, weights = vectors
    list_starts, list_rows, list_weights = lists
    total = len(starts) - 1
    found = np.zeros((len(rows), count), np.int32)
    cosines = np.zeros((len(rows), count), np.float32)
    sums = np.zeros(total, np.float32)
    touched = np.zeros(total + 1, np.int32)
    own = np.zeros(len(list_starts), np.float32)
    shortlist, partial = np.zeros(3 * count, np.int32), np.zeros(3 * count, np.float32)
    for index in range(len(rows)):
        row, met, capped = rows[index], 0, False
        for entry in range(starts[row], starts[row + 1]):
            word, weight = words[entry], weights[entry]
            own[word] = weight
            for low, high in ((first[index], last[index]), (dated, total)):
                start, end, cut = _around(
                    list_rows, list_starts[word], list_starts[word + 1], low, high, row, limit
                )
                capped |= cut
                for place in range(start, end):
                    other = list_rows[place]
                    touched[met] = other
                    met += sums[other] == 0
                    sums[other] += weight * list_weights[place]
        # A capped list leaves sums too low, so three times as many are measured in full.
        size = 3 * count if capped else count
        partial[:] = 0
        for place in range(met):
            other = touched[place]
            if sums[other] >= partial[size - 1] and other != row:
                offer(shortlist[:size], partial[:size], other, sums[other], row)
            sums[other] = 0
        for place in range(size):
            if partial[place] > 0:
                other, cosine = shortlist[place], 0.0
                for entry in range(starts[other], starts[other + 1]):
                    cosine += own[words[entry]] * weights[entry]
                if cosine > least:
                    partial[place] = min(cosine, 1.0)
                    offer(found[index], cosines[index], other, partial[place], row)
        for entry in range(starts[row], starts[row + 1]):
            own[words[entry]] = 0
    return found, cosines


def without_boilerplate(corpus: Corpus, vectors: Matrix, cosines: Matrix, least: float) -> Matrix:
    """Between videos of one channel, leave out the words that both have in tags alone.

    A channel puts the same tags on videos of any subject. Such videos may still vote for a
    missing tag, but the subject of one must not pass to the other.
    """
    rows = rows_of(cosines.indptr)
    siblings = np.flatnonzero(corpus.channels[rows] == corpus.channels[cosines.indices])
    if not len(siblings):
        return cosines
    tags_only = without(vectors, corpus.counts(corpus.kinds != Origin.TAG))
    cosines = cosines.copy()
    for start in range(0, len(siblings), EDGES_AT_ONCE):
        edges = siblings[start : start + EDGES_AT_ONCE]
        common = tags_only[rows[edges]].multiply(tags_only[cosines.indices[edges]])
        cosines.data[edges] -= row_sums(common)
    return keep_entries(cosines, cosines.data > least)
