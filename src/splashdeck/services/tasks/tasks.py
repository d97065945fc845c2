"""Starting and stopping tasks."""

import contextlib

from msgspec.structs import replace

from splashdeck.api.commands.sessions import CreateSession
from splashdeck.api.commands.tasks import CreateTask, Stopped
from splashdeck.model.casting import with_writer, writers_model
from splashdeck.model.evidence import Agreed
from splashdeck.model.github.strangers import wary
from splashdeck.model.route_words import require_choice
from splashdeck.model.routes import Route
from splashdeck.model.routing import routed
from splashdeck.model.sessions import Session
from splashdeck.model.task_rules import called_off, interruption, on_pass_of
from splashdeck.model.tasks import OnPass, Task
from splashdeck.model.tools import TurnTerms
from splashdeck.model.workers import Channel
from splashdeck.services.agents.tool_terms import require_terms
from splashdeck.services.core import Core
from splashdeck.services.projects.projects import Projects
from splashdeck.services.routing.router import Router
from splashdeck.services.sandbox.terms import for_worker
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import CallerEnv, with_users_config
from splashdeck.services.tasks.again import Again
from splashdeck.services.tasks.book import TaskBook
from splashdeck.services.tasks.choosing import Choosing
from splashdeck.services.tasks.contracts import Contracts, Terms
from splashdeck.services.tasks.escalation import mend
from splashdeck.services.tasks.in_place import free_place
from splashdeck.services.tasks.loop import TaskRun
from splashdeck.services.tasks.runs import Runs
from splashdeck.services.tasks.steps import Attempts
from splashdeck.services.tasks.writing_tests import dismiss_helper
from splashdeck.services.workspace import Workspace
from splashdeck.verify.bench import Bench


class Tasks:
    def __init__(self, core: Core, projects: Projects, sessions: Sessions, book: TaskBook, router: Router) -> None:
        self._core = core
        self._sessions = sessions
        self._checkouts = core.data.subfolder("checkouts")
        self.book = book
        self.contracts = Contracts(core, projects)
        self.choosing = Choosing(core, self.contracts, router)
        self._runs = Runs(core, projects, sessions, book, self.contracts, router)
        self.queue = self._runs.queue
        self.guard = self._runs.guard
        self.require_unreserved = self._runs.require_unreserved
        self.again = Again(core, sessions, book, self.contracts, self._runs)

    def run_of(self, id: str) -> TaskRun | None:
        """The run in which a task's agent is at work."""
        run = self._runs.get(id)
        return run if run and run.attempts else None

    async def made_for(self, key: str) -> Task | None:
        """Raises unless it is stored, since its client will take it to be. The caller holds the key's guard."""
        if (known := await self._core.store.task_with_key(key)) is None:
            return None
        await self._core.store.database.caught_up()
        return await self.book.recall(known.id)

    async def id_for(self, name: str) -> str:
        """That of the task which has this key, once it is made. Any other name is left as it is."""
        async with self.guard(f"key {name}"):
            keyed = await self._core.store.task_with_key(name)
        return keyed.id if keyed else name

    async def create(self, command: CreateTask, caller: CallerEnv) -> Task:
        in_turn = self.guard("in place") if command.in_place else contextlib.nullcontext()
        async with self.guard(f"key {command.key}"), in_turn:
            if known := await self.made_for(command.key):
                return known
            agents = self.choosing.named(command, [command.agent], caller)
            terms, route = await self.choosing.terms(command, agents, caller)
            on_pass = on_pass_of(command.apply, keep=command.keep)
            return await self.start(terms, agents[0], caller, key=command.key, route=route, on_pass=on_pass)

    async def start(
        self,
        terms: Terms,
        agent: str | None,
        caller: CallerEnv,
        *,
        key: str | None = None,
        race: str | None = None,
        channel: Channel | None = None,
        route: Route | None = None,
        id: str | None = None,
        on_pass: OnPass = "wait",
    ) -> Task:
        """A task on those terms, in a worktree of its own or in place. With a `route`, that names the agent."""
        session, task, agreed = await self.prepare(terms, agent, caller, channel=channel, route=route, id=id)
        contract, workspace = self.contracts.given[task.id], await Workspace.of(self._core, session, caller)
        attempts = Attempts(contract.policy, contract.request, "turn") if contract.limits.passes else None
        task = replace(task, race=race, on_pass=on_pass, owed=contract.request if attempts else "")
        return await self._runs.begin(task, workspace, caller, attempts, agreed, key, route)

    async def prepare(
        self,
        terms: Terms,
        agent: str | None,
        caller: CallerEnv,
        *,
        channel: Channel | None = None,
        route: Route | None = None,
        id: str | None = None,
    ) -> tuple[Session, Task, Agreed]:
        """Its session and its record, which is not yet in the book."""
        contract = terms.contract
        if route:
            worker, caller = require_choice(route), with_users_config(caller)
            agent, channel, contract = worker.agent, worker.channel, routed(contract, route)
        contract = with_writer(contract, agent)
        if tools := contract.policy.tools:
            require_terms(TurnTerms(tools), agent, await self._core.environments.of(caller))
        wanted = CreateSession(
            terms.folder, agent, worktree=True, title=terms.title, prompt=contract.request, base=terms.base, on=terms.on
        )
        place = await free_place(self._core, terms.folder, contract, self._sessions.all(), caller)
        if place:
            wanted = replace(wanted, worktree=False, base=None)
        at = contract.included or contract.base
        set_up_later = bool((contract.limits.passes or terms.plan) and contract.setup)
        session = await self._sessions.create(
            wanted,
            caller,
            at=at,
            prepare=not set_up_later,
            channel=channel,
            model=writers_model(contract),
            inherited=terms.inherited,
        )
        around, record = await self._core.environments.of(caller, session.id), self._sessions.records[session.id]
        if session.is_strangers:
            contract = wary(contract)
        if worktree := record.session.worktree:
            worktree = replace(worktree, included=contract.included, purpose=terms.purpose)
            worktree = replace(worktree, plan=terms.plan, joins=terms.plan not in (None, id))
            await record.update(worktree=for_worker(worktree, contract, around))
        if place:
            await record.update(base=at, in_place=for_worker(place, contract, around))
        attached = await (await self._sessions.open(session.id)).attachments.add_all(terms.attachments)
        workspace = await Workspace.of(self._core, record.session, caller)
        task, agreed = await self.contracts.agree(record.session, replace(contract, agent=session.agent), workspace, id)
        return record.session, replace(task, plan=terms.plan, attachments=attached), agreed

    async def wait(self, id: str) -> None:
        await self._runs.wait(self.book.require(id)[1].id)

    async def stop(self, id: str, *, by_user: bool) -> None:
        if run := self._runs.get(id):
            await run.stop(by_user=by_user)

    async def cancel(self, id: str) -> Stopped:
        session, task = self.book.find(id := await self.id_for(id))
        run = self._runs.get(task.id) if task and task.is_running else None
        if run:
            await run.stop(by_user=True)
        elif task and task.on_pass != "wait":
            await self.book.conclude(called_off(task))
        if whole_session := self.book.complete(id) == session.id:
            await (await self._sessions.open(session.id)).stop()
        task = task and await self.book.recall(task.id)
        was_running = run is not None or (whole_session and session.is_busy)
        return Stopped(task.session if task else session.id, task, was_running)

    def forget(self, session: str) -> None:
        for task in self.book.of(session):
            self.contracts.given.pop(task.id, None)
        self.book.forget(session)

    async def recover(self) -> None:
        await mend(self._core, self._sessions, self.book)
        for task in self.book.active():
            if task.is_running:
                # It is stored just before its session is told of it.
                await self._sessions.records[task.session].update(task=task.id)
                await dismiss_helper(self._sessions, self.book, task)
                await self.book.halt(task.id, "interrupted", interruption(task))
        await Bench(self._core.supervisor, self._checkouts).tidy(self._core.environments.own)

    async def close(self) -> None:
        await self._runs.close()
