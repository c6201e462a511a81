"""Read CSV and TSV."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice

from vidmine_db.errors import UnreadableError
from vidmine_db.formats.metadata import limits, streams
from vidmine_db.formats.metadata.columns import Columns
from vidmine_db.formats.metadata.records import BadRecord, FileFormat, Record
from vidmine_db.formats.metadata.tables import Cells, table_records
from vidmine_db.formats.names import suffixes

DELIMITERS = ",;\t|"
# Characters of a line that are searched for column names.
HEADER_CHARS = 20_000
# Characters that may be read again after unclosed quotes, which would otherwise take square time.
MAX_REREAD_CHARS = 4 * limits.MAX_RECORD_CHARS


def _records(file: streams.InputFile, columns: Columns) -> Iterator[Record | BadRecord]:
    csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.MAX_RECORD_CHARS))
    with file.text() as text:
        lines = streams.lines(text)
        top = list(islice(lines, limits.MAX_ROWS_ABOVE_HEADER + 1))
        yield from table_records(
            _rows(_ParserInput(chain(top, lines)), _delimiter(top, columns)), columns
        )


FORMAT = FileFormat("CSV, TSV", suffixes("csv tsv"), lambda file: True, _records)


def _delimiter(top: list[str], columns: Columns) -> str:
    import clevercsv

    # Only the header is shown to the detector: titles above it and lists of tags below mislead.
    starts = [re.sub("[\0\n\ud800-\udfff]", "", line[:HEADER_CHARS]) for line in top]
    header = columns.find_header(re.split(f"[{DELIMITERS}]", line) for line in starts)
    sample = max(starts[:5], key=len, default="") if header is None else starts[header]
    dialect = clevercsv.Detector().detect(sample, delimiters=list(DELIMITERS))
    return (dialect and dialect.delimiter) or ","


class _ParserInput:
    """Feeds the CSV parser, and can take back the lines that an unclosed quote swallowed."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self._again: deque[str] = deque()
        self._chars = 0
        self._reread = 0
        self.record: list[str] = []

    def __iter__(self) -> "_ParserInput":
        return self

    def __next__(self) -> str:
        if self._chars > limits.MAX_RECORD_CHARS:
            raise StopIteration
        line = self._again.popleft() if self._again else next(self._lines)
        self.record.append(line)
        self._chars += len(line)
        return line

    def start_record(self) -> None:
        self.record = []
        self._chars = 0

    def take_back(self) -> None:
        self._reread += self._chars
        if self._reread > MAX_REREAD_CHARS:
            raise UnreadableError("too many of its rows open a quote and never close it")
        self._again.extendleft(reversed(self.record[1:]))
        del self.record[1:]


def _rows(lines: _ParserInput, delimiter: str) -> Iterator[Cells | BadRecord]:
    number = 1
    widths: set[int] = set()
    for cells in csv.reader(lines, delimiter=delimiter, skipinitialspace=True):
        last_line = not lines.record[-1].endswith("\n")
        in_doubt = len(lines.record) > 1 or last_line or (cells and cells[-1].endswith("\n"))
        if in_doubt and not _quotes_close(lines.record, delimiter):
            lines.take_back()
            yield BadRecord(number, "a quote opens and never closes; is the file cut short?")
        elif last_line and number > 2 and len(cells) < min(widths, default=0):
            yield BadRecord(number, "the last row lacks cells; is the file cut short?")
        else:
            yield number, cells
            if len(cells) > 1:
                widths.add(len(cells))
        number += len(lines.record)
        lines.start_record()


def _quotes_close(record: list[str], delimiter: str) -> bool:
    text = "".join(record)
    if not _fault(text, delimiter):
        return True
    # Kaggle's exports write tags as "a"|"b", and people leave a space after a closing quote.
    fault = _fault(re.sub(f'" +(?=[{delimiter}\n])', '"', text.replace('"|"', "|")), delimiter)
    # Text after a closing quote is harmless unless the quote was closed on a later line.
    return not fault or (len(record) == 1 and "end of data" not in fault)


def _fault(record: str, delimiter: str) -> str | None:
    try:
        next(csv.reader([record], delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error as error:
        return str(error)
    return None
