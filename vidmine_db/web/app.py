"""Put the explorer together, and serve it."""

import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import psycopg
import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import PlainTextResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from vidmine_db.db.connection import UnreachableError, first_line
from vidmine_db.errors import UsageError, VidmineError
from vidmine_db.media.mounts import Mounts
from vidmine_db.web import media
from vidmine_db.web.guard import Guard
from vidmine_db.web.pages import (
    duplicates,
    events,
    graphs,
    keywords,
    links,
    overview,
    review,
    search,
    sequences,
    sound,
    stills,
    videos,
)
from vidmine_db.web.render import problem, templates
from vidmine_db.web.site import Here, Site, log

SHUTDOWN_S = 1  # A paused player keeps its download open, and must not hold up Ctrl-C.


def create_app(url: str, *, token: str, mounts: Mounts | None = None) -> FastAPI:
    """The explorer of the collection at `url`, as an ASGI application for holders of `token`."""
    site = Site(url, mounts or {})

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        for name in templates.list_templates():
            templates.get_template(name)  # Compiled now, so that no first visit waits for it.
        yield
        site.close()

    app = FastAPI(openapi_url=None, redirect_slashes=False, lifespan=lifespan)
    app.state.site = site
    footage = videos, links, sound, stills, duplicates, review, graphs, sequences, media
    for part in (overview, search, keywords, events, *footage):
        app.include_router(part.router)
    app.add_api_route("/health", _health)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for kind in (HTTPException, RequestValidationError, VidmineError, psycopg.Error):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(Guard, token=token)
    return app


def listen(host: str, port: int) -> socket.socket:
    """Take the port. Port 0 is any free one."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise VidmineError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port or --host."
        ) from None
    # Otherwise each body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def server_for(app: FastAPI) -> uvicorn.Server:
    # An access log would hold the token of whoever signs in.
    config = uvicorn.Config(
        app, ws="none", log_level="warning", access_log=False, timeout_graceful_shutdown=SHUTDOWN_S
    )
    return uvicorn.Server(config)


def _health(site: Here) -> Response:
    try:
        with site.reading():
            return PlainTextResponse("ok\n")
    except (UnreachableError, psycopg.Error):
        return PlainTextResponse("the database does not answer\n", 503)


def _explain(request: Request, error: Exception) -> Response:
    match error:
        case HTTPException(detail="Not Found"):
            return problem(request, 404, "There is no page at this address.")
        case HTTPException():
            return problem(request, error.status_code, error.detail)
        case RequestValidationError():
            fault = error.errors()[0]
            status = 404 if fault["loc"][0] == "path" else 400
            return problem(request, status, f"Wrong value for “{fault['loc'][1]}”. {fault['msg']}.")
        case UsageError() | psycopg.errors.InvalidParameterValue():
            return problem(request, 400, first_line(error))
        case psycopg.errors.InsufficientPrivilege() | psycopg.errors.ReadOnlySqlTransaction():
            return problem(request, 403, "This explorer is connected as a role that may only read.")
        case UnreachableError() | psycopg.OperationalError():
            log.warning("%s", first_line(error))
            return problem(request, 503, "The database does not answer. Is it running?")
    log.error("%s", first_line(error))
    return problem(request, 500, first_line(error))
