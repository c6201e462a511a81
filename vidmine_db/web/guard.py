"""Who may ask, and what a browser may do with the answer."""

import hmac
import re
from urllib.parse import parse_qs, quote, urlencode

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from vidmine_db.web.peers import peer_uid
from vidmine_db.web.render import problem, render

LONGEST_BODY = 1 << 16  # Bytes. A body is read before its sender is known.
UPLOAD_PATH, LARGEST_IMAGE = "/still", 20 << 20  # Only one who is signed in may send that much.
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


class Guard:
    """Admit only those who have the token. Even on loopback, other users of the machine can ask."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        if not token:
            raise ValueError("The explorer's token must not be empty.")
        self._app = app
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                headers.setdefault("Cache-Control", "private, no-cache")
            await send(message)

        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request = Request(scope)
        uploading = scope["path"] == UPLOAD_PATH and self._is_signed_in(request)
        longest = LARGEST_IMAGE if uploading else LONGEST_BODY
        body = await _read_body(receive, longest)
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        answer = self._answer_instead(request, body, longest) or self._app
        await answer(scope, receive_again, send_with_headers)

    def _answer_instead(self, request: Request, body: bytes, longest: int) -> Response | None:
        """A sign-in or a refusal, or None if the request may go on to its page."""
        if len(body) > longest:
            return problem(request, 413, "The request is too long.")
        form = parse_qs(body[:LONGEST_BODY].decode(errors="replace"))
        typed = form["token"][0] if "token" in form else request.query_params.get("token")
        if typed is not None and _same(typed, self._token):
            return self._sign_in(request)
        if request.scope["path"] not in OPEN_PATHS and not self._is_signed_in(request):
            refusal = render(request, "sign_in.html", status=401, wrong=typed is not None)
            refusal.headers["WWW-Authenticate"] = "Bearer"
            return refusal
        if request.method not in ("GET", "HEAD") and not _from_our_page(request):
            return problem(request, 403, "Only the explorer's own pages may change anything.")
        return None

    def _is_signed_in(self, request: Request) -> bool:
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        cookie = request.cookies.get(_cookie_name(request), "")
        return _same(bearer, self._token) or _same(cookie, _pass_for(request, self._token))

    def _sign_in(self, request: Request) -> Response:
        """Set the cookie, and go on to the address that was asked for, less any token in it."""
        # Two leading slashes would name another host.
        path = "/" + quote(request.scope["path"].lstrip("/"))
        rest = urlencode([it for it in request.query_params.multi_items() if it[0] != "token"])
        response = RedirectResponse(f"{path}?{rest}" if rest else path, 303)
        secure = request.scope["scheme"] == "https"
        cookie = _cookie_name(request), _pass_for(request, self._token)
        response.set_cookie(*cookie, httponly=True, secure=secure)
        return response


async def _read_body(receive: Receive, longest: int) -> bytes:
    """A request's body, or as much of it as shows that it is too long."""
    body, more = bytearray(), True
    while more and len(body) <= longest:
        message = await receive()
        body += message.get("body", b"")
        more = message.get("more_body", False)
    return bytes(body)


def _cookie_name(request: Request) -> str:
    """A browser shares cookies between the ports of a host, so each port names its own."""
    port = re.search(r":([0-9]+)$", request.headers.get("host", ""))
    return f"vidmine-{port[1]}" if port else "vidmine"


def _pass_for(request: Request, token: str) -> str:
    """What the cookie holds in place of the token.

    A browser shows it to every port of this host, where another user's server may be listening.
    So it is made for the local user who signed in, and admits no other.
    """
    client, server = request.scope.get("client"), request.scope.get("server")
    # With this header, uvicorn gives as the client whatever address the request names.
    forwarded = "x-forwarded-for" in request.headers
    holder = peer_uid(client, server) if client and server and not forwarded else None
    return _digest(token, f"vidmine explorer for {holder}").hex()


def _same(shown: str, secret: str) -> bool:
    """Compare in a time that tells nothing of the secret, not even its length."""
    return hmac.compare_digest(_digest(shown, "compared"), _digest(secret, "compared"))


def _digest(secret: str, purpose: str) -> bytes:
    return hmac.digest(secret.encode(errors="replace"), purpose.encode(), "sha256")


def _from_our_page(request: Request) -> bool:
    """No page can forge these headers. Over plain HTTP to another machine, only Origin is sent."""
    if site := request.headers.get("sec-fetch-site"):
        return site == "same-origin"
    host = request.headers.get("host")
    return request.headers.get("origin") in (f"http://{host}", f"https://{host}")
