"""One video: what it shares with others, and what it is about."""

from fastapi import APIRouter, Request, Response

from vidmine_db.web.media import player_for
from vidmine_db.web.render import PageNumber, paged, render, window
from vidmine_db.web.site import Here, Id, required, row, rows

TRACKS = 12  # Rows of the timeline, a page.
RELATED = 6

router = APIRouter()


@router.get("/videos/{video_id}")
def video(request: Request, site: Here, video_id: Id, page: PageNumber = 1) -> Response:
    with site.reading() as db:
        found = required(db, "video", video_id)
        sharers = rows(db, "sharers", id=video_id, **window(page, TRACKS))
        return render(
            request,
            "video.html",
            video=found,
            player=player_for(site, db, found),
            page=paged(sharers, page, TRACKS),
            keywords=rows(db, "keywords", id=video_id),
            noise=rows(db, "noisy_tags", id=video_id),
            event=row(db, "event_of", id=video_id),
            related=rows(db, "related", id=video_id, limit=RELATED),
        )
