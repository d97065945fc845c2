"""A client's WebSocket to the daemon of a host. What comes from there is passed on unread, and only to that client."""

import contextlib

import msgspec
from starlette.websockets import WebSocket, WebSocketDisconnect

from splashdeck import __version__
from splashdeck.api.bridging import MESSAGE_BYTES
from splashdeck.api.commands import PROBLEM_CODE
from splashdeck.api.commands.daemon import CreateLoginLink, Hello
from splashdeck.api.commands.loans import LendSession
from splashdeck.daemon.deck import Deck
from splashdeck.model.problems import DeckError, blocked, usage, version_mismatch
from splashdeck.system.background import until_one_ends
from splashdeck.system.channels import Channel, Junk
from splashdeck.system.jsonrpc import Closed

_TOO_BIG = 1009
_NOT_RELAYED = (Hello.method, CreateLoginLink.method, LendSession.method)
"""A second hello would carry the environment. The answers to the others are a link to open and a program to run."""


class _Request(msgspec.Struct):
    id: int | str | None = None
    method: str = ""
    params: msgspec.Raw = msgspec.Raw(b"{}")


class Relay:
    def __init__(self, socket: WebSocket, deck: Deck) -> None:
        self._socket, self._deck = socket, deck
        self._name: str = socket.path_params["name"]

    async def serve(self) -> None:
        await self._socket.accept()
        code = 1000
        with contextlib.suppress(WebSocketDisconnect, RuntimeError), self._deck.remotes.held():
            try:
                with contextlib.closing(channel := await self._greet()):
                    await until_one_ends(self._outward(channel), self._inward(channel))
            except Junk:
                code = _TOO_BIG
            except (Closed, msgspec.DecodeError, UnicodeDecodeError):
                pass
            await self._socket.close(code)

    async def _greet(self) -> Channel:
        request, _ = await self._next()
        try:
            if request.method != Hello.method:
                raise usage("A connection begins with hello.")
            hello = msgspec.json.decode(request.params, type=Hello)
            if hello.version != __version__:
                raise version_mismatch(__version__, hello.version)
            if hello.scope or self._socket.scope.get("worker"):
                raise blocked("A connection that is only for delegating cannot reach a host.", "That is for the user.")
            link = self._deck.remotes.find(self._name, hello.env)
            channel = await link.open(insist="insist" in self._socket.query_params)
        except DeckError as error:
            await self._refuse(request, error)
            raise Closed from None
        # The environment stays here.
        bare = {"jsonrpc": "2.0", "id": request.id, "method": Hello.method, "params": Hello(__version__)}
        await channel.send(msgspec.json.encode(bare))
        return channel

    async def _outward(self, channel: Channel) -> None:
        while True:
            request, frame = await self._next()
            if request.method in _NOT_RELAYED or request.method.startswith("hosts/"):
                await self._refuse(request, usage(f"{request.method} is for this machine, not for {self._name}."))
            else:
                await channel.send(frame)

    async def _inward(self, channel: Channel) -> None:
        while True:
            await self._socket.send_text((await channel.receive(MESSAGE_BYTES)).decode())

    async def _next(self) -> tuple[_Request, bytes]:
        message = await self._socket.receive()
        if message["type"] != "websocket.receive":
            raise WebSocketDisconnect
        frame = message.get("bytes") or (message.get("text") or "").encode()
        return msgspec.json.decode(frame, type=_Request), frame

    async def _refuse(self, request: _Request, error: DeckError) -> None:
        problem = self._deck.core.redactor.record(error.problem)
        reply = {"code": PROBLEM_CODE, "message": problem.message, "data": problem}
        await self._socket.send_text(msgspec.json.encode({"jsonrpc": "2.0", "id": request.id, "error": reply}).decode())
