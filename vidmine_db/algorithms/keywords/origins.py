"""Where a video's keyword comes from, as it is stored."""

from enum import IntEnum


class Origin(IntEnum):
    """The sign says whether people are shown the keyword: -TAG is, say, a number in a tag."""

    SPREAD = 0
    TITLE = 1
    TAG = 2
    COPY = 3
    NEIGHBOUR = 4
