"""Find the header among the rows of a CSV file or a sheet, and make records of the rest."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from vidmine_db.errors import UnreadableError
from vidmine_db.formats.metadata.columns import Columns, Layout, no_columns_message
from vidmine_db.formats.metadata.limits import MAX_NAME_CHARS, MAX_ROWS_ABOVE_HEADER
from vidmine_db.formats.metadata.records import BadRecord, Record
from vidmine_db.formats.metadata.terms import plain

Cells = tuple[int, Sequence[object]]
"""A row's line and its cells."""

TOTALS = frozenset(
    {
        "total",
        "totals",
        "grandtotal",
        "sum",
        "合计",
        "总计",
        "合計",
        "總計",
        "gesamt",
        "итого",
        "합계",
    }
)
# YouTube Studio's last row, when it has left videos out.
FOOTNOTE = re.compile(r"showingtop\d+results")
# Columns searched for names. It bounds the work on a file that is no table.
MAX_COLUMNS = 16_384


class NoHeaderError(UnreadableError):
    """None of the first rows names the columns that a list of videos needs."""


def table_records(
    rows: Iterable[Cells | BadRecord], columns: Columns, sheet: str = ""
) -> Iterator[Record | BadRecord]:
    filled = (row for row in rows if isinstance(row, BadRecord) or any(map(_filled, row[1])))
    top = list(islice(filled, MAX_ROWS_ABOVE_HEADER + 1))
    if not top:
        raise NoHeaderError("it is empty")
    candidates = [() if isinstance(row, BadRecord) else _as_names(row[1]) for row in top]
    header = columns.find_header(candidates)
    if header is None:
        cause = no_columns_message(max(candidates, key=lambda names: sum(map(bool, names))))
        if next(filled, None):
            cause += (
                f". Only the first {len(top)} rows are searched for the header, which is the limit"
            )
        raise NoHeaderError(cause)
    names = candidates[header]
    layout = columns.layout(names)
    _check_unambiguous(layout)
    used = sorted({layout.places[field][0].at for field in layout.named})
    for row in chain(top[header + 1 :], filled):
        if isinstance(row, BadRecord):
            yield row
            continue
        line, cells = row
        # Beside a sheet's table there may be notes. In CSV, extra cells have shifted the others.
        if len(cells) > len(names) and not sheet and any(map(_filled, cells[len(names) :])):
            cause = f"it has {len(cells)} cells and the header {len(names)}"
            yield BadRecord(line, f"{cause}; quote any value that holds the separator")
            continue
        if len(cells) < len(names):
            cells = [*cells, *[None] * (len(names) - len(cells))]
        repeats_header = cells[used[0]] == names[used[0]] and all(
            cells[at] == names[at] for at in used
        )
        ends_code_block = cells[0] == "```"
        if not (repeats_header or ends_code_block or _is_total(cells, used)):
            yield Record(line, names, cells, sheet)


def _filled(cell: object) -> bool:
    return bool(cell.strip()) if isinstance(cell, str) else cell is not None


def _as_names(cells: Sequence[object]) -> tuple[str, ...]:
    return tuple(
        "" if cell is None else str(cell)[:MAX_NAME_CHARS].strip() for cell in cells[:MAX_COLUMNS]
    )


def _check_unambiguous(layout: Layout) -> None:
    names = [plain(name) for name in layout.names]
    for field in layout.named:
        name = layout.names[layout.places[field][0].at]
        if names.count(plain(name)) > 1:
            raise UnreadableError(f"two columns are named {name!r}; rename the one to ignore")


def _is_total(cells: Sequence[object], used: Sequence[int]) -> bool:
    """Whether a row is a spreadsheet's line of sums: the word, and nothing that a video has."""
    filled = [at for at in used if _filled(cells[at])]
    if filled and (filled != [0] or used == [0]):
        return False
    labels = (str(cell)[:40].strip(" :：").lower().replace(" ", "") for cell in cells)
    return any(label in TOTALS or FOOTNOTE.fullmatch(label) for label in labels)
