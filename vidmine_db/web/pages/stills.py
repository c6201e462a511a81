"""Find the video that a screenshot is from. The image is held in memory, and never stored."""

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool

from vidmine_db.errors import UnreadableError
from vidmine_db.web.guard import LARGEST_IMAGE, UPLOAD_PATH
from vidmine_db.web.render import render
from vidmine_db.web.rows import required
from vidmine_db.web.site import Here, Site

router = APIRouter()


@router.get(UPLOAD_PATH)
def ask(request: Request) -> Response:
    return render(request, "still.html", largest=LARGEST_IMAGE)


@router.post(UPLOAD_PATH)
async def answer(request: Request, site: Here) -> Response:
    """The body is the image itself, and the answer is the part of the page that lists videos."""
    return await run_in_threadpool(_matches, request, site, await request.body())


def _matches(request: Request, site: Site, image: bytes) -> Response:
    with site.writing() as db:  # Matching starts a read-only transaction of its own.
        try:
            matches = db.match(image)
        except UnreadableError as error:
            return render(request, "still_matches.html", status=400, problem=str(error))
        videos = [required(db, "video", it.other_id) | {"match": it} for it in matches]
        unmatchable = db.unmatchable() + len(db.skimmed_videos())
    videos.sort(key=lambda video: (not video["published_at"], video["published_at"] or 0))
    return render(request, "still_matches.html", videos=videos, unmatchable=unmatchable)
