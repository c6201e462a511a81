"""One video: what it shares with others, and what it is about."""

from fastapi import APIRouter, Request, Response

from vidmine_db.web.media import player_for
from vidmine_db.web.pages.duplicates import standing_of
from vidmine_db.web.pages.sequences import origins
from vidmine_db.web.pages.sound import sound_of_video
from vidmine_db.web.render import render
from vidmine_db.web.rows import PageNumber, page_of, required, row, rows
from vidmine_db.web.site import Here, Id

TRACKS = 12  # Rows of the timeline, a page.
RELATED = 6
LINES = 5_000  # Of subtitles: those of about four hours.

router = APIRouter()


@router.get("/videos/{video_id}")
def video(
    request: Request, site: Here, video_id: Id, page: PageNumber = 1, subtitles: PageNumber = 1
) -> Response:
    standing = standing_of(site, video_id)
    with site.reading() as db:
        found = required(db, "video", video_id)
        sources = rows(db, "videos.subtitle_sources", id=video_id)
        source = sources[min(subtitles, len(sources)) - 1] if sources else {"source": ""}
        return render(
            request,
            "video.html",
            video=found,
            standing=standing,
            file=row(db, "duplicates.file", id=video_id),
            player=player_for(site, db, found),
            page=page_of(db, "videos.sharers", page, TRACKS, id=video_id),
            origins=origins(db, video_id),
            heard=sound_of_video(db, video_id),
            extra=rows(db, "videos.extra", id=video_id),
            sources=sources,
            source=source,
            lines=rows(db, "videos.subtitles", id=video_id, source=source["source"], limit=LINES),
            keywords=db.keywords(video_id),
            noise=db.noisy_tags(video_id),
            event=db.event_of(video_id),
            related=rows(
                db, "videos.videos", ids=[it.video_id for it in db.related(video_id, RELATED)]
            ),
        )
