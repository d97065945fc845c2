"""The checks that every request passes before it reaches a route."""

from urllib.parse import quote

from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from splashdeck.daemon.signin import SignIn
from splashdeck.model.origins import origin_at
from splashdeck.services.submissions.desks import Desks
from splashdeck.services.workers.tokens import WorkerTokens
from splashdeck.system import submit_relay

_PROTOCOL = "splashdeck"
"""A page can set no header on a WebSocket, so it offers its keys as further protocols after this one."""
_UNKNOWN_HOST = (
    "Splashdeck answers only at 127.0.0.1, localhost and the origins that you allow. "
    "Name this one in allowed_origins under [daemon], or with `splashdeck serve --allow-origin`."
)
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-opener-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
]
_FOR_GOOD = b"max-age=31536000, immutable"


class Guard:
    """Closed by default: only `/login` and `/assets/` answer a caller who is not signed in."""

    def __init__(self, app: ASGIApp, sign_in: SignIn, tokens: WorkerTokens, desks: Desks) -> None:
        self._app = app
        self._sign_in = sign_in
        self._tokens = tokens
        self._desks = desks

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                # An asset's name holds a hash of its content.
                lasting = message["status"] == 200 and scope["path"].startswith("/assets/")
                caching = (b"cache-control", _FOR_GOOD if lasting else b"no-store")
                message["headers"] = [*message["headers"], *_HEADERS, caching]
            elif message["type"] == "websocket.accept" and _PROTOCOL in scope["subprotocols"]:
                message["subprotocol"] = _PROTOCOL
            await send(message)

        refusal = self._refusal(HTTPConnection(scope))
        if refusal and scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await (refusal or self._app)(scope, receive, send_with_headers)

    def _refusal(self, request: HTTPConnection) -> Response | None:
        host, origin, path = request.headers.get("host", ""), request.headers.get("origin"), request.scope["path"]
        if not (ours := origin_at(host, self._sign_in.origins)):
            return PlainTextResponse(_UNKNOWN_HOST, 403)
        # Our own scripts load whatever the origin, so that a page behind a wrong proxy can say what is wrong.
        if origin not in (None, ours) and not path.startswith("/assets/"):
            return PlainTextResponse("Another site cannot use Splashdeck.", 403)
        is_http = request.scope["type"] == "http"
        if is_http and ours.startswith("https:"):
            # For the cookie and for redirects. No forwarded header is believed.
            request.scope["scheme"] = "https"
        if is_http and (path == "/login" or path.startswith("/assets/")):
            return None
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and self._sign_in.is_token(token):
            return None
        if scheme.lower() == "bearer" and not is_http and path == "/api" and (holder := self._tokens.holder_of(token)):
            request.scope["worker"] = holder
            return None
        if scheme.lower() == "bearer" and is_http and path == submit_relay.PATH and (desk := self._desks.of(token)):
            request.scope["desk"] = desk
            return None
        # A browser always names the origin of a WebSocket.
        if (is_http or origin) and self._is_browser_signed_in(request):
            return None
        if "text/html" in request.headers.get("accept", ""):
            return RedirectResponse(f"/login?next={quote(path)}", 303)
        return PlainTextResponse("Sign in at /login.", 401)

    def _is_browser_signed_in(self, request: HTTPConnection) -> bool:
        if not self._sign_in.is_cookie(request.cookies.get(self._sign_in.cookie_name, "")):
            return False
        # A page or a picture is fetched with the cookie alone. Neither acts, and only the API tells a picture's id.
        if request.scope.get("method") in ("GET", "HEAD"):
            return True
        keys = request.scope.get("subprotocols") or request.headers.get("splashdeck-keys", "").split(",")
        return any(map(self._sign_in.is_key, keys))
