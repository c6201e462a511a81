"""Take rows from Python: a pandas, Polars or Arrow frame, or any iterable of dictionaries."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from tempfile import NamedTemporaryFile
from typing import Any

from vidmine_db import arguments
from vidmine_db.formats.results.export import plain


def paths_and_rows(inputs: Iterable[Any]) -> tuple[list[str], list[Iterable[object]]]:
    """Sort what a caller gave into paths, and sets of rows. Those are not read yet."""
    paths: list[object] = []
    tables: list[Iterable[object]] = []
    for given in inputs:
        if (rows := _frame_rows(given)) is not None:
            tables.append(rows)
        elif isinstance(given, Mapping):
            tables.append([given])
        elif isinstance(given, Iterable) and not isinstance(given, str | bytes | os.PathLike):
            items = iter(given)
            for first in items:
                if isinstance(first, Mapping):
                    tables.append(chain([first], items))
                    break
                paths.append(first)
        else:
            paths.append(given)
    return [arguments.path("paths", path) for path in paths], tables


def _frame_rows(frame: Any) -> Iterator[object] | None:
    """A frame is known by its methods, so that none of the libraries is imported."""
    if hasattr(type(frame), "itertuples"):
        frame = frame.reset_index(allow_duplicates=True) if any(frame.index.names) else frame
        names = list(map(str, frame.columns))
        return (dict(zip(names, row, strict=True)) for row in frame.itertuples(False, None))
    if hasattr(type(frame), "iter_rows"):
        return (row for row in frame.iter_rows(named=True))
    if hasattr(type(frame), "to_batches"):
        return (row for batch in frame.to_batches(1_000) for row in batch.to_pylist())
    return None


@contextmanager
def as_file(rows: Iterable[object]) -> Iterator[str]:
    """The path of the rows as JSON Lines, which unlike an iterator can be read twice."""
    encode = json.JSONEncoder(default=_json_value).encode
    with NamedTemporaryFile("w", encoding="utf-8", suffix=".jsonl") as file:
        for number, row in enumerate(rows, 1):
            try:
                line = encode(dict(row)) if isinstance(row, Mapping) else None
            except (TypeError, ValueError, RecursionError):
                line = None
            if line is None:
                arguments.refuse(f"Row {number}", "a dictionary of plain values under names", row)
            print(line, file=file)
        print(
            "# This keeps a file without rows from being refused as empty.", file=file, flush=True
        )
        yield file.name


def _json_value(value: Any) -> object:
    if str(value) in ("NaT", "<NA>"):
        return None
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    # These are numpy's values. Its times would turn into bare numbers.
    if hasattr(value, "tolist"):
        return (value.astype(str) if value.dtype.kind == "M" else value).tolist()
    return plain(value)
