"""The link to one host, which is made again when it drops, and what is known of that host."""

import asyncio
import contextlib
import re
import time
from collections.abc import Awaitable, Callable
from datetime import timedelta

import msgspec
from msgspec.structs import replace

from splashdeck.api.bridging import MOST_KEPT, RECORD_BYTES, Change, News, Overview, Stopped, Trouble
from splashdeck.api.events import Event, HostChanged, HostNews, ProjectChanged, SessionChanged
from splashdeck.model.base import Record, now
from splashdeck.model.hosts import Remote, require_host_name, standings_with
from splashdeck.model.problems import DeckError
from splashdeck.model.sessions import Project, Session
from splashdeck.model.settings import HostSettings
from splashdeck.model.statuses import Status
from splashdeck.services.remotes.dialling import Call
from splashdeck.services.remotes.failures import Failures
from splashdeck.system.channels import Channel, Junk
from splashdeck.system.jsonrpc import Closed
from splashdeck.system.processes import Child

FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 1, 60


class Link:
    def __init__(
        self,
        name: str,
        settings: HostSettings,
        dial: Callable[[HostSettings], Awaitable[Child]],
        tell: Callable[["Link", Event], None],
    ) -> None:
        self.name, self.settings = name, settings
        self._dial, self._tell = dial, tell
        self._failures = Failures(name, settings.target)
        self._state = Remote(name, settings.target)
        self._projects: dict[str, Project] = {}
        self._sessions: dict[str, Session] = {}
        self._statuses: dict[str, Status] = {}
        self._call: Call | None = None
        self._may_start = True
        self._asked = asyncio.Event()
        self.settled = asyncio.Event()
        """Clear while a try is under way."""
        self.keeping = asyncio.create_task(self._keep())

    @property
    def remote(self) -> Remote:
        projects, sessions = tuple(self._projects.values()), tuple(self._sessions.values())
        return replace(self._state, projects=projects, sessions=sessions, standings=standings_with(self._statuses))

    async def reach(self, *, insist: bool) -> None:
        """Wait for a try that is under way. With `insist`, make one now if there is none."""
        if insist and self._state.state != "connected" and not self.keeping.done():
            self._may_start = True
            self.settled.clear()
            self._asked.set()
        await self.settled.wait()
        if self._state.state != "connected":
            raise DeckError(self._state.problem or self._failures.lost("").problem)

    async def open(self, *, insist: bool) -> Channel:
        """A connection to the API there."""
        await self.reach(insist=insist)
        assert self._call
        try:
            return self._call.channels.open()
        except Closed:
            raise self._failures.lost("") from None

    async def _keep(self) -> None:
        pause = FIRST_PAUSE_SECONDS
        try:
            while True:
                began, self._call = time.monotonic(), Call(self._failures, self._hear)
                starts = self._may_start
                try:
                    require_host_name(self.name)
                    await self._call.hold(lambda: self._dial(self.settings), start=starts)
                except DeckError as error:
                    problem = error.problem
                if self._asked.is_set() and not starts:
                    self._may_start = True  # the user asked during a try that was not to start the daemon
                    continue
                if self._state.state == "connected" and time.monotonic() - began > LONGEST_PAUSE_SECONDS:
                    pause = FIRST_PAUSE_SECONDS
                # Trying a refused key again and again would get this machine banned there.
                may_pass = problem.kind == "failed"
                at = now() + timedelta(seconds=pause) if may_pass else None
                self._settle(
                    replace(self._state, state="reconnecting" if at else "failed", problem=problem, retry_at=at)
                )
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self._asked.wait(), pause if may_pass else None)
                self.settled.clear()
                pause = min(pause * 2, LONGEST_PAUSE_SECONDS)
        finally:
            self._state = replace(self._state, state="failed")
            self.settled.set()

    def _settle(self, state: Remote) -> None:
        self._state = state
        self._asked.clear()
        self.settled.set()
        self._tell(self, HostChanged(self.remote))

    def _hear(self, news: News) -> None:
        match news:
            case Stopped():
                # Starting it again would undo `splashdeck stop` there, and get in the way of an update.
                self._may_start = False
                raise self._failures.stopped()
            case Trouble(problem):
                raise self._failures.there(problem)
            case Overview(home, projects, sessions, history, statuses):
                if max(len(projects), len(sessions)) > MOST_KEPT:
                    raise Junk(f"more than {MOST_KEPT} projects or sessions")
                for record in (*projects, *sessions):
                    _require_sound(record)
                self._projects, self._sessions = {p.id: p for p in projects}, {s.id: s for s in sessions}
                self._statuses = {id: statuses.get(id, "idle") for id in self._sessions}
                self._may_start = True
                self._settle(
                    Remote(self.name, self.settings.target, "connected", home=home[:RECORD_BYTES], history=history)
                )
            case _:
                _require_sound(news.session if isinstance(news, SessionChanged) else news)
                self._apply(news)
                if isinstance(news, SessionChanged):
                    id = news.session.id
                    news = SessionChanged(news.session, standings_with({id: self._statuses[id]}))
                self._tell(self, HostNews(self.name, news))

    def _apply(self, change: Change) -> None:
        if isinstance(change, ProjectChanged):
            self._projects[change.project.id] = change.project
        elif isinstance(change, SessionChanged):
            self._sessions[change.session.id] = change.session
            standing = change.standings.sessions.get(change.session.id)
            self._statuses[change.session.id] = standing.status if standing else "idle"
        else:
            self._sessions.pop(change.session, None)
            self._statuses.pop(change.session, None)
        if max(len(self._projects), len(self._sessions)) > MOST_KEPT:
            self._projects, self._sessions, self._statuses = {}, {}, {}
            raise Junk(f"more than {MOST_KEPT} projects or sessions")


def _require_sound(record: Record) -> None:
    """It is shown among this machine's own, whose lists it must not break."""
    if (size := len(msgspec.json.encode(record))) > RECORD_BYTES:
        raise Junk(f"a project or a session of {size:,} bytes")
    if isinstance(record, Session):
        # They become part of an address, where `../` would lead to a page of this machine.
        if not re.fullmatch(r"[\w-]*", record.id + (record.task or "")):
            raise Junk("a session with an impossible id")
        times = (record.created, record.updated, record.attention.since if record.attention else record.updated)
        if not all(at.tzinfo and 1971 <= at.year < 3000 for at in times):
            raise Junk("a session with an impossible time")
