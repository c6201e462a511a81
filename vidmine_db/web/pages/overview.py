"""The front page, and the lists of failures and of skimmed files."""

from fastapi import APIRouter, Request, Response

from vidmine_db.web.charts import chart
from vidmine_db.web.filters import Filters
from vidmine_db.web.pages.duplicates import looking
from vidmine_db.web.pages.events import listed
from vidmine_db.web.render import render
from vidmine_db.web.rows import PageNumber, page_of, rows
from vidmine_db.web.site import Here

SHOWN = 5  # Rows of each list.

router = APIRouter()


@router.get("/")
def overview(request: Request, site: Here) -> Response:
    with looking(site) as db:
        groups = rows(db, "duplicates.groups", limit=SHOWN, offset=0)
    with site.reading() as db:
        (sizes,) = rows(db, "overview.sizes")
        return render(
            request,
            "overview.html",
            sizes=sizes,
            stages=[stage for stage in db.stages() if stage.waiting or stage.running],
            workers=len(db.workers()),
            failures=rows(db, "overview.failures", limit=SHOWN, offset=0),
            groups=groups,
            events=listed(db, "event", "latest", Filters("", None, None), 1, size=SHOWN).rows,
            chart=chart(rows(db, "events.videos_a_day")),
        )


@router.get("/failures")
def failures(request: Request, site: Here, page: PageNumber = 1) -> Response:
    with site.reading() as db:
        return render(request, "failures.html", page=page_of(db, "overview.failures", page))


@router.get("/skimmed")
def skimmed(request: Request, site: Here, page: PageNumber = 1) -> Response:
    with site.reading() as db:
        return render(request, "skimmed.html", page=page_of(db, "overview.skimmed", page))
