"""An agent's process, speaking line-delimited JSON-RPC on its standard streams."""

import asyncio
import codecs
import logging
import signal
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from splashdeck import __version__
from splashdeck.engines.base import Launch, Listener
from splashdeck.model.changes import Exchanged
from splashdeck.model.frames import Source
from splashdeck.model.problems import failed
from splashdeck.system.display import without_colours
from splashdeck.system.jsonrpc import Closed, Peer
from splashdeck.system.lines import LineTooLong, line_batches
from splashdeck.system.processes import Child, Supervisor, describe_exit
from splashdeck.system.redaction import Redactor, Stream

T = TypeVar("T")

CLIENT_INFO = {"name": "splashdeck", "title": "Splashdeck", "version": __version__}
MAX_FRAME_MIB = 64
DIAGNOSTICS_CHARS = 8000
LOST_HINT = "Send a prompt to start it again; the conversation is kept."
_NOISE_CHARS = 500
_EXIT_SECONDS = 1.0

_log = logging.getLogger(__name__)


class AgentProcess:
    def __init__(
        self,
        launch: Launch,
        listener: Listener,
        redactor: Redactor,
        *,
        on_request: Callable[[str, Any], Awaitable[object]],
        on_notification: Callable[[str, Any], None],
        describe: Callable[[Any], tuple[str, Any]],
    ) -> None:
        self._launch = launch
        self._redactor = redactor
        self._listener = listener
        self._describe = describe
        self._peer = Peer(self._send, on_request=on_request, on_notification=on_notification, on_noise=self._noise)
        self._child: Child | None = None
        self._reading: asyncio.Task[None] | None = None
        self._ending = False
        self._error = failed(f"{launch.agent.name} was disconnected.")
        self.diagnostics = ""

    async def start(self, supervisor: Supervisor) -> None:
        try:
            self._child = await supervisor.spawn(self._launch.argv, self._launch.start_in, self._launch.env)
        finally:
            if self._launch.confined and not self._child:
                self._launch.confined.clear()
        self._reading = asyncio.create_task(self._read(self._child))

    async def request(self, method: str, params: object) -> Any:
        try:
            return await self._peer.request(method, params)
        except Closed:
            raise self._error from None

    async def outcome(self, awaited: asyncio.Future[T]) -> T:
        """Wait for something that a notification brings. Like a request, it fails if the agent goes first."""
        if self._reading:
            either: list[asyncio.Future[Any]] = [awaited, self._reading]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if not awaited.done():
            raise self._error
        return awaited.result()

    def notify(self, method: str, params: object) -> None:
        self._peer.notify(method, params)

    def withdraw(self, request: object) -> None:
        self._peer.withdraw(request)

    def expect_exit(self) -> None:
        self._ending = True

    async def end(self, *, gently: bool) -> None:
        self.expect_exit()
        if self._child and self._reading:
            await self._child.end(_EXIT_SECONDS if gently else 0)
            await asyncio.shield(self._reading)

    def note(self, line: str) -> None:
        self._keep(f"{self._redactor.text(line)[:_NOISE_CHARS]}\n")

    def _send(self, frame: bytes) -> None:
        if self._child:
            self._on_wire("splashdeck", frame)
            self._child.write(frame + b"\n")

    def _on_wire(self, source: Source, data: bytes) -> None:
        self._listener.changed(Exchanged(source, data, None if source == "stderr" else self._describe))

    def _noise(self, text: str) -> None:
        if text.strip():
            self.note(f"Not a message: {without_colours(text)}")

    def _keep(self, text: str) -> None:
        self.diagnostics = (self.diagnostics + text)[-DIAGNOSTICS_CHARS:]

    async def _read(self, child: Child) -> None:
        errors = asyncio.create_task(self._read_errors(child))
        name, cause = self._launch.agent.name, None
        try:
            async for lines in line_batches(child.stdout(), MAX_FRAME_MIB << 20):
                for line in lines:
                    self._on_wire("agent", line)
                    await self._peer.receive(line)
        except LineTooLong:
            cause = f"{name} sent a message of more than {MAX_FRAME_MIB} MiB, and was stopped."
        except Exception as error:
            _log.exception("Reading from %s failed", name)
            cause = f"A message from {name} could not be handled ({type(error).__name__}), so it was stopped."
        code = await child.end(0 if cause else _EXIT_SECONDS)
        await errors
        await child.release()
        if confined := self._launch.confined:
            confined.clear()
            # bubblewrap tells of a signal as a shell does.
            code = 128 - code if code - 128 in signal.valid_signals() else code
        if not self._ending:
            self._error = failed(cause or f"{name} {describe_exit(code)}.", LOST_HINT, self.diagnostics.strip())
            self._listener.lost(self._error)
        self._peer.close()

    async def _read_errors(self, child: Child) -> None:
        decoder, stream = codecs.getincrementaldecoder("utf-8")(errors="replace"), Stream(self._redactor)
        async for chunk in child.stderr():
            self._keep_errors(stream.feed(without_colours(decoder.decode(chunk))))
        self._keep_errors(stream.close())

    def _keep_errors(self, text: str) -> None:
        self._keep(text)
        if text:
            self._on_wire("stderr", text.encode())
