"""Search; and with no words, all videos."""

from dataclasses import asdict

from fastapi import APIRouter, Request, Response

from vidmine_db.web.filters import MOST_RESULTS, Filtered
from vidmine_db.web.render import render
from vidmine_db.web.rows import PAGE_SIZE, PageNumber, Row, page_of
from vidmine_db.web.site import Here

router = APIRouter()


@router.get("/search")
def search(
    request: Request, site: Here, filters: Filtered, fold: bool = False, page: PageNumber = 1
) -> Response:
    most = min(page * PAGE_SIZE + 1, MOST_RESULTS)
    with site.reading() as db:
        name = "search.search" if filters.query else "search.newest"
        found = page_of(db, name, page, **asdict(filters), fold=fold, most=most)
    for video in found.rows:
        video["reasons"] = _reasons(video) if filters.query else {}
    return render(request, "search.html", filters=filters, fold=fold, page=found)


def _reasons(result: Row) -> dict[str, str]:
    """The origin of each keyword that matched, but for added ones that are parts of others."""
    matched, added = result["matched_keywords"], result["added_keywords"] or []
    return {
        # An addition can be strong enough to match, yet too weak to be listed with an origin.
        word: result["origins"].get(word, "neighbour" if word in added else "title")
        for word in matched
        if word not in added or not any(word in other for other in matched if other != word)
    }
