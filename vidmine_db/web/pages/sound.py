"""Shared sound: a list of it, and what the pages of a video and of a pair say about it."""

from typing import Any

from fastapi import APIRouter, Request, Response

from vidmine_db.api.collection import Collection
from vidmine_db.web.render import render
from vidmine_db.web.rows import PageNumber, page_of, rows
from vidmine_db.web.site import Here

LISTED = 12  # Videos, on the page of another.

router = APIRouter()


@router.get("/sounds")
def sounds(request: Request, site: Here, page: PageNumber = 1) -> Response:
    with site.reading() as db:
        return render(request, "sounds.html", page=page_of(db, "sound.all_alone", page))


def sound_of_video(db: Collection, video_id: int) -> dict[str, Any]:
    """For `of_video` in sound.html."""
    return {
        "alone": page_of(db, "sound.alone", 1, LISTED, id=video_id),
        "dubbed": rows(db, "sound.dubbed", id=video_id, limit=LISTED),
    }


def sound_of_pair(db: Collection, a: int, b: int) -> dict[str, Any]:
    """For `of_pair` in sound.html."""
    return {
        "shared": rows(db, "sound.between", a=a, b=b),
        "with_link": {it["link_id"]: it["sound"] for it in rows(db, "sound.with_links", a=a, b=b)},
    }
