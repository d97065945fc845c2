"""One client's WebSocket: commands in, results and events out."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from typing import Any

import msgspec
from starlette.websockets import WebSocket, WebSocketDisconnect

from splashdeck.api.commands import PROBLEM_CODE, Command, all_commands
from splashdeck.api.commands.daemon import PART_CHARS
from splashdeck.api.events import ControlsChanged, Event, Patched
from splashdeck.daemon import scopes
from splashdeck.daemon.caller import Caller, Host
from splashdeck.daemon.deck import Deck
from splashdeck.daemon.standings import with_standings
from splashdeck.model.problems import DeckError, usage
from splashdeck.system.jsonrpc import INVALID_PARAMS, METHOD_NOT_FOUND, Peer, RemoteError
from splashdeck.system.space import problem_of

COMMANDS = all_commands()
BACKLOG_BYTES = 256 * 1024 * 1024
"""A client that falls this far behind is dropped. It can connect again, and ask for a page."""


class Connection:
    def __init__(
        self, socket: WebSocket, host: Host, deck: Deck, handle: Callable[[Command[Any], Caller], Awaitable[object]]
    ) -> None:
        self._socket = socket
        self._deck = deck
        self._core = deck.core
        self._handle = handle
        self._caller = Caller(host, lambda event: self._peer.notify("event", event), socket.scope.get("worker"))
        self._peer = Peer(self._queue, on_request=self._on_request)
        self._outbox: asyncio.Queue[bytes] = asyncio.Queue()
        self._backlog = 0
        self._pumps: list[asyncio.Task[None]] = []

    async def serve(self) -> None:
        await self._socket.accept()
        self._core.bus.listeners.add(self._on_event)
        self._pumps = [asyncio.create_task(self._read()), asyncio.create_task(self._write())]
        try:
            await asyncio.wait(self._pumps, return_when=asyncio.FIRST_COMPLETED)
        finally:
            self._core.bus.listeners.discard(self._on_event)
            self._caller.leave()
            self._peer.close()
            # Taken out, since a cancelled one holds its last message for as long as anything holds it.
            while self._pumps:
                self._pumps.pop().cancel()

    async def _read(self) -> None:
        while (message := await self._socket.receive())["type"] == "websocket.receive":
            await self._peer.receive(message.get("text") or message.get("bytes") or "")

    async def _write(self) -> None:
        with contextlib.suppress(WebSocketDisconnect, RuntimeError):
            while True:
                frame = await self._outbox.get()
                self._backlog -= len(frame)
                text = frame.decode()
                size = PART_CHARS if self._caller.follows("heartbeat", "") else len(text)
                for start in range(0, len(text), size):
                    more = "+" if start + size < len(text) else "" if start == 0 else "."
                    await self._socket.send_text(more + text[start : start + size])

    def _queue(self, frame: bytes) -> None:
        if self._backlog > BACKLOG_BYTES:
            for pump in self._pumps:
                pump.cancel()
        else:
            self._backlog += len(frame)
            self._outbox.put_nowait(frame)

    def _on_event(self, event: Event) -> None:
        if not scopes.shows(self._deck, event, self._caller):
            return
        if not isinstance(event, Patched | ControlsChanged) or self._caller.follows("session", event.session):
            self._caller.send(event if self._caller.is_scoped else with_standings(self._deck, event))

    async def _on_request(self, method: str, params: Any) -> object:
        if method not in COMMANDS:
            raise RemoteError(METHOD_NOT_FOUND, f"There is no method {method}")
        try:
            command = msgspec.convert(params or {}, COMMANDS[method])
        except msgspec.ValidationError as error:
            raise RemoteError(INVALID_PARAMS, str(error)) from None
        try:
            if method != "hello" and not self._caller.greeted:
                raise usage("A connection begins with hello.")
            return await self._handle(scopes.admitted(self._deck, command, self._caller), self._caller)
        except (DeckError, OSError) as error:
            problem = self._core.redactor.record(self._deck.projects.explained(problem_of(error)))
            raise RemoteError(PROBLEM_CODE, problem.message, problem) from None
