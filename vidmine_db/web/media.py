"""Pictures and video, by a video's id alone."""

import os
import stat
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import anyio
import fastapi
from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.responses import FileResponse

from vidmine_db.api.collection import Collection
from vidmine_db.media.children import end_child, start_child
from vidmine_db.media.mounts import local_path
from vidmine_db.web.rows import Row, row, rows
from vidmine_db.web.site import Here, Id, Site

PIECE_S = 8
"""Video is converted this much at a time. Longer pieces start later; each costs a process."""
CONVERSIONS = 2
"""How many run at once: one for each side of a link."""
DEADLINE_S = 60
LATE_START_S = 0.15
"""A file whose time stamps start later is converted: a browser would misplace every time code."""
BROWSER_CODECS = {"h264", "hevc", "vp8", "vp9", "av1"}
"""Worth a try as they are. A browser that lacks one asks for conversion by itself."""

router = APIRouter()
_conversions = anyio.CapacityLimiter(CONVERSIONS)


@dataclass(frozen=True)
class Source:
    """A video's file, found on this machine."""

    path: Path
    facts: os.stat_result
    media_type: str | None
    """None for a container that browsers do not read."""
    starts_late: bool


@dataclass(frozen=True)
class Player:
    """How a page shows a video."""

    video: Row
    mode: Literal["file", "converted", "offline"]
    picture_times: list[float]
    piece_s: int = PIECE_S


def find_source(site: Site, db: Collection, video_id: int) -> Source | None:
    """Only a file that decoded as a video is ever served, and only while it keeps its size."""
    if not (file := row(db, "videos.file", id=video_id)):
        return None
    path = local_path(file["location"], site.mounts)
    try:
        facts = path.stat()
        if not stat.S_ISREG(facts.st_mode) or facts.st_size != file["bytes"]:
            return None
        with path.open("rb") as opened:
            head = opened.read(8)
    except OSError:
        return None
    matroska = "video/webm" if head[:4] == b"\x1aE\xdf\xa3" else None
    media_type = "video/mp4" if head[4:] == b"ftyp" else matroska
    return Source(path, facts, media_type, (file["first_stamp"] or 0) > LATE_START_S)


def player_for(site: Site, db: Collection, video: Row) -> Player:
    times = [picture["seconds"] for picture in rows(db, "videos.picture_times", ids=[video["id"]])]
    if not (source := find_source(site, db, video["id"])):
        return Player(video, "offline", times)
    as_it_is = source.media_type and video["codec"] in BROWSER_CODECS and not source.starts_late
    return Player(video, "file" if as_it_is else "converted", times)


@router.get("/media/{video_id}/picture")
def picture(site: Here, video_id: Id, at: Annotated[float, Query(ge=0, le=1e9)] = 0) -> Response:
    """The stored picture that is nearest to a time code."""
    with site.reading() as db:
        found = row(db, "videos.picture", id=video_id, at=at)
    if not found:
        raise HTTPException(404, "This video has no stored picture.")
    return Response(found["jpeg"], 200, {"Cache-Control": "private, max-age=60"}, "image/jpeg")


@router.api_route("/media/{video_id}", methods=["GET", "HEAD"])
def file(site: Here, video_id: Id) -> Response:
    source = _source(site, video_id)
    if not source.media_type:
        raise HTTPException(415, "Browsers do not play this format. The video's page converts it.")
    return FileResponse(source.path, media_type=source.media_type, stat_result=source.facts)


@router.get("/media/{video_id}/pieces/{number}")
async def piece(
    request: Request, site: Here, video_id: Id, number: Annotated[int, fastapi.Path(ge=0, lt=10**5)]
) -> Response:
    """Some seconds of a video, converted to H.264 and AAC in fragmented MP4."""
    source = await anyio.to_thread.run_sync(_source, site, video_id)
    async with _conversions:
        if await request.is_disconnected():  # The viewer has moved on while this waited.
            return Response(status_code=204)
        converted = await anyio.to_thread.run_sync(_convert, source.path, number * PIECE_S)
    return Response(converted, media_type="video/mp4")


def _source(site: Site, video_id: int) -> Source:
    with site.reading() as db:
        if source := find_source(site, db, video_id):
            return source
    raise HTTPException(404, "This video has no file here, or the file has changed since the run.")


def _convert(path: Path, start: int) -> bytes:
    """A decoder may crash or hang on a damaged file, so it gets a process and a deadline."""
    with tempfile.TemporaryFile() as output:
        arguments = map(str, (output.fileno(), path, start, PIECE_S))
        child = start_child("vidmine_db.web.converter", *arguments, keep_open=[output.fileno()])
        try:
            status = child.wait(DEADLINE_S)
        except subprocess.TimeoutExpired:
            raise HTTPException(504, "Converting this video takes too long.") from None
        finally:
            end_child(child)
        if status:
            raise HTTPException(422, "This part of the video cannot be converted.")
        output.seek(0)
        return output.read()
