"""What a file's name says: its kind, a title, and perhaps an id."""

import os
import re

from vidmine_db.formats.metadata.values import tidy


def suffixes(words: str) -> frozenset[str]:
    return frozenset(f".{word}" for word in words.split())


VIDEOS = suffixes(
    """264 265 3g2 3gp 3gpp asf avi dif divx dv dvr-ms f4v flv gif h264 h265 hevc ivf m1v m2p m2t
    m2ts m2v m4v mkv mov mp4 mpe mpeg mpg mts mxf ogm ogv qt rm rmvb tod trp ts vob vro webm wmv wtv
    xvid y4m"""
)
IMAGES = suffixes("avif bmp heic heif jfif jpe jpeg jpg png tif tiff webp")
RECORDINGS = suffixes("aac flac m4a mp3 oga opus wav")
# Music and source code have these suffixes too. A video has the given bytes near its start.
VIDEO_MARKS = {".ogg": b"\x80theora", ".ogx": b"\x80theora", ".mod": b"\0\0\1\xba"}
# Read as metadata when they are named, and not when they lie in a folder.
OTHER_TEXT = suffixes("dat psv tab txt")
PACKED = suffixes("gz xz")
MANIFEST = "vidmine-set-aside.jsonl"  # It marks a folder that `duplicates --move-to` has filled.
SIDECAR = ".info.json"

DOWNLOAD_ID = re.compile(r" \[(?:[\w-]{11}|BV\w{10}(?:_p\d+)?|\d{8,})\]$", re.ASCII)
PART = re.compile(r"(BV[A-Za-z0-9]{10})_p(\d{1,4})")
# An id this long is in no name by chance, if it has a digit or an inner capital.
DISTINCT_ID_CHARS = 8
LONGEST_ID_CHARS = 40


def shown(path: str | bytes) -> str:
    """A path as text, with any byte that is not UTF-8 written as an escape."""
    return os.fsencode(path).decode("utf-8", "backslashreplace").replace("\0", "\\x00")


def suffix(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def is_video_path(value: object) -> bool:
    return isinstance(value, str) and suffix(value.strip()) in VIDEOS and "://" not in value


def inner_suffix(path: str) -> str:
    """The suffix that a file has once it is unpacked."""
    return suffix(os.path.splitext(path)[0]) if suffix(path) in PACKED else suffix(path)


def _stem(path: str | bytes) -> str:
    return os.path.splitext(os.fsencode(os.path.basename(path)).decode("utf-8", "replace"))[0]


def title_from_name(path: str | bytes) -> str:
    return tidy(DOWNLOAD_ID.sub("", _stem(path))) or "untitled"


def ids_in_name(path: str | bytes) -> dict[str, bool]:
    """What in a name could be an id, and whether each is too distinct to be there by chance."""
    stem = tidy(_stem(path))
    found = {stem, *re.findall(r"\[([^\[\]]+)\]", stem), *re.findall(r"\bav(\d{6,})", stem)}
    for run in re.findall(r"[A-Za-z0-9_-]+", stem):
        # Ids hold dashes and underscores, and are also joined to the title by them.
        joints = [at for at, character in enumerate(run) if character in "-_"]
        pieces = (
            run[start:end]
            for start in [0, *(joint + 1 for joint in joints)]
            for end in [*joints, len(run)]
            if 3 <= end - start <= LONGEST_ID_CHARS
        )
        found.update(piece for piece in pieces if is_distinct(piece) or _is_code(piece))
    # The id of an upload is that of its first part, and so not of a later one.
    found -= {upload for upload, part in PART.findall(stem) if int(part) > 1}
    return {piece: is_distinct(piece) for piece in found if piece}


def is_distinct(text: str) -> bool:
    """Whether an id is too unusual to be in a name, or to be another video's, by chance."""
    return len(text) >= DISTINCT_ID_CHARS and bool(re.search(r"\d|.[A-Z]", text))


def _is_code(text: str) -> bool:
    """Whether text is like v001 or a YouTube id, and so neither a word nor a plain number."""
    return len(text) == 11 or bool(re.search("[A-Za-z]", text) and re.search(r"\d", text))
