"""Which copies to keep."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from itertools import groupby
from operator import attrgetter

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from vidmine_db.api.collection import Collection
from vidmine_db.api.duplicates import Duplicate
from vidmine_db.formats.results import export
from vidmine_db.pipeline.duplicates.disk import look_at_files, may_write
from vidmine_db.web.render import render
from vidmine_db.web.rows import Page, PageNumber, Row, page_of, row, rows
from vidmine_db.web.site import Here, Id, Site

GROUPS = 12  # A page.
MEMBERS = 8  # Of each of those. A larger group has pages of its own.
MOST_CHECKED = 2000  # A page looks again at the groups of so many files, and at those it shows.
NEEDS_WRITE_RIGHTS = (
    "This needs write rights, and this explorer is connected as a role that may only read."
)

router = APIRouter()


@dataclass(frozen=True)
class Group:
    """A group, and a page of its members with their videos."""

    id: int
    size: int
    bytes_freed: int
    offline: bool
    members: Page[tuple[Duplicate, Row]]


@contextmanager
def looking(site: Site) -> Iterator[Collection]:
    """Borrow a connection on which the advice is held against the files as they are now."""
    with site.writing() as db, db.conn.transaction():
        (checked,) = rows(db, "duplicates.checked_groups", most=MOST_CHECKED)
        look_at_files(db.conn, checked["ids"], site.mounts)
        yield db


def standing_of(site: Site, video_id: int) -> Row | None:
    """A video's advice, as its group's files are now."""
    with site.writing() as db, db.conn.transaction():
        if stored := row(db, "duplicates.standing", id=video_id):
            look_at_files(db.conn, [stored["group_id"]], site.mounts)
        return stored and row(db, "duplicates.standing", id=video_id)


@router.get("/duplicates")
def groups(request: Request, site: Here, page: PageNumber = 1) -> Response:
    with looking(site) as db:
        ids = [group["group_id"] for group in page_of(db, "duplicates.groups", page, GROUPS).rows]
        return render(
            request,
            "duplicates.html",
            groups=_groups(site, db, ids, 1, MEMBERS),
            page=page_of(db, "duplicates.groups", page, GROUPS),
            waiting=row(db, "duplicates.waiting"),
            may_write=may_write(db.conn),
        )


@router.post("/duplicates/compare")
def compare(site: Here) -> Response:
    with site.writing() as db:
        if not may_write(db.conn):
            raise HTTPException(403, NEEDS_WRITE_RIGHTS)
        db.request_comparisons()
    site.catch_up_soon()
    return RedirectResponse("/duplicates", 303)


@router.get("/duplicates/{group_id}")
def group(request: Request, site: Here, group_id: Id, page: PageNumber = 1) -> Response:
    with site.writing() as db:
        found = _groups(site, db, [group_id], page, 4 * MEMBERS)
    if not found:
        raise HTTPException(404, "There is no such group, or its files have changed since the run.")
    return render(request, "group.html", group=found[0])


@router.get("/duplicates.csv")
def spreadsheet(site: Here) -> Response:
    """What `vidmine duplicates --format csv` prints."""
    with site.writing() as db:
        advice = db.duplicates(compare=False, mounts=site.mounts)
    text = io.StringIO()
    columns = [field.name for field in fields(Duplicate)]
    export.write_csv(text, columns, map(attrgetter(*columns), advice))
    headers = {"Content-Disposition": 'attachment; filename="duplicates.csv"'}
    return Response(text.getvalue(), headers=headers, media_type="text/csv")


def _groups(site: Site, db: Collection, ids: list[int], page: int, size: int) -> list[Group]:
    advice = db.duplicates(ids, compare=False, mounts=site.mounts)
    members = {id_: list(it) for id_, it in groupby(advice, lambda it: it.group_id)}
    shown = {id_: group[(page - 1) * size :][:size] for id_, group in members.items()}
    wanted = [member.video_id for group in shown.values() for member in group]
    videos = {video["id"]: video for video in rows(db, "videos.videos", ids=wanted)}
    return [
        Group(
            id_,
            len(group),
            sum(member.bytes for member in group if not member.keep),
            group[0].offline,
            Page([(it, videos[it.video_id]) for it in shown[id_]], page, len(group) > page * size),
        )
        for id_, group in members.items()
    ]
