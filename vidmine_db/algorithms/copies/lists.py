"""The inverted lists as arrays: where a sentence is filed, and how its postings are packed.

Nearly every list of the default scheme holds one posting, and a table row costs several times
what a posting does. So a row holds a block: the lists of all the sentences that hash alike.
"""

import struct
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.signatures.scheme import Postings
from vidmine_db.pipeline.copies.recipe import PARTITIONS

Longs = NDArray[np.int64]
Filed = NDArray[np.int64]
"""Postings of any number of contents, a row each: sentence, content | keyframe << 32, check."""

BLOCK_POSTINGS = 64
"""A block holds about this many at most. More saves rows; fewer makes a look-up read less."""
MOST_DEPTH = 26
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_INT4, _INT8 = 23, 20  # PostgreSQL's numbers for these types.


def file_postings(content_id: int, postings: Postings) -> Filed:
    """Mark one content's postings as its own."""
    place = postings.keyframe.astype(np.int64) << 32 | content_id
    return np.column_stack([postings.sentence, place, postings.check])


def contents_of(place: Longs) -> Longs:
    """The content ids in the middle column of filed postings."""
    return place & 0xFFFFFFFF


def partition_of(sentence: Longs) -> Longs:
    """The partition of each sentence."""
    return _cell(sentence, PARTITIONS)


def block_of(sentence: Longs, depth: int) -> Longs:
    """The block of each sentence, in a partition of this depth. A level deeper, each is halved."""
    cell = _cell(sentence, PARTITIONS << depth)
    return cell >> depth << MOST_DEPTH | cell & ((1 << depth) - 1)


def blocks_of(partition: int, depth: int) -> range:
    """All the blocks of a partition."""
    return range(partition << MOST_DEPTH, (partition << MOST_DEPTH) + (1 << depth))


def _cell(sentence: Longs, cells: int) -> Longs:
    """Cut the range of Fibonacci hashes into equal cells."""
    return (sentence.view(np.uint64) * _GOLDEN >> np.uint64(33)).view(np.int64) * cells >> 31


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


def run_bounds(values: NDArray[Any]) -> Longs:
    """Where each run of equal values starts, and lastly where the last one ends."""
    edge = np.ones(len(values) + 1, np.bool_)
    edge[1:-1] = values[1:] != values[:-1]
    return np.flatnonzero(edge)


def pack_blocks(filed: Filed, depth: int) -> Iterator[tuple[int, bytes, bytes, bytes]]:
    """Yield rows of `list_blocks`: block, sentences, bounds and postings, as binary COPY wants."""
    order = np.argsort(filed[:, 0])
    block = block_of(filed[order, 0], depth)
    by_block = _small_key_order(block - block.min())
    filed, block = filed.take(order[by_block], axis=0), block[by_block]

    lists = run_bounds(filed[:, 0])
    blocks = run_bounds(block[lists[:-1]])
    block_start = np.repeat(lists[blocks[:-1]], np.diff(blocks))
    sentences = _array_elements(filed[lists[:-1], 0], ">i8")
    ends = _array_elements(lists[1:] - block_start, ">i4")
    postings = filed[:, 1:].astype("<i8").tobytes()

    numbers, offsets = block[lists[blocks[:-1]]].tolist(), lists[blocks].tolist()
    spans = zip(numbers, pairwise(blocks.tolist()), pairwise(offsets), strict=True)
    for number, (first, last), (start, stop) in spans:
        yield (
            number,
            struct.pack(">5i", 1, 0, _INT8, last - first, 1) + sentences[12 * first : 12 * last],
            struct.pack(">7i", 1, 0, _INT4, last - first + 1, 1, 4, 0) + ends[8 * first : 8 * last],
            postings[16 * start : 16 * stop],
        )


def _array_elements(values: Longs, dtype: str) -> bytes:
    """Each value after its length, as PostgreSQL's binary arrays have them."""
    elements = np.empty(len(values), [("length", ">i4"), ("value", dtype)])
    elements["length"], elements["value"] = np.dtype(dtype).itemsize, values
    return elements.tobytes()


def unpack(data: bytes | None, dtype: str, columns: int) -> Longs:
    """Read what a query packed with `string_agg`, which gives null for no rows."""
    return np.frombuffer(data or b"", dtype).astype(np.int64, copy=False).reshape(-1, columns)


def unpack_lists(heads: bytes | None, postings: bytes | None) -> Filed:
    """Read lists that a query packed as (sentence, size) for each, and all their postings."""
    sentence, size = unpack(heads, ">i8", 2).T
    return np.column_stack([np.repeat(sentence, size), unpack(postings, "<i8", 2)])


def _small_key_order(keys: Longs) -> Longs:
    """A stable `argsort` of natural numbers. numpy does it in linear time if they fit 16 bits."""
    return np.argsort(keys.astype(np.min_scalar_type(keys.max(initial=0))), kind="stable")
