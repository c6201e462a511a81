"""What a file's path says about keeping it."""

import re
from typing import NamedTuple

BINS = re.compile(
    r"[$@#.]?recycle[dr]?([. ]?bin)?|\.?trash(es|box|-\d+)?|\.dtrash|\.trashed-.*|files_trashbin"
    r"|\.dropbox\.cache|recently deleted|network trash folder|lost\+found|found\.\d{3}"
    r"|papierkorb|corbeille|papelera|回收站"
)
SNAPSHOTS = re.compile(
    r"[.@#~]snap(shots?)?|@recently-snapshot|@sharesnap|@gmt-[\d.-]+|\.zfs|\.stversions|\.sync"
    r"|backups\.backupdb|\.timemachine|.*\.localsnapshots|timeshift|filehistory|files_versions"
    r"|(hourly|daily|weekly|monthly)\.\d+"
)
LIBRARIES = re.compile(
    r".*\.((photos?|ap|imovie|tv|music|lr|migrated(photo|ap))library|fcpbundle|theater|rcproject)"
    r"|.*\.(imovieproject|cocatalog|screenflow|cmproj|key|library)|(iphoto|imovie) library"
    r"|itunes (media|music)|media\.localized|final cut events|imovie events(\.localized)?"
)
PROGRAMS = re.compile(r".*\.(app|bundle|framework|lrdata)|steamapps|program files.*|\.git")
DISCS = re.compile(r"video_ts|hvdvd_ts|bdmv|bdav|avchd|mpegav|dvd_rtav|xdroot|m4root|bpav")
PASSING = re.compile(
    r"downloads?|下载|te?mp|\.?caches?|desktop|桌面|inbox|incoming|unsorted|new folder.*|backups?"
    r"|(whatsapp|telegram|wechat).*"
)
COPY_NAME = re.compile(r".*( \(\d+\)|[ _-]copy( \d+)?|副本)\.\w+|copy of .*")


class Place(NamedTuple):
    """The standing that a path gives its file."""

    spared: str | None
    """Why the file is never dropped."""
    unsafe: str | None
    """Why it is never a keeper: it may vanish without its owner's doing."""
    passing: int
    """How many signs there are that nobody meant to keep it there."""


def place_of(location: bytes) -> Place:
    """Judge a path by the names in it."""
    *folders, name = location.decode(errors="replace").lower().split("/")

    def within(kind: re.Pattern[str]) -> bool:
        return any(map(kind.fullmatch, folders))

    passing = sum(bool(PASSING.fullmatch(it)) for it in folders) + bool(COPY_NAME.fullmatch(name))
    fixed = "in a snapshot" if within(SNAPSHOTS) else None
    fixed = fixed or ("a part of a program" if within(PROGRAMS) else None)
    owned = "in another program's library" if within(LIBRARIES) else None
    owned = owned or ("a part of a disc" if within(DISCS) or name.startswith("vts_") else None)
    binned = "in a bin" if within(BINS) or name.startswith(".trashed-") else None
    return Place(fixed or owned, fixed or binned, passing)
