"""The front page, and the list of failures."""

from fastapi import APIRouter, Request, Response

from vidmine_db.web.charts import chart
from vidmine_db.web.filters import Filters
from vidmine_db.web.pages.events import listed
from vidmine_db.web.render import PageNumber, paged, render, window
from vidmine_db.web.site import Here, row, rows

SHOWN = 5  # Rows of each list.

router = APIRouter()


@router.get("/")
def overview(request: Request, site: Here) -> Response:
    with site.reading() as db:
        sizes = row(db, "sizes")
        assert sizes
        return render(
            request,
            "overview.html",
            sizes=sizes,
            stages=[stage for stage in db.stages() if stage.waiting or stage.running],
            workers=len(db.workers()),
            failures=rows(db, "failures", limit=SHOWN, offset=0),
            groups=rows(db, "groups", limit=SHOWN, offset=0) if sizes["files"] else [],
            events=listed(db, "events", "latest", Filters("", None, None), 1, size=SHOWN).rows,
            chart=chart(rows(db, "videos_a_day")),
        )


@router.get("/failures")
def failures(request: Request, site: Here, page: PageNumber = 1) -> Response:
    with site.reading() as db:
        found = rows(db, "failures", **window(page))
    return render(request, "failures.html", page=paged(found, page))
