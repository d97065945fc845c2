"""The hosts of the user's `config.toml`. Their links are open while a client wants them, and for a while after."""

import asyncio
import contextlib
from collections.abc import Callable, Iterator, Mapping

from splashdeck.api.events import Event, HostChanged, HostRemoved
from splashdeck.model.hosts import Remote, require_host_name
from splashdeck.model.problems import usage
from splashdeck.model.settings import HostSettings
from splashdeck.services.core import Core
from splashdeck.services.faults import stopping
from splashdeck.services.remotes import ssh
from splashdeck.services.remotes.link import Link
from splashdeck.services.surroundings import CallerEnv, require_no_agent
from splashdeck.system.background import Background
from splashdeck.system.config import Key
from splashdeck.system.processes import Child

LINGER_SECONDS = 300
"""So that a row of commands shares one ssh. After it, the daemon there may leave when it is idle."""
_WAITING_SECONDS = 5


class Remotes:
    def __init__(self, core: Core, watchers: set[Callable[[Event], None]]) -> None:
        self._core, self._watchers = core, watchers
        self._links: dict[str, Link] = {}
        self._env: CallerEnv = None
        """That of the user's latest command, which knows of their ssh agent where a service does not."""
        self._running = Background()
        self._holders = 0
        self._lingering: asyncio.TimerHandle | None = None
        self._is_closed = False

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        self._holders += 1
        try:
            yield
        finally:
            self._holders -= 1
            self._linger()

    async def all(self, caller: CallerEnv, *, wait: bool) -> tuple[Remote, ...]:
        links = [self._link(name, settings) for name, settings in self._saved(caller).items()]
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_WAITING_SECONDS):
                for link in (link for link in links if wait and link.remote.state == "connecting"):
                    await link.settled.wait()
        return tuple(link.remote for link in links if self._links.get(link.name) is link)

    def find(self, name: str, caller: CallerEnv) -> Link:
        return self._link(name, self._settings_of(name, caller))

    async def add(self, name: str, settings: HostSettings, caller: CallerEnv) -> Remote:
        require_host_name(name)
        ssh.require_target(settings.target)
        self._require_free(name, settings, caller)
        link = self._start(name, settings)
        try:
            await link.reach(insist=False)
            self._require_free(name, settings, caller)
            values: dict[Key, object] = {
                ("hosts", name, key): getattr(settings, key) for key in settings.__struct_fields__
            }
            await self._write(values, f"Add the table [hosts.{name}] yourself.")
        except BaseException:
            link.keeping.cancel()
            raise
        if former := self._links.get(name):
            former.keeping.cancel()
        self._links[name] = link
        self._tell(link, HostChanged(link.remote))
        return link.remote

    async def remove(self, name: str, caller: CallerEnv) -> None:
        self._settings_of(name, caller)
        await self._write({("hosts", name): None}, f"Remove the table [hosts.{name}] yourself.")
        self._saved(caller)

    def close(self) -> None:
        self._is_closed = True
        self._hang_up()

    def _saved(self, caller: CallerEnv) -> dict[str, HostSettings]:
        """Read anew, so that an edit needs no restart."""
        # The daemon there would not know that an agent asks, and would let it do what only the user may.
        require_no_agent(caller, "reach a host")
        self._env = caller or self._env
        saved = self._core.environments.config(self._env).settings.hosts
        for name, link in tuple(self._links.items()):
            if saved.get(name) != link.settings:
                self._links.pop(name).keeping.cancel()
                self._publish(HostRemoved(name))
                if name in saved:
                    self._link(name, saved[name])
        return saved

    def _settings_of(self, name: str, caller: CallerEnv) -> HostSettings:
        if name not in (saved := self._saved(caller)):
            hint = f"The hosts are: {', '.join(saved)}." if saved else "Add one with: splashdeck hosts add NAME TARGET"
            raise usage(f"There is no host {name[:40]!r}.", hint)
        return saved[name]

    def _require_free(self, name: str, settings: HostSettings, caller: CallerEnv) -> None:
        if (taken := self._saved(caller).get(name)) and taken.target != settings.target:
            hint = f"Choose another name, or first run: splashdeck hosts remove {name}"
            raise usage(f"The host {name} is already {taken.target}.", hint)

    def _link(self, name: str, settings: HostSettings) -> Link:
        if name not in self._links:
            link = self._links[name] = self._start(name, settings)
            self._tell(link, HostChanged(link.remote))
        return self._links[name]

    def _start(self, name: str, settings: HostSettings) -> Link:
        if self._is_closed:
            raise stopping()
        link = Link(name, settings, self._dial, self._tell)
        self._running.hold(link.keeping)
        self._core.background.hold(link.keeping)
        return link

    async def _dial(self, settings: HostSettings) -> Child:
        around = await self._core.environments.of(self._env)
        return await ssh.dial(self._core.supervisor, around.env, settings.target, settings.command)

    def _tell(self, link: Link, event: Event) -> None:
        if self._links.get(link.name) is link:
            self._publish(event)

    def _publish(self, event: Event) -> None:
        for watcher in tuple(self._watchers):
            watcher(event)

    def _linger(self) -> None:
        if self._lingering:
            self._lingering.cancel()
        self._lingering = asyncio.get_running_loop().call_later(LINGER_SECONDS, self._hang_up_if_unwanted)

    def _hang_up_if_unwanted(self) -> None:
        if self._holders or self._watchers:
            self._linger()
        else:
            self._hang_up()

    def _hang_up(self) -> None:
        self._links.clear()
        for keeping in self._running.tasks:
            keeping.cancel()

    async def _write(self, changes: Mapping[Key, object], by_hand: str) -> None:
        from splashdeck.system.config_changes import change_settings
        from splashdeck.system.config_edits import editing

        def write() -> None:
            with editing:
                change_settings(self._core.environments.config(self._env), changes, by_hand)

        await asyncio.to_thread(write)
