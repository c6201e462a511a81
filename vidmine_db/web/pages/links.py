"""Pairs of videos side by side, and verdicts on them.

A page is named by its two videos, since any two can be compared, linked or not.
"""

import psycopg
from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from vidmine_db.api.graphs import Verdict
from vidmine_db.web.filters import TimeCode
from vidmine_db.web.media import player_for
from vidmine_db.web.pages.sound import sound_of_pair
from vidmine_db.web.render import address, render
from vidmine_db.web.rows import PageNumber, page_of, required, rows
from vidmine_db.web.site import Here, Id

NEEDS_WRITE_RIGHTS = (
    "Verdicts need write rights, and this explorer is connected as a role that may only read."
)

router = APIRouter()


@router.get("/links")
def pairs(request: Request, site: Here, judged: bool = False, page: PageNumber = 1) -> Response:
    with site.reading() as db:
        found = page_of(db, "links.judged_pairs" if judged else "links.pairs", page)
    return render(request, "links.html", judged=judged, page=found)


@router.get("/links/{a}/{b}")
def link(
    request: Request, site: Here, a: Id, b: Id, at: TimeCode = None, other: TimeCode = None
) -> Response:
    """Of several links, show the one that starts nearest to `at` in a and to `other` in b."""
    with site.reading() as db:
        videos = [required(db, "video", a), required(db, "video", b)]
        if a == b or any(video["seconds"] is None for video in videos):
            raise HTTPException(404, "A comparison takes two videos whose files have been read.")
        links = rows(db, "links.links_between", a=a, b=b)
        (review,) = rows(db, "links.review", a=a, b=b)
        chosen = min(
            links,
            key=lambda it: (
                abs(it["start_seconds"] - (at or 0)),
                abs(it["other_start"] - (other or 0)),
            ),
            default=None,
        )
        return render(
            request,
            "link.html",
            players=[player_for(site, db, video) for video in videos],
            links=links,
            link=chosen,
            heard=sound_of_pair(db, a, b),
            review=review,
            reach=rows(db, "duplicates.reach", a=a, b=b)[0]["files"],
            refusal="" if review["may_write"] else NEEDS_WRITE_RIGHTS,
        )


@router.post("/links/{a}/{b}/{verdict}")
def judge(site: Here, a: Id, b: Id, verdict: Verdict, at: TimeCode = None) -> Response:
    try:
        with site.writing() as collection:
            collection.verdict(a, b, verdict, wait=False)
    except (psycopg.errors.InsufficientPrivilege, psycopg.errors.ReadOnlySqlTransaction):
        raise HTTPException(403, NEEDS_WRITE_RIGHTS) from None
    site.catch_up_soon()
    return RedirectResponse(address(f"/links/{a}/{b}", at=at), 303)
