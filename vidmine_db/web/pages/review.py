"""The queue of near misses, on which a person decides."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.responses import RedirectResponse

from vidmine_db.api.duplicates import Choice
from vidmine_db.pipeline.duplicates.disk import may_write
from vidmine_db.web.media import player_for
from vidmine_db.web.pages.duplicates import NEEDS_WRITE_RIGHTS, looking
from vidmine_db.web.render import address, render
from vidmine_db.web.rows import required, row
from vidmine_db.web.site import Here, Id

Skipped = Annotated[int, Query(ge=0, le=10**8)]
AnyVideo = Annotated[int | None, Query(ge=0, lt=2**31)]

router = APIRouter()


@router.get("/review")
def queue(
    request: Request,
    site: Here,
    skip: Skipped = 0,
    video: AnyVideo = None,
    a: AnyVideo = None,
    b: AnyVideo = None,
) -> Response:
    """The pair that would save most, or that of one `video`. `a` and `b` were just decided on."""
    with looking(site) as db:
        pair = row(db, "duplicates.to_review", skip=skip, video=video)
        ids = [pair["group_id"], pair["video_id"]] if pair else []
        return render(
            request,
            "review.html",
            pair=pair,
            skip=skip,
            decided=(a, b) if a and b else None,
            players=[player_for(site, db, required(db, "video", it)) for it in ids],
            files=[row(db, "duplicates.file", id=it) for it in ids],
            refusal="" if may_write(db.conn) else NEEDS_WRITE_RIGHTS,
        )


@router.post("/review/{a}/{b}/{keep}")
def choose(site: Here, a: Id, b: Id, keep: Choice, skip: Skipped = 0) -> Response:
    with site.writing() as db:
        if not may_write(db.conn):
            raise HTTPException(403, NEEDS_WRITE_RIGHTS)
        db.choose(a, b, keep)
    decided = {} if keep == "undo" else {"a": a, "b": b}
    return RedirectResponse(address("/review", skip=skip or None, **decided), 303)
