"""Search; and with no words, all videos."""

from dataclasses import asdict

from fastapi import APIRouter, Request, Response

from vidmine_db.api.search import corrected
from vidmine_db.web.charts import chart
from vidmine_db.web.filters import Filtered
from vidmine_db.web.render import render
from vidmine_db.web.rows import PageNumber, page_of, rows
from vidmine_db.web.site import Here

router = APIRouter()


@router.get("/search")
def search(
    request: Request, site: Here, filters: Filtered, fold: bool = False, page: PageNumber = 1
) -> Response:
    query = filters.query
    with site.reading() as db:
        name = "search.search" if query else "search.newest"
        found = page_of(db, name, page, **asdict(filters), fold=fold)
        matches = rows(db, "search.count", **asdict(filters), fold=fold)[0]["matches"]
        days, unknown = db.timeline(query), db.suggest(query)
    partial = [video for video in found.rows if query and video["place"] > matches]
    return render(
        request,
        "search.html",
        filters=filters,
        fold=fold,
        page=found,
        matches=matches,
        full=found.rows[: len(found.rows) - len(partial)],
        partial=partial,
        chart=chart(map(vars, days), filters.since, filters.until),
        left_out=list(dict.fromkeys(it.word for it in unknown)),
        mended=corrected(query, unknown),
    )
