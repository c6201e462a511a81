"""What adding files and metadata did."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from vidmine_db.formats.names import shown

Ids = Literal["same", "separate"]
"""What a known id with another title means: the same video, or a separate one."""


@dataclass(frozen=True)
class Problem:
    """Something wrong with an input."""

    file: str
    line: int | None
    """The line of a text file or the row of a sheet, or None if it concerns the whole file."""
    cause: str
    refused: bool
    """True if the file or row was left out, False if only one of its values was."""
    count: int = 1
    """How many rows or values it stands for, when a file has too many problems to list."""

    def __str__(self) -> str:
        return located(self.file, self.line, self.cause)


def located(file: str | None, line: int | None, cause: str) -> str:
    """A message that starts with the file and the line, if they are known."""
    place = f"{file}, line {line}" if line else file
    return f"{place}: {cause}" if place else cause


def refusal(path: str, cause: str) -> Problem:
    """The problem of a file or folder that is left out as a whole."""
    return Problem(shown(path), None, cause, refused=True)


def cannot_read(error: OSError) -> str:
    """The cause of a problem with a file or folder that the system will not open."""
    return f"it cannot be read ({error.strerror or error})"


@dataclass(frozen=True)
class MetadataFile:
    """A metadata file that was read."""

    file: str
    rows: int
    columns: Mapping[str, str]
    """For each field that the file supplied, such as `title`, the column that held it."""
    sidecar: bool
    """True if it describes one video and lies beside it. A folder may hold thousands."""
    encoding: str | None = None
    """The one that it was read in, if it is text."""


@dataclass(frozen=True)
class Added:
    """The changes to the catalogue, counted in videos, and what was read to make them."""

    new: int
    updated: int
    moved: int
    missing: int
    """Videos whose file was found to be absent, and was not known to be."""
    metadata: tuple[MetadataFile, ...]
    passed_over: tuple[str, ...]
    """Tables and JSON files in scanned folders that did not look like lists of videos."""
    problems: tuple[Problem, ...]
    other_files: Mapping[str, int]
    """How many files in scanned folders were of no use, by suffix, most first."""
    subtitles: int = 0
    """How many files of subtitles were new or had changed."""

    @property
    def refused(self) -> tuple[Problem, ...]:
        """The problems that kept a file or a row out."""
        return tuple(problem for problem in self.problems if problem.refused)
