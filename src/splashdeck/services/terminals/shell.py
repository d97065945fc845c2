"""One running terminal: it reads the program's output at the pace of the fastest client, and hands it out."""

import asyncio
import codecs
import contextlib
from collections.abc import Callable, Hashable

from msgspec.structs import replace

from splashdeck.api.events import TerminalOutput
from splashdeck.model.terminals import Terminal, TerminalSize
from splashdeck.services.terminals.scrollback import Scrollback
from splashdeck.services.terminals.viewer import Viewer
from splashdeck.system.pseudo_terminal import Pty
from splashdeck.system.terminal_base import INTERRUPT

_FIRST_VIEWER_SECONDS = 2
_STALL_SECONDS = 2
_GATHER_SECONDS = 0.002
_DRAIN_SECONDS = 2
_REDRAW_SECONDS = 0.1
_NAMING_SECONDS = (0.15, 1.0)


class Shell:
    def __init__(self, terminal: Terminal, pty: Pty, size: TerminalSize, on_change: Callable[[], None]) -> None:
        self.terminal = terminal
        self.pty = pty
        self._size = size
        self._on_change = on_change
        self._scrollback = Scrollback()
        self._viewers: dict[Hashable, Viewer] = {}
        """The last is the one in use, which sets the size and answers the program's queries."""
        self._progress = asyncio.Event()
        self._loop = asyncio.get_running_loop()
        self._naming: asyncio.TimerHandle | None = None
        self._stirred = False

    async def run(self) -> None:
        """Until the shell has exited, and its descendants with it."""
        pump = asyncio.create_task(self._pump())
        code = await self.pty.wait()
        await asyncio.wait([pump], timeout=_DRAIN_SECONDS)
        await self.pty.end()
        await pump
        self.terminal = replace(self.terminal, exit_code=code)

    def attach(
        self, client: Hashable, send: Callable[[TerminalOutput], None], size: TerminalSize, since: int | None
    ) -> None:
        self._viewers[client] = viewer = Viewer(self.terminal.id, self._scrollback, send, size, since)
        self._put_in_use(client)
        self._feed(viewer)
        self._progress.set()

    def detach(self, client: Hashable) -> None:
        self._viewers.pop(client, None)
        if self._viewers:
            self._put_in_use(next(reversed(self._viewers)))
        self._progress.set()

    def drew(self, client: Hashable, position: int) -> None:
        if viewer := self._viewers.get(client):
            viewer.drew(position)
            self._feed(viewer)
            self._progress.set()

    def write(self, client: Hashable, data: bytes) -> None:
        self._put_in_use(client)
        self.pty.write(data)
        if data == INTERRUPT and (viewer := self._viewers.get(client)):
            viewer.skip_backlog()
        self._stir()

    def resize(self, client: Hashable, size: TerminalSize) -> None:
        if viewer := self._viewers.get(client):
            viewer.size = size
            self._put_in_use(client)

    def _put_in_use(self, client: Hashable) -> None:
        if viewer := self._viewers.pop(client, None):
            self._viewers[client] = viewer
            if viewer.size != self._size:
                self._size = viewer.size
                self.pty.resize(viewer.size)

    async def _pump(self) -> None:
        # Some shells begin with a query, and wait for the answer.
        await self._until(lambda: bool(self._viewers), _FIRST_VIEWER_SECONDS)
        decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        while data := await self.pty.read():
            self._scrollback.add(decoder.decode(data))
            for viewer in reversed(self._viewers.values()):
                self._feed(viewer)
            self._stir()
            await asyncio.sleep(_GATHER_SECONDS)
            if not await self._until(self._may_read, _STALL_SECONDS):
                for viewer in self._viewers.values():
                    viewer.stalled = True

    def _may_read(self) -> bool:
        awake = [viewer for viewer in self._viewers.values() if not viewer.stalled]
        return not awake or any(viewer.has_room for viewer in awake)

    async def _until(self, condition: Callable[[], bool], seconds: float) -> bool:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not condition():
                    self._progress.clear()
                    await self._progress.wait()
        return condition()

    def _feed(self, viewer: Viewer) -> None:
        if viewer.feed() and self._scrollback.is_full_screen:
            # Part of its screen may have been dropped. Only a change of size makes every program draw it all again.
            self.pty.resize(replace(self._size, columns=self._size.columns + 1))
            self._loop.call_later(_REDRAW_SECONDS, lambda: self.pty.resize(self._size))

    def _stir(self) -> None:
        """Nothing tells when another program takes the terminal, so look soon after any traffic, and once more."""
        if not self._stirred:
            if self._naming:
                self._naming.cancel()
            self._stirred = True
            self._naming = self._loop.call_later(_NAMING_SECONDS[0], self._name)

    def _name(self) -> None:
        self._naming = self._loop.call_later(_NAMING_SECONDS[1], self._name) if self._stirred else None
        self._stirred = False
        if (title := self.pty.foreground()) != self.terminal.title:
            self.terminal = replace(self.terminal, title=title)
            self._on_change()
