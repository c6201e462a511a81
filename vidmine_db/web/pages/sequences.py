"""Shared sequences: who showed each first, and who followed.

A page is named by a video and two time codes. A passage's id would change with the links.
"""

from fastapi import APIRouter, HTTPException, Request, Response

from vidmine_db.api.collection import Collection
from vidmine_db.web.filters import AnyId, TimeCode
from vidmine_db.web.media import player_for
from vidmine_db.web.render import render
from vidmine_db.web.rows import PageNumber, Row, page_of, required, row, rows
from vidmine_db.web.site import Here, Id

OF_A_VIDEO = 5
"""The sequences that a video's own page lists."""

router = APIRouter()


@router.get("/sequences")
def sequences(request: Request, site: Here, video: AnyId = None, page: PageNumber = 1) -> Response:
    """The most reused sequences, or those of one video."""
    with site.reading() as db:
        of = None if video is None else required(db, "video", video)
        query = "sequences.of_video" if of else "sequences.most_reused"
        return render(request, "sequences.html", of=of, page=page_of(db, query, page, id=video))


@router.get("/sequences/{video_id}")
def sequence(
    request: Request,
    site: Here,
    video_id: Id,
    start: TimeCode = None,
    end: TimeCode = None,
    passage: AnyId = None,
    page: PageNumber = 1,
) -> Response:
    """Of a video's sequences, the one that starts and ends nearest to these time codes.

    A grid shows several at once, and `passage` then says which.
    """
    with site.reading() as db:
        found = row(db, "sequences.nearest", id=video_id, start=start, end=end, passage=passage)
        if not found:
            raise HTTPException(404, f"Video {video_id} shares no sequence there.")
        uploads = page_of(db, "sequences.uploads", page, passage=found["passage_id"])
        return render(
            request,
            "sequence.html",
            sequence=found,
            player=player_for(site, db, required(db, "video", found["video_id"])),
            page=uploads,
        )


def origins(db: Collection, video_id: int) -> Row:
    """What a video's page says of where its footage came from."""
    return {
        "parts": rows(db, "sequences.parts", id=video_id),
        "sequences": page_of(db, "sequences.of_video", 1, OF_A_VIDEO, id=video_id),
    }
