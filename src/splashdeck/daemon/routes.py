"""The web addresses. Every page is the same file, which the front end draws."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from urllib.parse import parse_qs

from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket

from splashdeck.daemon.signin import COOKIE_SECONDS, SignIn

STATIC = Path(__file__).parent.parent / "static"
_PAGES = (
    "/",
    "/sessions/{id}",
    "/tasks",
    "/tasks/{id}",
    "/races/{id}",
    "/plans/{id}",
    "/settings",
    "/settings/{section}",
    "/gallery",
    "/library",
    "/history",
    "/attention",
    "/github",
    "/agents",
    "/actions",
)
_FORM_BYTES = 4096


async def not_found(request: Request, error: Exception) -> Response:
    """The front end draws this page too."""
    if "text/html" in request.headers.get("accept", "") and not request.url.path.startswith("/assets/"):
        return FileResponse(STATIC / "index.html", 404)
    return PlainTextResponse("Nothing is at this address.", 404)


def routes(sign_in: SignIn, api: Callable[[WebSocket], Awaitable[None]]) -> list[BaseRoute]:
    def with_cookie(request: Request, response: Response, value: str, seconds: int = COOKIE_SECONDS) -> Response:
        secure = request.scope["scheme"] == "https"
        response.set_cookie(sign_in.cookie_name, value, seconds, secure=secure, httponly=True, samesite="strict")
        return response

    async def page(request: Request) -> Response:
        return FileResponse(STATIC / "index.html")

    async def login_page(request: Request) -> Response:
        if (code := request.query_params.get("code")) is None:
            return await page(request)
        if not (path := sign_in.redeem(code)):
            return RedirectResponse("/login?expired=1", 303)
        # A browser sends a fragment to no server. The page takes it out of the address.
        return with_cookie(request, RedirectResponse(f"{path}#key={sign_in.key}", 303), sign_in.cookie)

    async def login(request: Request) -> Response:
        body = b""
        async for chunk in request.stream():
            if len(body := body + chunk) > _FORM_BYTES:
                return PlainTextResponse("That is too long to be the token.", 413)
        if sign_in.is_token(parse_qs(body.decode(errors="replace")).get("token", [""])[0]):
            return with_cookie(request, PlainTextResponse(sign_in.key), sign_in.cookie)
        return PlainTextResponse("That is not this server's token.", 401)

    async def logout(request: Request) -> Response:
        return with_cookie(request, Response(status_code=204), "", 0)

    async def auth(request: Request) -> Response:
        """Lets the page tell being signed out or refused from being offline, which a failed WebSocket does not."""
        return Response(status_code=204)

    return [
        *(Route(base + path, page) for base in ("", "/hosts/{host}") for path in _PAGES),
        Route("/login", login_page),
        Route("/login", login, methods=["POST"]),
        Route("/logout", logout, methods=["POST"]),
        Route("/auth", auth, methods=["POST"]),
        WebSocketRoute("/api", api),
        Mount("/assets", StaticFiles(directory=STATIC / "assets", check_dir=False)),
    ]
