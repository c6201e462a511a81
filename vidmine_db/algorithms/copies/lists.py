"""The inverted lists as arrays: where a sentence is filed, and how its postings are packed.

Nearly every list of the default scheme holds one posting, and a table row costs several times
what a posting does. So a row holds a block: the lists of all the sentences that hash alike.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.arrays import Ints, Lists, ranges, run_bounds
from vidmine_db.algorithms.signatures.scheme import Postings

Longs = NDArray[np.int64]
Filed = NDArray[np.int64]
"""Postings of any number of contents, a row each: sentence, content | keyframe << 32, check."""

BLOCK_POSTINGS = 64
"""A block holds about this many at most. More saves rows; fewer makes a look-up read less."""
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def file_postings(by_content: Iterable[tuple[int, Postings]]) -> Filed:
    """Put the postings of some contents together, each marked with its content's id."""
    filed = [
        np.column_stack([it.sentence, it.keyframe.astype(np.int64) << 32 | id_, it.check])
        for id_, it in by_content
    ]
    return np.concatenate([np.zeros((0, 3), np.int64), *filed])


def contents_of(place: Longs) -> Longs:
    """The content ids in the middle column of filed postings."""
    return place & 0xFFFFFFFF


def block_of(sentence: Longs, depth: int, partitions: int) -> Longs:
    """The block of each sentence, in a partition of this depth. A level deeper, each is halved."""
    cell = partition_of(sentence, partitions << depth)
    return cell >> depth << _block_bits(partitions) | cell & ((1 << depth) - 1)


def blocks_of(partition: int, depth: int, partitions: int) -> range:
    """All the blocks of a partition."""
    first = partition << _block_bits(partitions)
    return range(first, first + (1 << depth))


def _block_bits(partitions: int) -> int:
    """A block's number has 31 bits: first its partition, and then this many for its place there."""
    return 31 - (partitions - 1).bit_length()


def partition_of(sentence: Longs, partitions: int) -> Longs:
    """The partition of each sentence. Each is an equal share of the range of Fibonacci hashes."""
    return (sentence.view(np.uint64) * _GOLDEN >> np.uint64(33)).view(np.int64) * partitions >> 31


def depth_for(postings: int) -> int:
    """The depth at which a partition of this size has blocks of the right size."""
    return (postings // BLOCK_POSTINGS).bit_length()


def split(rows: NDArray[Any], keys: Longs) -> Iterator[tuple[int, NDArray[Any]]]:
    """Yield each key that occurs, a small natural number, with its rows."""
    rows = rows.take(_small_key_order(keys), axis=0)
    bounds = np.r_[0, np.bincount(keys).cumsum()]
    for key, (start, stop) in enumerate(pairwise(bounds.tolist())):
        if stop > start:
            yield key, rows[start:stop]


def pack_blocks(filed: Filed, depth: int, partitions: int) -> tuple[Ints, Lists, Lists, Lists]:
    """Lay postings out as the columns of `list_blocks`: block, sentences, bounds and postings."""
    order = np.argsort(filed[:, 0])
    block = block_of(filed[order, 0], depth, partitions)
    by_block = _small_key_order(block - block.min())
    filed, block = filed.take(order[by_block], axis=0), block[by_block]

    lists = run_bounds(filed[:, 0])
    blocks = run_bounds(block[lists[:-1]])
    offsets, sizes = lists[blocks], np.diff(blocks) + 1
    bounds = lists[ranges(blocks[:-1], sizes)] - np.repeat(offsets[:-1], sizes)
    return (
        block[offsets[:-1]].astype(np.int32),
        Lists(blocks, filed[lists[:-1], 0]),
        Lists.of(sizes, bounds.astype(np.int32)),
        Lists(offsets, np.ascontiguousarray(filed[:, 1:], "<i8").view("V16").ravel()),
    )


def unpack_lists(heads: Longs, postings: Longs) -> Filed:
    """Read lists that a query packed as (sentence, size) for each, and all their postings."""
    return np.column_stack([np.repeat(heads[::2], heads[1::2]), postings.reshape(-1, 2)])


def _small_key_order(keys: Longs) -> Longs:
    """A stable `argsort` of natural numbers. numpy does it in linear time if they fit 16 bits."""
    return np.argsort(keys.astype(np.min_scalar_type(keys.max(initial=0))), kind="stable")
