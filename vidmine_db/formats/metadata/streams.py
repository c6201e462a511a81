"""Open a metadata file as text, whatever its compression and encoding."""

import gzip
import io
import lzma
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import BinaryIO, TextIO, cast

import chardet

from vidmine_db.errors import UnreadableError
from vidmine_db.formats.metadata import limits

# Each further candidate costs accuracy on short files: with Korean among them, one GBK file of
# a single row in ten was taken for Korean.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "cp950", "cp932", "cp1252"),
)
BLOCK_BYTES = 1 << 16
# Characters read to tell JSON from CSV, and JSON Lines from a document.
START_CHARS = 1 << 16
LONG_ASCII = re.compile(rb"([\t-~]{16})[\t-~]+([\t-~]{16})")


def check_unpacked_size(unpacked: int, packed: int, allowance: int) -> None:
    if unpacked > max(allowance, limits.MAX_UNPACK_RATIO * packed):
        raise UnreadableError(
            f"it unpacks to more than {limits.MAX_UNPACK_RATIO} times its size, which is the limit"
        )


class InputFile:
    """A metadata file, which may be packed. Its start and its encoding are found once."""

    def __init__(self, path: str) -> None:
        self.path = path

    def check_packing(self) -> None:
        """Unpack it once and keep nothing, which finds a fault far sooner than parsing."""
        with open(self.path, "rb") as file:
            contents, size = _unpacked(file), 0
            while contents is not file and (block := contents.read(BLOCK_BYTES)):
                size += len(block)
                check_unpacked_size(size, file.tell(), limits.UNPACK_ALLOWANCE_BYTES)

    @contextmanager
    def text(self) -> Iterator[TextIO]:
        """Open it as text. An invalid byte becomes a lone surrogate, so it spoils one value."""
        with (
            open(self.path, "rb") as file,
            io.TextIOWrapper(_unpacked(file), self._encoding, errors="surrogateescape") as text,
        ):
            yield text

    @cached_property
    def start(self) -> str:
        with self.text() as file:
            start = file.read(START_CHARS)
        if not start.strip():
            raise UnreadableError("it is empty")
        return start

    @cached_property
    def _encoding(self) -> str:
        # Long stretches of ASCII say nothing of the rest, so the sample leaves them out.
        sample = b""
        with open(self.path, "rb") as packed, _unpacked(packed) as file:
            while len(sample) < BLOCK_BYTES and (block := file.read(BLOCK_BYTES)):
                if not (sample and (sample[-1:] + block).isascii()):
                    sample += LONG_ASCII.sub(rb"\1\2", block)
        found = chardet.detect(
            sample, include_encodings=ENCODINGS, no_match_encoding="utf-8", compat_names=False
        )
        # The detector has one name for all of Big5, and Windows and Excel write their own kind.
        return (found["encoding"] or "utf-8").replace("big5hkscs", "cp950")


def _unpacked(file: io.BufferedReader) -> BinaryIO:
    start = file.peek(6)
    if start.startswith(b"\x1f\x8b"):
        return cast(BinaryIO, gzip.GzipFile(fileobj=file))
    if start.startswith(b"\xfd7zXZ\x00"):
        return cast(BinaryIO, lzma.LZMAFile(file))
    return file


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
