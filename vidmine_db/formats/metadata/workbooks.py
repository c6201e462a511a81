"""Read Excel workbooks. Every visible sheet that has a header is a table of videos."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from typing import BinaryIO

from vidmine_db.errors import UnreadableError
from vidmine_db.formats.metadata import limits, streams
from vidmine_db.formats.metadata.columns import Columns
from vidmine_db.formats.metadata.records import BadRecord, FileFormat, Record
from vidmine_db.formats.metadata.tables import Cells, NoHeaderError, table_records
from vidmine_db.formats.metadata.values import EXACT_NUMBERS
from vidmine_db.formats.names import suffixes

Sheets = Iterator[tuple[str, Iterator[Cells]]]


def _recognises(file: streams.InputFile) -> bool:
    with open(file.path, "rb") as raw:
        return raw.read(4) in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def _records(book: streams.InputFile, columns: Columns) -> Iterator[Record | BadRecord]:
    headless: list[NoHeaderError] = []
    count = 0
    try:
        with open(book.path, "rb") as file:
            sheets = _xlsx_sheets if file.peek(2).startswith(b"PK") else _xls_sheets
            for name, rows in sheets(file):
                count += 1
                try:
                    yield from table_records(rows, columns, name)
                except NoHeaderError as error:
                    headless.append(error)
    except (UnreadableError, OSError):
        raise
    except Exception as error:  # The parsers have no exception of their own for a damaged file.
        raise UnreadableError(
            f"it is not an Excel workbook, or is damaged or locked by a password ({error})"
        ) from error
    if len(headless) == count:
        raise max(headless, key=lambda e: len(str(e)), default=NoHeaderError("it is empty"))


FORMAT = FileFormat("Excel", suffixes("xls xlsm xlsx"), _recognises, _records)


def _xlsx_sheets(file: BinaryIO) -> Sheets:
    import openpyxl

    _check_size(file)
    with warnings.catch_warnings(action="ignore"):  # About styles and extensions that it skips.
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            # Some programs write a wrong extent, which would cut the table short.
            sheet.reset_dimensions()
            yield sheet.title, _xlsx_rows(sheet.iter_rows(values_only=True))


def _check_size(file: BinaryIO) -> None:
    parts = zipfile.ZipFile(file).infolist()
    total = sum(part.file_size for part in parts)
    streams.check_unpacked_size(total, file.seek(0, io.SEEK_END), limits.WORKBOOK_ALLOWANCE_BYTES)
    # Sheets are streamed. The other XML, chiefly the shared strings, is held in memory.
    held = sum(
        part.file_size
        for part in parts
        if part.filename.endswith(".xml") and "worksheets/" not in part.filename
    )
    if total > limits.MAX_WORKBOOK_BYTES or held > limits.MAX_SHARED_STRINGS_BYTES:
        raise UnreadableError(
            f"it unpacks to more than the limit of {limits.MAX_WORKBOOK_BYTES // 10**6:,} MB, or "
            f"{limits.MAX_SHARED_STRINGS_BYTES // 10**6} MB of text; save it as CSV"
        )


def _xlsx_rows(rows: Iterator[tuple[object, ...]]) -> Iterator[Cells]:
    from openpyxl.utils.escape import unescape

    for number, row in enumerate(rows, 1):
        if number > limits.MAX_SHEET_ROWS:
            raise UnreadableError(f"a sheet has more than {limits.MAX_SHEET_ROWS:,} rows")
        # A row that was formatted as a whole has thousands of empty cells after its last value.
        left, cells = len(row) - row.count(None), []
        for cell in row:
            if not left:
                break
            left -= cell is not None
            cells.append(unescape(cell) if isinstance(cell, str) else _xlsx_value(cell))
        yield number, cells


def _xlsx_value(cell: object) -> object:
    # Every number in a sheet is a float, however it is written, and a long one has lost digits.
    return float(cell) if isinstance(cell, int) and abs(cell) >= EXACT_NUMBERS else cell


def _xls_sheets(file: BinaryIO) -> Sheets:
    import xlrd

    def value(cell: xlrd.sheet.Cell) -> object:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(cell.value, book.datemode)
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value]
        return cell.value

    contents = file.read(limits.MAX_SHARED_STRINGS_BYTES + 1)
    if len(contents) > limits.MAX_SHARED_STRINGS_BYTES:
        raise UnreadableError(
            f"it is over the limit of {limits.MAX_SHARED_STRINGS_BYTES // 10**6} MB; save it as CSV"
        )
    book = xlrd.open_workbook(file_contents=contents, logfile=io.StringIO(), ragged_rows=True)
    for sheet in book.sheets():
        if not sheet.visibility:
            yield sheet.name, enumerate((list(map(value, row)) for row in sheet.get_rows()), 1)
