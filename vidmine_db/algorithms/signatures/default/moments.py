"""The stored form of a trace: its moments, compressed a chunk at a time like a very small video.

Each tile of a moment is turned into cosine waves, and the difference from the moment before is
rounded: coarsely where the tile changes much, and finely where it rests. So the faint changes by
which one moment of a calm scene is told from another survive, even beside lively ones.
"""

import struct
import zlib
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

RATE = 4
"""Moments a second. It sets the precision of a link's ends."""
CELLS = 24
"""A moment is the picture averaged in this many cells a side."""
MOMENT = np.dtype([("box", "u1", 4), ("cells", "u1", (CELLS, CELLS))])
CHUNK = 32
"""Moments that are packed and unpacked together. Each chunk starts afresh, which takes bytes."""
TILE = 8
"""Cells along a tile's side."""
COARSENESS = 1.7
"""The step of a tile's slowest wave, over the mean change of its cells. Higher saves bytes, and
hides faint copies."""
FINE_WAVES = 4.0
"""The fastest waves across a tile are rounded more coarsely by this many such steps."""
FINEST = 1.2
"""Grey levels. No step is smaller. Lower places screenshots of calm footage better."""
LEVELS = 0.25 * 2 ** (np.arange(12) / 2)
"""The steps that a tile's slowest wave can have, in grey levels, but for that limit."""
ROUND_UP = 0.35
"""Under a half, so that noise seldom leaves 0."""

_TILES = CELLS // TILE
_LENGTH = struct.Struct("<H")
_TOP_MASK_AT = CHUNK * (4 + _TILES**2)
_MASK_AT = _TOP_MASK_AT + CHUNK * CELLS**2 // 64
_TRIANGLE = np.tri(CHUNK, dtype=np.float32)
_COSINES = np.cos(np.outer(np.arange(TILE), np.arange(TILE) + 0.5) * np.pi / TILE)
_COSINES /= np.linalg.norm(_COSINES, axis=1, keepdims=True)
_SPEEDS = (np.indices((TILE, TILE)) ** 2).sum(0).ravel() / TILE**2
_WAVES = np.kron(_COSINES, _COSINES)[np.argsort(_SPEEDS, kind="stable")].astype(np.float32)
_STEPS = np.outer(LEVELS, 1 + FINE_WAVES * np.sort(_SPEEDS)).clip(FINEST).astype(np.float32)


def pack_chunk(boxes: NDArray[np.uint8], cells: NDArray[Any]) -> bytes:
    """Up to `CHUNK` moments. The last is repeated to fill the chunk."""
    filled = np.minimum(np.arange(CHUNK), len(cells) - 1)
    tiles = cells[filled].reshape(CHUNK, _TILES, TILE, _TILES, TILE).swapaxes(2, 3)
    tiles = tiles.reshape(CHUNK, -1, TILE**2).astype(np.float32) - 128
    change = np.abs(np.diff(tiles, axis=0)).mean(2)
    # By the lesser of the changes before and after, or the error at a cut would seem a change.
    change = np.vstack([change[:1], np.minimum(change[1:], change[:-1]), change[-1:]])
    levels = np.searchsorted(LEVELS[1:], change * COARSENESS * 2**0.25).astype(np.uint8)
    rounded, shown = np.empty_like(tiles), np.zeros_like(tiles[0])
    for at, (waves, step) in enumerate(zip(tiles @ _WAVES.T, _STEPS[levels], strict=True)):
        wanted = (waves - shown) / step
        np.trunc(wanted + np.copysign(ROUND_UP, wanted), out=rounded[at])
        shown += rounded[at] * step
    # Most numbers are 0, so a mask says where the others are. The same goes for the mask's bytes.
    mask, numbers = _thinned(rounded.astype("<i2"))
    top_mask, mask = _thinned(mask)
    low = numbers.astype(np.int8)
    high = ((numbers - low) >> 8).astype(np.int8)
    deflate, packed = zlib.compressobj(wbits=-15, strategy=zlib.Z_RLE), b""
    for part in np.hstack([boxes[filled], levels]).T, top_mask, mask, low:
        packed += deflate.compress(part.tobytes()) + deflate.flush(zlib.Z_BLOCK)  # Its own code.
    packed += deflate.compress(high.tobytes()) + deflate.flush()
    return _LENGTH.pack(len(packed)) + packed


def _thinned(values: NDArray[Any]) -> tuple[NDArray[np.uint8], NDArray[Any]]:
    """A bit for each value that is set unless it is 0, and the values that are not."""
    kept = values.ravel() != 0
    return np.packbits(kept), values.ravel()[kept]


def _set_bits(mask: NDArray[np.uint8]) -> NDArray[np.intp]:
    return np.flatnonzero(np.unpackbits(mask).view(np.bool_))


@lru_cache(maxsize=512)
def _unpack_chunk(chunk: bytes) -> NDArray[np.uint8]:
    data = np.frombuffer(zlib.decompress(chunk[_LENGTH.size :], -15), np.uint8)
    head = data[:_TOP_MASK_AT].reshape(-1, CHUNK).T
    mask, kept = np.zeros(CHUNK * CELLS**2 // 8, np.uint8), _set_bits(data[_TOP_MASK_AT:_MASK_AT])
    mask[kept] = data[_MASK_AT : _MASK_AT + len(kept)]
    low, high = data[_MASK_AT + len(kept) :].view(np.int8).reshape(2, -1)
    waves = np.zeros((CHUNK, _TILES**2, TILE**2), np.float32)
    waves.ravel()[_set_bits(mask)] = low + high * np.float32(256)
    waves *= _STEPS.take(head[:, 4:], axis=0)
    # A product with a triangle sums the differences, several times as fast as `cumsum` does.
    waves = _TRIANGLE @ waves.reshape(CHUNK, -1)
    tiles = (waves.reshape(-1, TILE**2) @ _WAVES + 128.5).clip(0, 255).astype(np.uint8)
    cells = tiles.reshape(CHUNK, _TILES, _TILES, TILE, TILE).swapaxes(2, 3)
    return np.hstack([head[:, :4], cells.reshape(CHUNK, -1)])


def split_chunks(packed: bytes, start: int = 0) -> list[bytes]:
    """The chunks that lie end to end from `start` on."""
    chunks = []
    while start < len(packed):
        end = start + _LENGTH.size + _LENGTH.unpack_from(packed, start)[0]
        chunks.append(packed[start:end])
        start = end
    return chunks


class Moments:
    """A trace that is indexed like an array with a row of bytes for each `MOMENT`.

    Only the chunks that are asked for are unpacked.
    """

    def __init__(self, chunks: list[bytes], order: NDArray[np.int64]) -> None:
        self._chunks, self._order = chunks, order

    def __len__(self) -> int:
        return len(self._order)

    def __getitem__(self, wanted: int | slice | NDArray[np.int64]) -> NDArray[np.uint8]:
        at = self._order[wanted]
        if not at.ndim:
            return np.asarray(_unpack_chunk(self._chunks[at // CHUNK])[at % CHUNK])
        first, last = at.min() // CHUNK, at.max() // CHUNK
        rows = np.concatenate([_unpack_chunk(chunk) for chunk in self._chunks[first : last + 1]])
        return np.asarray(rows.take(at - first * CHUNK, axis=0))

    def backwards(self) -> "Moments":
        return Moments(self._chunks, self._order[::-1])
