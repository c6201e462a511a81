"""What metadata may hold. Each limit is far above real use, and bounds time or memory."""

# Characters in one line, CSV record or JSON value. A yt-dlp sidecar has up to about a million.
MAX_RECORD_CHARS = 16_000_000
# Characters in a title. Sites allow 100, or about 2,000 where a caption serves as the title.
MAX_TITLE_CHARS = 10_000
# Characters in a description. YouTube allows 5,000.
MAX_DESCRIPTION_CHARS = 100_000
# Characters in the JSON of a row's other columns. A yt-dlp sidecar has 2,000 to 15,000.
MAX_EXTRA_CHARS = 100_000
# Characters in an id, tag, channel, category or date. An id must fit in a B-tree entry.
MAX_NAME_CHARS = 500
# Characters in a path, as on Linux.
MAX_PATH_CHARS = 4_096
# Tags of one video. YouTube allows 500 characters of them.
MAX_TAGS = 1_000
# Levels of JSON objects above the list of videos.
MAX_WRAPPERS = 8
# Rows above a table's header.
MAX_ROWS_ABOVE_HEADER = 50

# A packed file may unpack to this many times its size, or to the allowance if that is more.
# Real exports shrink 3 to 30 times.
MAX_UNPACK_RATIO = 200
UNPACK_ALLOWANCE_BYTES = 64_000_000
# A sheet's XML takes many times its size to parse.
WORKBOOK_ALLOWANCE_BYTES = 16_000_000
# Unpacked bytes of a workbook, and of its shared strings, which are held in memory.
MAX_WORKBOOK_BYTES = 2_000_000_000
MAX_SHARED_STRINGS_BYTES = 200_000_000
# Rows of a sheet, as in Excel.
MAX_SHEET_ROWS = 1_048_576

# Problems listed for one file. The rest are counted.
MAX_PROBLEMS = 1_000
