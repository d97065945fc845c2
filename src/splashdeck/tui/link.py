"""The connection to the daemon, which is made again when it drops."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable, Mapping
from typing import TypeVar

from splashdeck.api.client import Client, open_client
from splashdeck.api.commands import Command
from splashdeck.api.commands.daemon import Server
from splashdeck.api.events import Event
from splashdeck.api.launcher import ensure_daemon
from splashdeck.model.problems import DeckError, Problem
from splashdeck.system import instance
from splashdeck.system.paths import DataFolder

R = TypeVar("R")

RETRY_SECONDS = 1.0
_RESTARTS_A_MINUTE = 3

CONNECTING = Problem("failed", "The daemon is starting.", "Try again in a moment.")
DIED = Problem("failed", "The daemon went away.", "Reconnecting…")
STOPPED = Problem("failed", "The daemon was stopped.", "Ctrl+R starts it again.")
GONE = Problem(
    "failed", "The daemon of this run has stopped, and kept no history.", "Files that its agents wrote are kept."
)


class Link:
    server: Server

    def __init__(
        self,
        data: DataFolder,
        env: Mapping[str, str],
        own_run: Callable[[], DataFolder] | None = None,
        remote: str | None = None,
    ) -> None:
        """`own_run` starts a daemon for this run alone. It may block."""
        self.data = data
        self.env = env
        self.remote = remote
        """The host whose daemon it reaches, through that of `data`."""
        self.listeners: list[Callable[[Event], None]] = []
        """They outlast a connection."""
        self.on_connect: list[Callable[[], Awaitable[None]]] = []
        """Subscriptions end with a connection, and events are missed between two, so each of these asks again."""
        self.on_change: list[Callable[[], None]] = []
        self.on_fault: Callable[[Exception], None] | None = None
        """Takes what a listener raises, which would otherwise end the connection and pass for the daemon's death."""
        self.problem: Problem | None = CONNECTING
        """Why it is down."""
        self.ready = asyncio.Event()
        self._own_run = own_run
        self._client: Client | None = None
        self._asked = asyncio.Event()
        self._deaths: list[float] = []

    async def call(self, command: Command[R]) -> R:
        if not self._client:
            raise DeckError(self.problem or DIED)
        return await self._client.call(command)

    def retry(self) -> None:
        """Now, and start the daemon if need be."""
        self._asked.set()

    async def keep(self) -> None:
        """Raises if the first connection fails. Otherwise it runs while there can be another."""
        if self._own_run:
            self.data = await asyncio.to_thread(self._own_run)
        while True:
            try:
                await self._hold()
                problem = self._why_closed()
            except DeckError as error:
                if self.problem is CONNECTING:
                    raise
                problem = error.problem
            if problem != self.problem:
                self._changed(problem)
            if problem is GONE:
                return
            await self._wait(restart=problem is DIED)

    @property
    def home(self) -> str:
        """The user's, where the daemon is."""
        return self.server.home if self.remote and self.problem is not CONNECTING else self.env.get("HOME", "")

    async def _hold(self) -> None:
        await asyncio.to_thread(ensure_daemon, self.data, self.env)
        try:
            insist = self.problem is CONNECTING or self._asked.is_set()
            async with open_client(self.data, self.env, remote=self.remote, insist=insist) as client:
                self._client, self.server, client.listeners = client, client.server, [self._hear]
                for catch_up in tuple(self.on_connect):
                    await catch_up()
                self._changed(None)
                await client.closed()
        finally:
            self._client = None

    def _hear(self, event: Event) -> None:
        for listener in tuple(self.listeners):
            try:
                listener(event)
            except Exception as error:
                if not self.on_fault:
                    raise
                self.on_fault(error)

    def _why_closed(self) -> Problem:
        if self.data.run:
            return GONE
        # One that leaves in order takes its address away first.
        if not self.data.address.exists():
            return STOPPED
        if self.remote and instance.running(self.data):
            return Problem("failed", f"The link to {self.remote} dropped.", "Its agents keep working. Reconnecting…")
        self._deaths = [*(at for at in self._deaths if at > time.monotonic() - 60), time.monotonic()]
        if len(self._deaths) > _RESTARTS_A_MINUTE:
            return Problem("failed", "The daemon keeps stopping.", f"See {self.data.log}. Ctrl+R starts it again.")
        return DIED

    async def _wait(self, *, restart: bool) -> None:
        """Until the user asks, or another command has started a daemon."""
        self._asked.clear()
        while True:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._asked.wait(), RETRY_SECONDS)
            address = instance.running(self.data)
            if restart or self._asked.is_set() or (address and address.version == self.server.version):
                return

    def _changed(self, problem: Problem | None) -> None:
        self.problem = problem
        (self.ready.clear if problem else self.ready.set)()
        for listener in tuple(self.on_change):
            listener()
