"""Open a metadata file as text, whatever its compression and encoding."""

import gzip
import io
import lzma
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TextIO

import chardet

from vidmine_db.errors import UnreadableError
from vidmine_db.ingest import limits

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

# Each further candidate costs accuracy on short files: with Korean among them, one GBK file of
# a single row in ten was taken for Korean.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "cp950", "cp932", "cp1252"),
)
BLOCK_BYTES = 1 << 16
LONG_ASCII = re.compile(rb"([\t-~]{16})[\t-~]+([\t-~]{16})")


class _Unpacked(io.RawIOBase):
    """The contents of a packed file, which ends in an error once it has grown too much."""

    def __init__(self, contents: io.BufferedIOBase, packed: io.BufferedReader) -> None:
        self._contents = contents
        self._packed = packed
        self._size = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        count = self._contents.readinto(buffer)
        self._size += count
        check_unpacked_size(self._size, self._packed.tell())
        return count


def check_unpacked_size(unpacked: int, packed: int) -> None:
    if unpacked > max(limits.UNPACK_ALLOWANCE_BYTES, limits.MAX_UNPACK_RATIO * packed):
        raise UnreadableError(
            f"it unpacks to more than {limits.MAX_UNPACK_RATIO} times its size, which is the limit"
        )


@contextmanager
def open_bytes(path: str) -> Iterator[io.BufferedReader]:
    """Open a file, unpacking it if it is gzip or xz."""
    with open(path, "rb") as file:
        start = file.peek(6)
        if start.startswith(b"\x1f\x8b"):
            yield io.BufferedReader(_Unpacked(gzip.GzipFile(fileobj=file), file), BLOCK_BYTES)
        elif start.startswith(b"\xfd7zXZ\x00"):
            with lzma.LZMAFile(file) as contents:
                yield io.BufferedReader(_Unpacked(contents, file), BLOCK_BYTES)
        else:
            yield file


@contextmanager
def open_text(path: str, encoding: str) -> Iterator[TextIO]:
    """Open a file as text. An invalid byte becomes a lone surrogate, so it spoils one value."""
    with open_bytes(path) as file:
        yield io.TextIOWrapper(file, encoding, errors="surrogateescape")


def find_encoding(path: str) -> str:
    found = chardet.detect(
        _sample(path), include_encodings=ENCODINGS, no_match_encoding="utf-8", compat_names=False
    )
    # The detector has one name for all of Big5, and Windows and Excel write their own kind.
    return (found["encoding"] or "utf-8").replace("big5hkscs", "cp950")


def _sample(path: str) -> bytes:
    """The start of a file without its long stretches of ASCII, which say nothing of the rest."""
    sample = b""
    with open_bytes(path) as file:
        while len(sample) < BLOCK_BYTES and (block := file.read(BLOCK_BYTES)):
            if not (sample and (sample[-1:] + block).isascii()):
                sample += LONG_ASCII.sub(rb"\1\2", block)
    return sample


def lines(file: TextIO) -> Iterator[str]:
    """The lines of a file, none of which may outgrow memory."""
    number = 0
    while line := file.readline(limits.MAX_RECORD_CHARS + 1):
        number += 1
        if len(line) > limits.MAX_RECORD_CHARS:
            raise UnreadableError(
                f"line {number} is longer than the limit of {limits.MAX_RECORD_CHARS:,} characters"
            )
        yield line
