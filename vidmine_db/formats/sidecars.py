"""Which video a file that lies beside it belongs to, by their names."""

import re
from collections.abc import Iterator

from vidmine_db.formats import names

SUBTITLES = names.suffixes("ass srt ssa vtt")

# Google Photos cuts a sidecar's name at this many characters, not counting `.json`.
_PHOTOS_CHARS = 46
_PHOTOS_ENDING = ".supplemental-metadata"
_NUMBERED = re.compile(r"(.*)(\(\d+\))(\.\w+)", re.DOTALL)
# What may stand between a video's name and the suffix of its subtitles: a language, or a flag.
_LABEL = re.compile(r"[^\W\d_]+(?:[-_&][\w-]+)?")
_FLAGS = frozenset({"auto", "cc", "default", "forced", "sdh"})
_MOST_LABELS = 3


def json_names(video: str) -> list[str]:
    """The names that a JSON file about a video of this name may have."""
    stem = video.rpartition(".")[0] or video
    found = [stem + names.SIDECAR, video + names.SIDECAR, f"{stem}.json", f"{video}.json"]
    # Of two videos with one name, Google Photos calls the second a(1).mp4, and puts the number
    # last in the name of its sidecar.
    spellings = [(video, "")]
    if numbered := _NUMBERED.fullmatch(video):
        spellings.append((numbered[1] + numbered[3], numbered[2]))
    for name, number in spellings:
        found.append(f"{name[:_PHOTOS_CHARS]}{number}.json")
        found += [
            f"{name}{_PHOTOS_ENDING[:end]}{number}.json"
            for end in range(1, len(_PHOTOS_ENDING) + 1)
        ]
    return found


def subtitled_stems(name: str) -> Iterator[str]:
    """The names of the videos that a file of subtitles may be for, the longest first."""
    stem = name.rpartition(".")[0]
    for _ in range(_MOST_LABELS + 1):
        yield stem
        stem, _, label = stem.rpartition(".")
        if not stem or not _LABEL.fullmatch(label):
            return


def language(ending: str) -> str | None:
    """The language in what follows a video's name, as in `.en.forced.srt`."""
    labels = ending.split(".")[1:-1]
    return next((label for label in labels if label.lower() not in _FLAGS), None)
