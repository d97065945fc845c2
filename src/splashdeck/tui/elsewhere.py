"""The machines other than the one on screen: the hosts and, from one of those, this machine."""

import contextlib
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from splashdeck.api.commands.hosts import ListHosts
from splashdeck.api.events import Event, HostChanged, HostNews, HostRemoved, ProjectChanged, SessionChanged
from splashdeck.model.hosts import Remote, standings_with
from splashdeck.model.problems import DeckError
from splashdeck.model.sessions import Session
from splashdeck.model.standings import Standings
from splashdeck.model.statuses import session_status
from splashdeck.tui.link import Link
from splashdeck.tui.mirror import Mirror

HERE = "this machine"


class Place(NamedTuple):
    """Where the interface goes on."""

    host: str | None
    folder: str
    session: str | None = None


class Elsewhere:
    def __init__(self, link: Link, on_change: Callable[[], None], on_need: Callable[[str, Session], None]) -> None:
        self._shown, self._on_change, self._on_need = link.remote, on_change, on_need
        self.near = Link(link.data, link.env) if link.remote else link
        self._local = Mirror(self.near, "") if link.remote else None
        self._hosts: dict[str, Remote] = {}
        self.near.listeners.append(self._hear)
        self.near.on_connect.append(self._load)
        if self._local:
            self._local.listeners.append(on_change)
            self._local.on_need.append(lambda session: on_need(HERE, session))

    async def keep(self) -> None:
        if self._local:
            with contextlib.suppress(DeckError):
                await self.near.keep()

    def machines(self) -> list[Remote]:
        """This one has the name `HERE`."""
        hosts = [host for host in self._hosts.values() if host.name != self._shown]
        if not (local := self._local):
            return hosts
        projects, sessions = tuple(local.projects.values()), tuple(local.sessions.values())
        state = Remote(HERE, "", "reconnecting" if self.near.problem else "connected", self.near.problem)
        standings = standings_with({one.id: session_status(one, local.task_of(one)) for one in sessions})
        home = self.near.env.get("HOME", "")
        return [replace(state, projects=projects, sessions=sessions, standings=standings, home=home), *hosts]

    def keeps_history(self, host: str | None) -> bool:
        """Whether words that are meant for a machine may be stored on this one."""
        there = host is None or (host in self._hosts and self._hosts[host].history)
        return there and self.near.server.history

    def in_need(self) -> list[tuple[Remote, Session]]:
        """In the order of `Mirror.in_need`."""
        found = [
            (session.attention.entry is None, session.attention.since.timestamp(), machine, session)
            for machine in self.machines()
            for session in machine.sessions
            if session.attention
        ]
        return [(machine, session) for *_, machine, session in sorted(found, key=lambda each: each[:2])]

    async def _load(self) -> None:
        with contextlib.suppress(DeckError):  # a broken config is reported by what needs it
            self._hosts = {} if self.near.data.run else {host.name: host for host in await self.near.call(ListHosts())}

    def _hear(self, event: Event) -> None:
        match event:
            case HostChanged(host):
                self._take(host)
            case HostRemoved(name):
                self._hosts.pop(name, None)
            case HostNews(name, change) if known := self._hosts.get(name):
                projects, sessions = {p.id: p for p in known.projects}, {s.id: s for s in known.sessions}
                if isinstance(change, ProjectChanged):
                    projects[change.project.id] = change.project
                elif isinstance(change, SessionChanged):
                    sessions[change.session.id] = change.session
                    known = replace(known, standings=Standings(known.standings.sessions | change.standings.sessions))
                else:
                    sessions.pop(change.session, None)
                self._take(replace(known, projects=tuple(projects.values()), sessions=tuple(sessions.values())))
            case _:
                return
        self._on_change()

    def _take(self, host: Remote) -> None:
        before, self._hosts[host.name] = self._hosts.get(host.name), host
        if before and before.home and host.name != self._shown:
            seen = {(s.id, s.attention.since) for s in before.sessions if s.attention}
            if new := [s for s in host.sessions if s.attention and (s.id, s.attention.since) not in seen]:
                self._on_need(host.name, new[0])


def place_of(machine: Remote, session: Session) -> Place:
    folder = next((project.folder for project in machine.projects if project.id == session.project), session.folder)
    return Place(None if machine.name == HERE else machine.name, folder, session.id)
