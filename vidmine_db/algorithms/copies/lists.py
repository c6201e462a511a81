"""The inverted lists as arrays: where a sentence is filed, and how its postings are packed.

Most lists of the default scheme are short, and a table row costs several times what a posting
does. So a row holds a block: the postings of all the sentences that hash alike.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.arrays import Ints, starts_of
from vidmine_db.algorithms.compiled import kernel
from vidmine_db.algorithms.signatures.scheme import Postings

Longs = NDArray[np.int64]
Filed = NDArray[np.int64]
"""Postings of any number of contents, a row each: sentence, content | keyframe << 32, check."""

BLOCK_POSTINGS = 128
"""A block holds about this many at most. More saves rows; fewer makes a look-up read less."""
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_FIELDS = (0, 8, 12, 16)
"""The bytes at which a filed posting has its sentence, content, keyframe and check."""
_SPARE = 32
"""Bytes past the last packed posting, so that its numbers can be read as whole words."""


def file_postings(by_content: Iterable[tuple[int, Postings]]) -> Filed:
    """Put the postings of some contents together, each marked with its content's id."""
    given = list(by_content)
    filed = np.empty((sum(len(it.sentence) for _, it in given), 3), np.int64)
    stop = 0
    for id_, it in given:
        own = filed[stop : (stop := stop + len(it.sentence))]
        own[:, 0], own[:, 2] = it.sentence, it.check
        own[:, 1] = it.keyframe.astype(np.int64) << 32 | id_
    return filed


def contents_of(place: Longs) -> Longs:
    """The content ids in the middle column of filed postings."""
    return place & 0xFFFFFFFF


def partition_of(sentence: Longs, partitions: int | Longs) -> Longs:
    """The partition of each sentence. Each is an equal share of the range of Fibonacci hashes."""
    hashed = sentence.view(np.uint64) * _GOLDEN
    hashed >>= np.uint64(33)
    share = hashed.view(np.int64)
    share *= partitions
    share >>= 31
    return share


def block_of(sentence: Longs, depth: int | Longs, partitions: int) -> Longs:
    """The block of each sentence, in a partition that is cut into 2 ** depth.

    Blocks are numbered by where they start, so they keep their numbers when each partition
    becomes two that are a level shallower.
    """
    return partition_of(sentence, partitions << depth) << _block_bits(partitions) - depth


def blocks_of(partition: int, depth: int, partitions: int) -> range:
    """All the blocks of a partition."""
    bits = _block_bits(partitions)
    return range(partition << bits, partition + 1 << bits, 1 << bits - depth)


def _block_bits(partitions: int) -> int:
    """A block's number has 31 bits: first its partition, and then this many for its place there."""
    return 31 - (partitions - 1).bit_length()


def of_sentences(filed: Filed, sentences: Longs) -> Filed:
    """The postings that have one of these sentences, and a few of the others."""
    wanted = np.zeros(32 * len(sentences) + 1, np.bool_)
    wanted[_spread(sentences, len(wanted))] = True
    return filed.compress(wanted[_spread(filed[:, 0], len(wanted))], axis=0)


def _spread(sentence: Longs, count: int) -> Longs:
    """A hash from 0 up to `count` that has nothing to do with the sentence's block."""
    return partition_of(sentence * 0x2545F4914F6CDD1D, count)


def depth_for(postings: int) -> int:
    """The depth at which a partition of this size has blocks of the right size."""
    return (max(postings, 0) // BLOCK_POSTINGS).bit_length()


def sorted_by(rows: NDArray[Any], keys: Ints) -> tuple[NDArray[Any], Longs]:
    """Sort rows of whole 32-bit words by small natural numbers, stably and in linear time.

    Also gives where each number's rows start.
    """
    rows, keys = np.ascontiguousarray(rows), keys.astype(np.int32)
    ordered, starts = np.empty_like(rows), np.zeros(int(keys.max(initial=-1)) + 3, np.int64)
    if len(rows):
        given, dealt = (it.reshape(len(it), -1).view(np.int32) for it in (rows, ordered))
        _deal(given, dealt, keys, starts)
    return ordered, starts[:-1]


@kernel
def _deal(
    rows: NDArray[np.int32], ordered: NDArray[np.int32], keys: NDArray[np.int32], starts: Longs
) -> None:
    """A counting sort. Meanwhile `starts` has the next free row of key k at k + 1."""
    for key in keys:
        starts[np.uint32(key + 2)] += 1
    for at in range(1, len(starts)):
        starts[at] += starts[at - 1]
    for row in range(len(keys)):
        to = np.uint64(starts[np.uint32(keys[row] + 1)])
        starts[np.uint32(keys[row] + 1)] += 1
        for word in range(rows.shape[1]):
            ordered[to, word] = rows[row, word]


def split(rows: NDArray[Any], keys: Ints) -> Iterator[tuple[int, NDArray[Any]]]:
    """Yield each key that occurs, a small natural number, with its rows."""
    return _shares(*sorted_by(rows, keys))


def _shares(rows: NDArray[Any], starts: Longs) -> Iterator[tuple[int, NDArray[Any]]]:
    used = np.flatnonzero(np.diff(starts))
    spans = zip(used.tolist(), starts[used].tolist(), starts[used + 1].tolist(), strict=True)
    return ((key, rows[start:stop]) for key, start, stop in spans)


def partitioned(batches: Iterable[Filed], partitions: int) -> Iterator[Filed]:
    """Yield the postings of each partition that has any. Small batches stay in the CPU's cache.

    They wait packed, in half the memory.
    """
    shares: dict[int, list[tuple[bytes, bytes]]] = defaultdict(list)
    for batch in batches:
        for partition, widths, data in pack(batch, partition_of(batch[:, 0], partitions)):
            shares[partition].append((widths, data))
    return (unpack(shares.pop(partition)) for partition in sorted(shares))


def pack(filed: Filed, keys: Longs) -> Iterator[tuple[int, bytes, bytes]]:
    """Split postings like `split`, and yield each key with the `widths` and `postings` to store.

    A stored posting is four little-endian numbers, each of as few bytes as the largest needs.
    """
    sentence, place, check = (int(np.bitwise_or.reduce(it)) % 2**64 for it in filed.T)
    largest = sentence, place & 0xFFFFFFFF, place >> 32, check
    widths = bytes(max(1, (value.bit_length() + 7) // 8) for value in largest)
    size = sum(widths)
    filed, starts = sorted_by(filed, keys)
    packed = np.zeros(len(filed) * size + _SPARE, np.uint8)
    for narrow, wide, _ in _columns(widths, packed, filed):
        np.bitwise_or(narrow, wide, out=narrow)
    shares = _shares(packed[:-_SPARE].reshape(-1, size), starts)
    return ((key, widths, share.tobytes()) for key, share in shares)


def unpack(stored: Iterable[tuple[bytes, bytes]]) -> Filed:
    """Read rows of `widths` and `postings`."""
    runs = [
        (widths, b"".join([*(data for _, data in rows), bytes(_SPARE)]))
        for widths, rows in groupby(stored, lambda row: row[0])
    ]
    bounds = starts_of(np.array([(len(data) - _SPARE) // sum(widths) for widths, data in runs]))
    filed = np.zeros((bounds[-1], 3), np.int64)
    for (widths, data), (start, stop) in zip(runs, pairwise(bounds), strict=True):
        for narrow, wide, mask in _columns(widths, data, filed[start:stop]):
            np.bitwise_and(narrow, mask, out=wide)
    return filed


def _columns(
    widths: bytes, packed: bytes | NDArray[np.uint8], filed: Filed
) -> Iterator[tuple[NDArray[Any], NDArray[Any], int]]:
    """Views of each of the four numbers, as stored and as filed, and a mask of its stored bytes.

    Numpy copies machine words many times as fast as odd lengths, so a view may take in a little of
    the next number.
    """
    at = 0
    for start, width in zip(_FIELDS, widths, strict=True):
        word = np.dtype(f"<u{1 << (width - 1).bit_length()}")
        narrow = np.ndarray(len(filed), word, packed, at, sum(widths))
        yield narrow, filed.view(word)[:, start // word.itemsize], 256**width - 1
        at += width
