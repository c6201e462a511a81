"""Turn rows into pages. Jinja escapes every value, so users' text stays text."""

from datetime import date
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

import jinja2
from fastapi import Request
from fastapi.responses import HTMLResponse
from rich.filesize import decimal

from vidmine_db.algorithms.graphs.edits import Edits
from vidmine_db.formats.results.export import printable
from vidmine_db.phrases import counted, roughly


def clock(seconds: float) -> str:
    """Write a time code as a player does."""
    minutes, rest = divmod(round(seconds), 60)
    return (
        f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"
    )


def day(when: date) -> str:
    return f"{when.day} {when:%b} {when.year}"


def days(first: date, last: date) -> str:
    """Write a range of days without saying its month or year twice."""
    start, end = day(first).split(), day(last).split()
    differing = max((place + 1 for place in range(3) if start[place] != end[place]), default=0)
    return f"{' '.join(start[:differing])} – {day(last)}" if differing else day(last)


def percent(part: float, whole: float) -> str:
    """A length in an SVG that stretches with its page."""
    return f"{100 * min(max(part / whole, 0), 1) if whole else 0:.2f}%"


def address(path: str, /, **params: Any) -> str:
    """A URL, without the parameters that are unset."""
    query = urlencode({name: value for name, value in params.items() if value not in (None, "")})
    return f"{path}?{query}" if query else path


def _shown(value: Any) -> Any:
    """Take out control characters, which could reverse the text that follows a title."""
    return printable(value) if type(value) is str else value


templates = jinja2.Environment(
    loader=jinja2.PackageLoader("vidmine_db.web"),
    autoescape=True,
    auto_reload=False,
    finalize=_shown,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.filters |= {
    "clock": clock,
    "counted": counted,
    "day": day,
    "days": days,
    "number": "{:,}".format,
    "percent": percent,
    "roughly": roughly,
    "size": decimal,
}
templates.globals |= {"address": address, "Edits": Edits}


def render(request: Request, template: str, /, *, status: int = 200, **values: Any) -> HTMLResponse:
    def changed(**params: Any) -> str:
        """This page's address with other parameters, and by default at its first page."""
        kept = {**request.query_params, "page": None}
        return address(request.scope["path"], **kept | params)

    skimmed = request.app.state.site.skimmed
    page = templates.get_template(template).render(changed=changed, skimmed=skimmed, **values)
    return HTMLResponse(page, status)


def problem(request: Request, status: int, message: str) -> HTMLResponse:
    heading = HTTPStatus(status).phrase.capitalize()
    return render(request, "problem.html", status=status, heading=heading, message=message)
