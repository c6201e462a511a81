"""Read Parquet, if pyarrow is installed."""

import os
from collections.abc import Iterator

from vidmine_db.errors import UnreadableError
from vidmine_db.formats.metadata import json_files, limits, streams
from vidmine_db.formats.metadata.columns import Columns
from vidmine_db.formats.metadata.records import BadRecord, FileFormat, Record
from vidmine_db.formats.names import suffixes

BATCH_ROWS = 1_000


def _recognises(file: streams.InputFile) -> bool:
    with open(file.path, "rb") as raw:
        return raw.read(4) == b"PAR1"


def _records(file: streams.InputFile, columns: Columns) -> Iterator[Record | BadRecord]:
    try:
        import pyarrow
        from pyarrow import parquet
    except ImportError:
        raise UnreadableError("Parquet needs pyarrow: pip install 'vidmine-db[parquet]'") from None

    try:
        with open(file.path, "rb") as raw:
            table = parquet.ParquetFile(raw, buffer_size=streams.BLOCK_BYTES, pre_buffer=False)
            groups = map(table.metadata.row_group, range(table.num_row_groups))
            # Repeated values take no room in Parquet, so each cell counts as a byte at least.
            unpacked = sum(it.total_byte_size + it.num_rows * it.num_columns for it in groups)
            packed = os.path.getsize(file.path)
            streams.check_unpacked_size(unpacked, packed, limits.UNPACK_ALLOWANCE_BYTES)
            batches = table.iter_batches(BATCH_ROWS, use_threads=False)
            rows = (row for it in batches for row in it.to_pylist(maps_as_pydicts="lossy"))
            for number, row in enumerate(rows, 1):
                yield from json_files.object_records(row, number, columns)
    except (pyarrow.ArrowException, ValueError, OverflowError) as error:
        raise UnreadableError(f"it is not valid Parquet, or is cut short ({error})") from error


FORMAT = FileFormat("Parquet", suffixes("parquet"), _recognises, _records, is_table=False)
