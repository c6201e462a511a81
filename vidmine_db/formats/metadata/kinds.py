"""The formats of metadata. A new one is a module with a `FORMAT`, and an entry in `FORMATS`."""

from vidmine_db.formats.metadata import csv_files, json_files, parquet_files, workbooks
from vidmine_db.formats.names import suffixes

# The first that recognises a file reads it. CSV takes any text, so it comes last.
FORMATS = (workbooks.FORMAT, parquet_files.FORMAT, json_files.FORMAT, csv_files.FORMAT)

NAMES = " or ".join(", ".join(sorted(it.name for it in FORMATS)).rsplit(", ", 1))
SUFFIXES = frozenset(suffix for it in FORMATS for suffix in it.suffixes)
# What lies beside videos, and what people may take for metadata.
OTHER_FILES = suffixes(
    """7z ass avif bmp bz2 description doc docx heic htm html jpeg jpg lrc md nfo numbers ods
    pdf png rar srt ssa sub svg tar tif tiff vtt webp xlsb xml yaml yml zip zst"""
).difference(SUFFIXES)
