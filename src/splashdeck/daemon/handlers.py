"""Ties each command to the service that carries it out."""

import asyncio
import contextlib
import os
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

from splashdeck import __version__
from splashdeck.api import commands as api
from splashdeck.daemon.deck import Deck
from splashdeck.daemon.signin import SignIn
from splashdeck.model.agents import AgentReport, Diagnosis
from splashdeck.model.diffs import Changes
from splashdeck.model.problems import DeckError, blocked, version_mismatch
from splashdeck.model.sessions import Controls, Project, Session
from splashdeck.model.settings import Theme
from splashdeck.model.tasks import Explanation, Task
from splashdeck.model.transcript import Entry, Page
from splashdeck.model.turns import Turn
from splashdeck.services.doctor import diagnose
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.workspace import clipped
from splashdeck.system.background import Background

F = TypeVar("F", bound=Callable[..., Awaitable[object]])

_FINISHING_SECONDS = 10

TABLE: dict[type[api.Command[Any]], Callable[..., Awaitable[object]]] = {}


def handles(handler: F) -> F:
    TABLE[get_type_hints(handler)["command"]] = handler
    return handler


@dataclass
class Caller:
    greeted: bool = False
    env: CallerEnv = None
    watching: set[str] = field(default_factory=set)


class Handlers:
    def __init__(self, deck: Deck, sign_in: SignIn, name: str, url: str) -> None:
        self._deck = deck
        self._core, self._sessions, self._tasks = deck.core, deck.sessions, deck.tasks
        self._sign_in = sign_in
        self._name, self._url = name, url
        self._closing = False
        self._under_way = Background()

    async def handle(self, command: api.Command[Any], caller: Caller) -> object:
        if self._closing:
            raise blocked("The daemon is stopping.", "Try again in a moment.")
        self._under_way.hold(asyncio.current_task())
        return await TABLE[type(command)](self, command, caller)

    async def close(self) -> None:
        """Take no more commands, stop all work, and give those under way, such as a landing, time to finish."""
        self._closing = True
        await self._deck.stop_work()
        if self._under_way.tasks:
            await asyncio.wait(self._under_way.tasks, timeout=_FINISHING_SECONDS)
            await self._deck.stop_work()

    @handles
    async def hello(self, command: api.Hello, caller: Caller) -> api.Server:
        if command.version != __version__:
            raise version_mismatch(__version__, command.version)
        caller.greeted, caller.env = True, command.env
        self._core.redactor.learn(command.env or {})
        theme: Theme = "system"
        # A broken config must not keep the user from stopping work. Whatever needs a setting reports it.
        with contextlib.suppress(DeckError):
            theme = self._core.environments.config(caller.env).settings.theme
        data, history = str(self._core.data.root), self._core.store.database.path is not None
        return api.Server(self._name, __version__, os.getpid(), self._url, data, str(Path.home()), theme, history)

    @handles
    async def login_link(self, command: api.CreateLoginLink, caller: Caller) -> str:
        return f"{self._url}/login?code={self._sign_in.new_code(command.path)}"

    @handles
    async def diagnose(self, command: api.Diagnose, caller: Caller) -> Diagnosis:
        self._core.environments.ask_shells_again()
        around = await self._core.environments.of(caller.env)
        return self._core.redactor.record(await diagnose(around, self._core.agents, self._core.store.database))

    @handles
    async def list_agents(self, command: api.ListAgents, caller: Caller) -> tuple[AgentReport, ...]:
        if command.probe:
            self._core.environments.ask_shells_again()
        around = await self._core.environments.of(caller.env)
        reports = await self._core.agents.reports(around, probe=command.probe, only=command.only)
        return self._core.redactor.record(reports)

    @handles
    async def list_projects(self, command: api.ListProjects, caller: Caller) -> tuple[Project, ...]:
        return self._deck.projects.all()

    @handles
    async def add_project(self, command: api.AddProject, caller: Caller) -> Project:
        return await self._deck.projects.add(command.folder, caller.env)

    @handles
    async def list_sessions(self, command: api.ListSessions, caller: Caller) -> tuple[Session, ...]:
        return self._sessions.all()

    @handles
    async def create_session(self, command: api.CreateSession, caller: Caller) -> Session:
        return await self._sessions.create(command, caller.env)

    @handles
    async def get_session(self, command: api.GetSession, caller: Caller) -> Session:
        return self._sessions.find(command.id)

    @handles
    async def watch(self, command: api.WatchSession, caller: Caller) -> api.SessionView:
        view = await self._sessions.view(command.id)
        # Nothing yields between the page and the reply, so the next patch follows both.
        caller.watching.add(view.session.id)
        return view

    @handles
    async def unwatch(self, command: api.UnwatchSession, caller: Caller) -> None:
        caller.watching.discard(self._sessions.find(command.id).id)

    @handles
    async def page(self, command: api.GetPage, caller: Caller) -> Page:
        return await self._sessions.page(command.id, command.before)

    @handles
    async def entry(self, command: api.GetEntry, caller: Caller) -> Entry:
        return await self._sessions.entry(command.id, command.entry)

    @handles
    async def diagnostics(self, command: api.GetDiagnostics, caller: Caller) -> str:
        return (await self._sessions.open(command.id)).link.diagnostics()

    @handles
    async def connect(self, command: api.Connect, caller: Caller) -> Session:
        conversation = await self._sessions.open(command.id)
        await conversation.link.connect(caller.env, fresh=command.fresh)
        if conversation.record.session.state == "failed":
            conversation.record.update(state="idle", problem=None)
        return conversation.record.session

    @handles
    async def disconnect(self, command: api.Disconnect, caller: Caller) -> Session:
        conversation = await self._sessions.open(command.id)
        conversation.require_idle()
        await conversation.disconnect()
        return conversation.record.session

    @handles
    async def prompt(self, command: api.SendPrompt, caller: Caller) -> int:
        self._tasks.require_unreserved(command.id)
        entry, _ = await (await self._sessions.open(command.id)).prompt(command.text, command.policy, caller.env)
        return entry

    @handles
    async def turn(self, command: api.RunTurn, caller: Caller) -> Turn:
        self._tasks.require_unreserved(command.id)
        return await self._sessions.run_turn(command, caller.env)

    @handles
    async def answer(self, command: api.Answer, caller: Caller) -> None:
        (await self._sessions.open(command.id)).approvals.answer(command.entry, command.choice)

    @handles
    async def set_option(self, command: api.SetOption, caller: Caller) -> Controls:
        return await self._sessions.set_option(command.id, command.option, command.value, caller.env)

    @handles
    async def cancel(self, command: api.Cancel, caller: Caller) -> api.Stopped:
        return await self._tasks.cancel(command.id)

    @handles
    async def changes(self, command: api.GetChanges, caller: Caller) -> Changes:
        changes = await self._deck.reports.changes(command.id, caller.env)
        return self._core.redactor.record(changes if command.whole else clipped(changes))

    @handles
    async def verify(self, command: api.Verify, caller: Caller) -> Task:
        return await self._tasks.verify(command.id, command.checks, caller.env)

    @handles
    async def apply(self, command: api.Apply, caller: Caller) -> Task:
        return await self._deck.landing.apply(command.id, caller.env, accept_suspect=command.accept_suspect)

    @handles
    async def create_task(self, command: api.CreateTask, caller: Caller) -> Task:
        task = await self._tasks.create(command, caller.env)
        if command.apply:
            self._deck.landing.apply_when_passed(task.id, caller.env)
        return task

    @handles
    async def list_tasks(self, command: api.ListTasks, caller: Caller) -> tuple[Task, ...]:
        return self._tasks.book.all()

    @handles
    async def get_task(self, command: api.GetTask, caller: Caller) -> Task:
        if command.wait:
            return await self._deck.landing.wait(command.id)
        return await self._deck.reports.task(command.id, caller.env)

    @handles
    async def explain(self, command: api.Explain, caller: Caller) -> Explanation:
        return await self._deck.reports.explain(command.id, caller.env)
