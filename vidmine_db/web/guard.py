"""Who may ask, and what a browser may do with the answer."""

import hmac
import ipaddress
import re
from urllib.parse import quote

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from vidmine_db.web.render import problem, render

COOKIE = "vidmine"
OPEN_PATHS = ("/health", "/static/explorer.css", "/static/icon.svg")
"""These tell nothing of the collection, and the sign-in page or a health check needs them."""

HEADERS = {
    # `blob:` is how a page hands converted video to its player.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "media-src 'self' blob:; connect-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def is_loopback(host: str) -> bool:
    """Whether a name or address can only ever mean this machine."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def names_loopback(host_header: str) -> bool:
    found = re.fullmatch(r"(?:\[([0-9a-fA-F:]+)\]|([^:]+))(?::[0-9]+)?", host_header)
    return bool(found and is_loopback(found[1] or found[2]))


class Guard:
    """Admit those who have the token or, if there is none, who call this machine by its own name.

    Any site can point a name of its own at 127.0.0.1, and its pages could then read ours. Such a
    request bears that name as its Host, and none of our cookies.
    """

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        self._pass = _pass_for(token) if token else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                headers.setdefault("Cache-Control", "private, no-cache")
            await send(message)

        refusal = self._turn_away(Request(scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send_with_headers)

    def _turn_away(self, request: Request) -> Response | None:
        if not self._pass and not names_loopback(request.headers.get("host", "")):
            message = "Open the explorer as localhost, or give `vidmine serve` a token."
            return Response(message, 400, media_type="text/plain")
        if request.method not in ("GET", "HEAD") and not _from_our_page(request):
            return problem(request, 403, "Only the explorer's own pages may change anything.")
        if self._pass and request.scope["path"] not in OPEN_PATHS:
            return self._ask_for_token(request, self._pass)
        return None

    def _ask_for_token(self, request: Request, expected: str) -> Response | None:
        typed = request.query_params.get("token")
        if typed is not None and hmac.compare_digest(_pass_for(typed), expected):
            # Two leading slashes would name another host.
            path = "/" + quote(request.scope["path"].lstrip("/"))
            rest = request.url.remove_query_params("token").query
            response = RedirectResponse(f"{path}?{rest}" if rest else path, 303)
            response.set_cookie(COOKIE, expected, httponly=True, secure=request.url.is_secure)
            return response
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        for shown in (request.cookies.get(COOKIE, ""), _pass_for(bearer)):
            if hmac.compare_digest(shown.encode(), expected.encode()):
                return None
        refusal = render(request, "sign_in.html", status=401, wrong=typed is not None)
        refusal.headers["WWW-Authenticate"] = "Bearer"
        return refusal


def _pass_for(token: str) -> str:
    """What the cookie holds in place of the token, which may have any character in it."""
    return hmac.digest(token.encode(errors="replace"), b"vidmine explorer", "sha256").hex()


def _from_our_page(request: Request) -> bool:
    """No page can forge these headers. Over plain HTTP to another machine, only Origin is sent."""
    if site := request.headers.get("sec-fetch-site"):
        return site == "same-origin"
    host = request.headers.get("host")
    return request.headers.get("origin") in (f"http://{host}", f"https://{host}")
