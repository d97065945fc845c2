"""`splashdeck hosts bridge`: the far end of a link, which another machine's daemon runs over ssh."""

import asyncio
import contextlib
import os

import msgspec
from msgspec.structs import replace
from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed

from splashdeck.api import bridging
from splashdeck.api.bridging import MOST_KEPT, RECORD_BYTES, Change, News, Overview, Stopped, Trouble, Watch
from splashdeck.api.client import Client, open_client, open_socket
from splashdeck.api.commands import MAX_REQUEST_BYTES
from splashdeck.api.commands.library import GetShelf
from splashdeck.api.commands.projects import ListProjects
from splashdeck.api.events import Event, ProjectChanged, SessionChanged, SessionDeleted, TaskChanged
from splashdeck.api.launcher import ensure_daemon
from splashdeck.model.hosts import standings_with
from splashdeck.model.problems import DeckError, Problem, usage
from splashdeck.model.sessions import Project, Session
from splashdeck.model.standings import Standings
from splashdeck.system import instance
from splashdeck.system.background import Background, until_one_ends
from splashdeck.system.channels import Channel, Channels, Junk
from splashdeck.system.jsonrpc import Closed
from splashdeck.system.paths import DataFolder
from splashdeck.system.pipes import streams_of

_LATEST = 8
_TEXT_CHARS = 500
_DIED = Problem("failed", "The daemon went away.", "What it had saved is kept.")


def serve() -> int:
    """Carry the API over the standard streams, for the daemon of another machine."""
    if os.isatty(0) or os.isatty(1):
        raise usage("Another machine's Splashdeck runs this, over ssh.", "There, run: splashdeck hosts add NAME TARGET")
    asyncio.run(_serve(DataFolder.find()))
    return 0


async def _serve(data: DataFolder) -> None:
    reader, pipe = await streams_of(0, 1, 1 << 20)
    works = Background()
    roles = iter([_watch])
    channels = Channels(pipe.write, lambda channel: works.start(next(roles, _carry)(data, channel)))
    pipe.write(bridging.READY)
    # sshd may take hours to notice a dead link, and until then we would keep the daemon from leaving.
    with contextlib.suppress(TimeoutError, Junk, OSError):
        while chunk := await asyncio.wait_for(reader.read(1 << 20), 2 * bridging.SILENT_SECONDS):
            channels.feed(chunk)
    channels.end()


async def _carry(data: DataFolder, channel: Channel) -> None:
    async def inward(socket: ClientConnection) -> None:
        while True:
            await socket.send(await channel.receive(MAX_REQUEST_BYTES), text=True)

    async def outward(socket: ClientConnection) -> None:
        while True:
            await channel.send(await socket.recv(decode=False))

    with contextlib.closing(channel), contextlib.suppress(Closed, ConnectionClosed, DeckError, Junk):
        if instance.running(data):
            socket = await open_socket(data)
            try:
                await until_one_ends(inward(socket), outward(socket))
            finally:
                socket.transport.close()


async def _watch(data: DataFolder, channel: Channel) -> None:
    with contextlib.closing(channel), contextlib.suppress(Closed):
        watch = msgspec.json.decode(await channel.receive(RECORD_BYTES), type=Watch)
        last: News = Stopped()
        try:
            if watch.start or instance.running(data):
                await asyncio.to_thread(ensure_daemon, data)
                async with open_client(data, {}) as client:
                    await until_one_ends(client.closed(), _Reporter(client, channel).report())
                # One that leaves in order takes its address away first.
                last = Trouble(_DIED) if data.address.exists() else last
        except DeckError as error:
            last = Trouble(error.problem)
        await channel.send(msgspec.json.encode(last))


class _Reporter:
    """Only the newest change of each thing waits, so a slow link skips the states in between."""

    def __init__(self, client: Client, channel: Channel) -> None:
        self._client, self._channel = client, channel
        self._waiting: dict[str, Change] = {}
        self._rows: dict[str, SessionChanged] = {}
        """The newest of each session that has been told of, or waits to be. A task may change its status."""
        self._has_news = asyncio.Event()
        client.listeners.append(self._hear)

    async def report(self) -> None:
        while True:
            overview = await self._overview()
            await self._channel.send(msgspec.json.encode(overview))
            projects, sessions = {p.id for p in overview.projects}, {s.id for s in overview.sessions}
            while max(len(projects), len(sessions)) < MOST_KEPT:
                await self._has_news.wait()
                change = self._waiting.pop(id := next(iter(self._waiting)))
                if not self._waiting:
                    self._has_news.clear()
                (projects if isinstance(change, ProjectChanged) else sessions).add(id)
                await self._channel.send(msgspec.json.encode(change))

    async def _overview(self) -> Overview:
        """With room left for what changes next."""
        most = MOST_KEPT * 3 // 4
        projects = sorted(await self._client.call(ListProjects()), key=lambda project: project.removed)
        shelf = await self._client.call(GetShelf(latest=_LATEST))
        sessions = sorted(shelf.sessions, key=lambda session: (not session.attention, not session.is_busy))
        small = [_small_project(project) for project in projects[:most]]
        rows = {session.id: _row(session, shelf.standings) for session in sessions[:most]}
        self._rows = rows | {id: row for id, row in self._waiting.items() if isinstance(row, SessionChanged)}
        statuses = {id: shelf.standings.sessions[id].status for id in rows}
        server = self._client.server
        return Overview(
            server.home, tuple(small), tuple(row.session for row in rows.values()), server.history, statuses
        )

    def _hear(self, event: Event) -> None:
        match event:
            case ProjectChanged(project):
                self._waiting[project.id] = ProjectChanged(_small_project(project))
            case SessionChanged(session, standings):
                self._waiting[session.id] = self._rows[session.id] = _row(session, standings)
            case TaskChanged(task, standings) if row := self._rows.get(task.session):
                if (changed := _row(row.session, standings)) == row:
                    return
                self._waiting[task.session] = self._rows[task.session] = changed
            case SessionDeleted(id):
                self._rows.pop(id, None)
                self._waiting[id] = event
            case _:
                return
        self._has_news.set()


def _small_project(project: Project) -> Project:
    return replace(project, checks=())


def _row(session: Session, standings: Standings) -> SessionChanged:
    return SessionChanged(_small(session), standings_with({session.id: standings.sessions[session.id].status}))


def _small(whole: Session) -> Session:
    """What a list shows of a session."""
    attention = whole.attention and replace(whole.attention, text=whole.attention.text[:_TEXT_CHARS])
    small = replace(whole, draft="", rewinds=(), set_aside=(), handed=None, attention=attention)
    if len(msgspec.json.encode(small)) < RECORD_BYTES * 3 // 4:
        return small
    named = (whole.id, whole.project, whole.agent, whole.agent_name, whole.title[:_TEXT_CHARS], "")
    return Session(*named, whole.created, whole.updated, state=whole.state, attention=attention, pinned=whole.pinned)
