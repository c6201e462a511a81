"""Which copies to keep."""

import io
from dataclasses import astuple, dataclass, fields
from itertools import groupby

from fastapi import APIRouter, HTTPException, Request, Response

from vidmine_db.api import Collection
from vidmine_db.api.duplicates import Duplicate
from vidmine_db.formats.results import export
from vidmine_db.web.render import render
from vidmine_db.web.rows import Page, PageNumber, Row, page_of, rows
from vidmine_db.web.site import Here, Id

GROUPS = 12  # A page.
MEMBERS = 8  # Of each of those. A larger group has pages of its own.

router = APIRouter()


@dataclass(frozen=True)
class Group:
    """A group, and a page of its members with their videos."""

    id: int
    size: int
    bytes_freed: int
    members: Page[tuple[Duplicate, Row]]


@router.get("/duplicates")
def groups(request: Request, site: Here, page: PageNumber = 1) -> Response:
    with site.reading() as db:
        found = page_of(db, "duplicates.groups", page, GROUPS)
        shown = _groups(db, [group["group_id"] for group in found.rows], 1, MEMBERS)
    return render(request, "duplicates.html", page=found, groups=shown)


@router.get("/duplicates/{group_id}")
def group(request: Request, site: Here, group_id: Id, page: PageNumber = 1) -> Response:
    with site.reading() as db:
        found = _groups(db, [group_id], page, 4 * MEMBERS)
    if not found:
        raise HTTPException(404, "There is no such group, or its files have changed since the run.")
    return render(request, "group.html", group=found[0])


@router.get("/duplicates.csv")
def spreadsheet(site: Here) -> Response:
    """What `vidmine duplicates --format csv` prints."""
    with site.reading() as db:
        advice = db.duplicates()
    text = io.StringIO()
    export.write_csv(text, [field.name for field in fields(Duplicate)], map(astuple, advice))
    headers = {"Content-Disposition": 'attachment; filename="duplicates.csv"'}
    return Response(text.getvalue(), headers=headers, media_type="text/csv")


def _groups(db: Collection, ids: list[int], page: int, size: int) -> list[Group]:
    """The API holds the advice against the files as they are now, which the views cannot."""
    members = {id_: list(it) for id_, it in groupby(db.duplicates(ids), lambda it: it.group_id)}
    shown = {id_: group[(page - 1) * size :][:size] for id_, group in members.items()}
    wanted = [member.video_id for group in shown.values() for member in group]
    videos = {video["id"]: video for video in rows(db, "videos.videos", ids=wanted)}
    return [
        Group(
            id_,
            len(group),
            sum(member.bytes for member in group if not member.keep),
            Page([(it, videos[it.video_id]) for it in shown[id_]], page, len(group) > page * size),
        )
        for id_, group in members.items()
    ]
