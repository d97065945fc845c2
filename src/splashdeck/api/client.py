"""The Python client of the API."""

import asyncio
import contextlib
import os
import re
from collections.abc import AsyncIterator, Callable, Mapping
from typing import Any, TypeVar

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidHandshake, InvalidStatus
from websockets.frames import CloseCode

from splashdeck import __version__
from splashdeck.api.commands import MAX_REQUEST_BYTES, PROBLEM_CODE, Command, result_type
from splashdeck.api.commands.daemon import Hello, Server
from splashdeck.api.events import Event
from splashdeck.api.launcher import ensure_daemon
from splashdeck.model.delegations import Start
from splashdeck.model.hosts import require_host_name
from splashdeck.model.problems import DeckError, Problem, blocked, failed, usage, version_mismatch
from splashdeck.system.jsonrpc import Closed, Peer, RemoteError
from splashdeck.system.paths import DataFolder, with_full_paths
from splashdeck.system.worker_access import Access

R = TypeVar("R")

_TRIES = 5
_NOT_UNICODE = re.compile("[\ud800-\udfff]")


class Client:
    server: Server

    def __init__(self, socket: ClientConnection, remote: str | None = None) -> None:
        self.remote = remote
        """The name of the other machine, if its daemon is there."""
        self._socket = socket
        self._outbox: asyncio.Queue[bytes] = asyncio.Queue()
        self._peer = Peer(self._send, on_notification=self._on_notification)
        self.listeners: list[Callable[[Event], None]] = []
        self._pumps = (asyncio.create_task(self._read()), asyncio.create_task(self._write()))

    async def call(self, command: Command[R]) -> R:
        try:
            result: R = _understood(await self._peer.request(command.method, command), result_type(type(command)))
        except RemoteError as error:
            if error.code == PROBLEM_CODE:
                problem: Problem = _understood(error.data, Problem)
                # It is the near daemon that refuses a hello. After that, `stop` here would end the wrong one.
                if self.remote and not isinstance(command, Hello) and "`splashdeck stop`" in problem.hint:
                    problem = msgspec.structs.replace(problem, hint=f"On {self.remote}: {problem.hint}")
                raise DeckError(problem) from None
            raise failed(f"The daemon could not handle {command.method}: {error.message}.", "See daemon.log.") from None
        except UnicodeEncodeError:
            raise usage("The input is not valid UTF-8.", "Check its encoding, and the terminal's.") from None
        except Closed:
            # What a listener raised, such as a broken pipe, ended the reader.
            if self._pumps[0].done() and not self._pumps[0].cancelled():
                self._pumps[0].result()
            if self.remote:
                raise self._lost() from None
            raise failed("The daemon went away.", "What it had saved is kept. Run: splashdeck sessions list") from None
        return result

    def _lost(self) -> DeckError:
        if self._socket.close_code == CloseCode.MESSAGE_TOO_BIG:
            return failed(f"{self.remote} sent more than a link carries at once.", "Run the command on that machine.")
        hint = (
            f"Its agents keep working, and nothing was sent twice. Run: splashdeck --host {self.remote} sessions list"
        )
        return failed(f"The link to {self.remote} dropped, or its daemon went away.", hint)

    @property
    def is_closed(self) -> bool:
        return self._pumps[0].done()

    async def closed(self) -> None:
        """Returns once the daemon has gone."""
        await asyncio.wait(self._pumps[:1])

    async def close(self) -> None:
        for pump in self._pumps:
            pump.cancel()
        await asyncio.gather(*self._pumps, return_exceptions=True)
        self._socket.transport.close()

    def _send(self, frame: bytes) -> None:
        if len(frame) > MAX_REQUEST_BYTES:
            raise usage(
                f"The request is larger than {MAX_REQUEST_BYTES >> 20} MiB.", "Put it in a file, and name that."
            )
        self._outbox.put_nowait(frame)

    def _on_notification(self, method: str, params: Any) -> None:
        if method == "event" and self.listeners:
            event = _understood(params, Event)
            for listener in tuple(self.listeners):
                listener(event)

    async def _read(self) -> None:
        try:
            with contextlib.suppress(ConnectionClosed):
                while True:
                    await self._peer.receive(await self._socket.recv(decode=False))
        finally:
            self._peer.close()

    async def _write(self) -> None:
        with contextlib.suppress(ConnectionClosed):
            while True:
                await self._socket.send(await self._outbox.get(), text=True)


def _understood(value: object, kind: Any) -> Any:
    """A host may send anything."""
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise failed("The daemon sent what Splashdeck does not send.", detail=str(error)[:500]) from None


@contextlib.asynccontextmanager
async def open_client(
    data: DataFolder,
    env: Mapping[str, str] = os.environ,
    *,
    host: Start | None = None,
    remote: str | None = None,
    insist: bool = True,
) -> AsyncIterator[Client]:
    """Connect to the data folder's daemon, starting it if need be. `env` goes to the agents that this client starts.

    A `host` is narrowed to delegating, in the repository where it was started.
    Inside a task's worker, it connects to the daemon that runs that task, with the worker's scoped token.
    With `remote`, it goes through this daemon to that of the other machine, which is not sent `env`. A link that
    is down is tried at once, unless `insist` is off.
    """
    access = Access.given_in(env)
    if remote is not None:
        require_host_name(remote)
        if access:
            raise blocked("A task's worker cannot reach a host.", "That is for the user.")
    path = "/api" if remote is None else f"/hosts/{remote}/api{'?insist' * insist}"
    client = Client(await (_open_as_worker(access) if access else open_socket(data, path)), remote)
    try:
        sendable = {name: value for name, value in env.items() if not _NOT_UNICODE.search(name + value)}
        hello = Hello(__version__, with_full_paths(sendable), "delegation" if host else None, host)
        client.server = await client.call(hello)
        yield client
    finally:
        await client.close()


async def open_socket(data: DataFolder, path: str = "/api") -> ClientConnection:
    for _ in range(_TRIES):
        address = ensure_daemon(data)
        if address.version != __version__:
            raise version_mismatch(address.version, __version__)
        try:
            return await _connect(address.port, data.token.read_text(encoding="ascii").strip(), path)
        except (InvalidStatus, FileNotFoundError, ValueError):
            hint = "Run `splashdeck stop`; the next start takes up the change."
            raise usage(f"{data.token} has changed since the daemon started.", hint) from None
        except (OSError, InvalidHandshake):
            # It was just leaving.
            await asyncio.sleep(0.2)
    raise failed("The daemon does not answer.", "Run `splashdeck stop`, then try again.")


async def _open_as_worker(access: Access) -> ClientConnection:
    try:
        return await _connect(access.port, access.token)
    except (OSError, InvalidHandshake):
        hint = "Its token ends with the agent's process. A sandbox of the agent's own must allow 127.0.0.1."
        raise blocked("The daemon that started this worker does not take its token, or is gone.", hint) from None


async def _connect(port: int, token: str, path: str = "/api") -> ClientConnection:
    return await connect(
        f"ws://127.0.0.1:{port}{path}",
        additional_headers={"Authorization": f"Bearer {token}"},
        proxy=None,
        compression=None,
        max_size=None,
        ping_interval=None,
    )
