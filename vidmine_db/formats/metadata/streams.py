"""Open a file as text, whatever its compression and encoding."""

import gzip
import io
import lzma
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from typing import BinaryIO, TextIO, cast

import chardet

from vidmine_db.errors import UnreadableError
from vidmine_db.formats.metadata import limits

BLOCK_BYTES = 1 << 16
# Characters read to tell JSON from CSV, and JSON Lines from a document.
START_CHARS = 1 << 16
# Lines that are shown to the detector. It takes UTF-8 for another encoding if one of them has an
# invalid byte, and with fewer it mistakes older encodings more often.
TELLING_LINES = 20
# A line without these bytes reads the same in every encoding.
TELLING = re.compile(rb"\0|\x1b\$|[\x80-\xff]")


def check_unpacked_size(unpacked: int, packed: int, allowance: int) -> None:
    if unpacked > max(allowance, limits.MAX_UNPACK_RATIO * packed):
        raise UnreadableError(
            f"it unpacks to more than {limits.MAX_UNPACK_RATIO} times its size, which is the limit"
        )


class InputFile:
    """A file, which may be packed. Its encoding is detected, unless given, once it is read."""

    def __init__(self, path: str, encoding: str | None = None) -> None:
        self.path = path
        self.encoding = encoding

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
        self.encoding = self.encoding or self._detect_encoding()
        with (
            open(self.path, "rb") as file,
            io.TextIOWrapper(_unpacked(file), self.encoding, errors="surrogateescape") as text,
        ):
            yield text

    @cached_property
    def start(self) -> str:
        with self.text() as file:
            start = file.read(START_CHARS).removeprefix("\ufeff")
        if not start.strip():
            raise UnreadableError("it is empty")
        return start

    def _detect_encoding(self) -> str:
        with open(self.path, "rb") as packed, _unpacked(packed) as file:
            telling = filter(TELLING.search, iter(lambda: file.readline(BLOCK_BYTES), b""))
            sample = b"".join(islice(telling, TELLING_LINES))
        found = chardet.detect(sample, prefer_superset=True, compat_names=False)["encoding"]
        # The detector has one name for all of Big5, and Windows and Excel write their own kind.
        return (found or "utf-8").replace("big5hkscs", "cp950")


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
