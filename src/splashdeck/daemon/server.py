"""The daemon's life: listen, serve until told to stop or idle, and leave nothing behind."""

import asyncio
import contextlib
import os
import signal
import socket
from collections.abc import Awaitable, Callable, Iterator

import uvicorn
from starlette.applications import Starlette
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket

from splashdeck import __version__
from splashdeck.api.commands import DEFAULT_PORT, MAX_REQUEST_BYTES
from splashdeck.api.events import Event, SessionChanged, TaskChanged
from splashdeck.daemon.attachments import attachment_route
from splashdeck.daemon.caller import Host
from splashdeck.daemon.connection import Connection
from splashdeck.daemon.deck import Deck
from splashdeck.daemon.guard import Guard
from splashdeck.daemon.handlers import Handlers
from splashdeck.daemon.memory import Trimmer
from splashdeck.daemon.routes import not_found, routes
from splashdeck.daemon.signin import SignIn
from splashdeck.daemon.submitting import submit_route
from splashdeck.model.base import new_id
from splashdeck.model.problems import usage
from splashdeck.system import instance
from splashdeck.system.instance import Address
from splashdeck.system.lifetime import listen_for_stop
from splashdeck.system.signals import HANG_UP, LEAVING, on_signals


def listen(port: int | None) -> socket.socket:
    """On loopback alone. With no port given: the usual one, or else any."""
    try:
        listener = socket.create_server(("127.0.0.1", DEFAULT_PORT if port is None else port))
    except (OSError, OverflowError) as error:
        if port is None:
            return listen(0)
        reason = str(getattr(error, "strerror", error)).partition(" (")[0].rstrip(".")
        raise usage(f"Cannot listen on port {port}: {reason}.", "Choose another with --port.") from None
    # Connections inherit this. asyncio sets it only on a socket that names its protocol, and without it an answer that
    # follows an event waits 40 ms for that to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class Server(uvicorn.Server):
    def __init__(
        self,
        deck: Deck,
        listener: socket.socket,
        *,
        name: str,
        origins: frozenset[str],
        idle_seconds: float | None,
        on_ready: Callable[[Address], None],
    ) -> None:
        self._deck = deck
        self._address = Address(os.getpid(), listener.getsockname()[1], __version__, listen_for_stop(self.leave))
        self._on_ready = on_ready
        self._idle_seconds = idle_seconds
        self._idle_timer: asyncio.TimerHandle | None = None
        self._trimmer = Trimmer()
        self._clients = 0
        self._leave = asyncio.Event()
        sign_in = SignIn(deck.core.data, origins)
        deck.core.redactor.learn({"TOKEN": sign_in.token, "COOKIE_SECRET": sign_in.cookie, "PAGE_KEY": sign_in.key})
        self._host = Host(name, self._address.url, sign_in, new_id())
        self._handlers = Handlers(deck)
        relay = WebSocketRoute("/hosts/{name}/api", self._serve_host)
        app = Starlette(
            routes=[*routes(sign_in, self._serve_api), attachment_route(deck), relay, submit_route()],
            exception_handlers={404: not_found},
        )
        config = uvicorn.Config(
            Guard(app, sign_in, deck.core.tokens, deck.core.desks),
            lifespan="off",
            interface="asgi3",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            date_header=False,
            ws="websockets-sansio",
            ws_max_size=MAX_REQUEST_BYTES,
            ws_per_message_deflate=False,
            ws_ping_timeout=None,  # a suspended or paged client is slow, not gone
            timeout_graceful_shutdown=1,
        )
        super().__init__(config)

    def leave(self) -> None:
        self._leave.set()

    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        for number in LEAVING:
            if number != HANG_UP or signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
                on_signals(self.leave, number)
        yield

    async def main_loop(self) -> None:
        """In place of uvicorn's, which wakes ten times a second."""
        data = self._deck.core.data
        self._deck.core.bus.listeners.add(self._on_event)
        instance.publish(data, self._address)
        self._on_ready(self._address)
        self._restart_idle_timer()
        await self._leave.wait()
        data.address.unlink(missing_ok=True)
        await self._handlers.close()

    async def _serve_api(self, socket: WebSocket) -> None:
        await self._as_client(Connection(socket, self._host, self._deck, self._handlers.handle).serve())

    async def _serve_host(self, socket: WebSocket) -> None:
        from splashdeck.daemon.relay import Relay

        await self._as_client(Relay(socket, self._deck).serve())

    async def _as_client(self, serving: Awaitable[None]) -> None:
        self._clients += 1
        try:
            await serving
        finally:
            self._clients -= 1
            self._restart_idle_timer()

    def _on_event(self, event: Event) -> None:
        if isinstance(event, SessionChanged | TaskChanged):
            self._restart_idle_timer()

    def _restart_idle_timer(self) -> None:
        self._trimmer.postpone()
        if self._idle_timer:
            self._idle_timer.cancel()
        if self._idle_seconds:
            self._idle_timer = asyncio.get_running_loop().call_later(self._idle_seconds, self._leave_if_idle)

    def _leave_if_idle(self) -> None:
        if self._clients:
            return  # each starts the timer again when it goes
        if self._deck.is_busy:
            # No event tells when a terminal's background job ends.
            self._restart_idle_timer()
        else:
            self._leave.set()
