"""Starting and stopping tasks."""

import asyncio
import contextlib
from collections import defaultdict

from msgspec.structs import replace

from splashdeck.api.commands.sessions import CreateSession
from splashdeck.api.commands.tasks import CreateTask, ResumeTask, Stopped
from splashdeck.model.attachments import Attachment, sightless
from splashdeck.model.base import now
from splashdeck.model.casting import with_writer, writers_model
from splashdeck.model.contracts import limits_within
from splashdeck.model.github.strangers import wary
from splashdeck.model.permissions import Policy
from splashdeck.model.problems import DeckError, usage
from splashdeck.model.repair import prompt_again
from splashdeck.model.route_words import require_choice
from splashdeck.model.routes import Route
from splashdeck.model.routing import routed
from splashdeck.model.sessions import Session
from splashdeck.model.stages import Pipeline
from splashdeck.model.task_rules import interruption, require_promptable, require_resumable, unchecked
from splashdeck.model.tasks import Agreed, AskedLimits, Continued, Spent, Task
from splashdeck.model.tools import TurnTerms
from splashdeck.model.transcript import Origin
from splashdeck.model.turns import checked_prompt
from splashdeck.model.workers import Channel
from splashdeck.services.agents.tool_terms import require_terms
from splashdeck.services.core import Core
from splashdeck.services.projects.projects import Projects
from splashdeck.services.routing.router import Router
from splashdeck.services.sandbox.terms import for_worker
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import CallerEnv, with_users_config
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
from splashdeck.system.redaction import MASK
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
        self._guards: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    def guard(self, name: str) -> asyncio.Lock:
        """Held while a task is made for a key, or while a folder's work is committed, readied for checks or landed."""
        return self._guards[name]

    def require_unreserved(self, id: str) -> None:
        self._runs.require_unreserved(id)

    def run_of(self, id: str) -> TaskRun | None:
        """The run in which a task's agent is at work."""
        run = self._runs.get(id)
        return run if run and run.attempts else None

    async def create(self, command: CreateTask, caller: CallerEnv) -> Task:
        in_turn = self.guard("in place") if command.in_place else contextlib.nullcontext()
        async with self.guard(f"key {command.key}"), in_turn:
            if known := await self._core.store.task_with_key(command.key):
                await self._core.store.database.caught_up()
                return self.book[known.id]
            agents = self.choosing.named(command, [command.agent], caller)
            terms, route = await self.choosing.terms(command, agents, caller)
            return await self.start(terms, agents[0], caller, key=command.key, route=route)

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
    ) -> Task:
        """A task on those terms, in a worktree of its own or in place. With a `route`, that names the agent."""
        session, task, agreed = await self.prepare(terms, agent, caller, channel=channel, route=route, id=id)
        contract, workspace = self.contracts.given[task.id], await Workspace.of(self._core, session, caller)
        attempts = Attempts(contract.policy, contract.request, "turn") if contract.limits.passes else None
        task = replace(task, race=race, owed=contract.request if attempts else "")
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

    async def verify(self, id: str, checks: tuple[str, ...] | None, caller: CallerEnv) -> Task:
        async with self.guard(self.book.find(id)[0].folder):
            session, task = self.book.find(id)
            await self._runs.require_rest(session)
            workspace = await Workspace.of(self._core, session, caller)
            earlier = task or self._inherited(session)
            contract = await self.contracts.for_checking(session, earlier, checks, workspace, caller)
            is_same = task is not None and contract == await self.contracts.of(task)
            if task and task.landing and is_same and await workspace.snapshot() == task.landing.tree:
                return task
            if tip := await workspace.tip_ahead():
                self._sessions.require_quiet_folder(session.id)
                await workspace.catch_up(tip)
            if task and is_same and not task.landing:
                return await self._runs.begin(task, workspace, caller, None)
            if (base := await workspace.base() or contract.base) != contract.included:
                contract = replace(contract, base=base, included=None)
            if earlier and earlier.landing:
                # They were for a request that is done.
                contract = replace(contract, hidden=(), allowed=(), pipeline=Pipeline("trivial"))
            limits = limits_within(AskedLimits(passes=0), self._core.environments.config(caller).settings.tasks)
            request = await self._sessions.request_of(session) or (task and not task.landing and contract.request)
            contract = replace(
                contract,
                request=request or "Changes made without a prompt",
                limits=limits,
                policy=Policy(),
                agent=session.agent,
                left_out=(),
                routed=None,
                unheeded=(),
            )
            task, agreed = await self.contracts.agree(self._sessions.find(session.id), contract, workspace)
            return await self._runs.begin(task, workspace, caller, None, agreed)

    async def recheck(self, id: str, caller: CallerEnv) -> Task:
        """The verdict on the folder as it is now, under the same contract. The caller holds the folder's guard."""
        task, workspace = await self._ready(id, caller)
        await self._runs.begin(task, workspace, caller, None)
        await self.wait(task.id)
        return self.book[task.id]

    async def prompt(self, command: ResumeTask, caller: CallerEnv) -> Task:
        """A further prompt in the user's own words."""
        text = checked_prompt(command.prompt or "")
        async with self.guard(self.book.find(command.id)[0].folder):
            session, task = self.book.require(command.id)
            require_promptable(task)
            conversation, policy = await self._sessions.open(session.id), (await self.contracts.of(task)).policy
            attached = await conversation.attachments.add_all(command.attachments)
            is_sightless = session.outcome and not conversation.record.controls.abilities.images
            if is_sightless and any(one.image for one in attached):
                raise DeckError(sightless(session.agent_name))
            policy = replace(policy, ask=policy.ask and command.attended)
            return await self.go_on(task.id, text, caller, policy, origin="turn", attached=attached)

    async def go_on(
        self,
        id: str,
        prompt: str,
        caller: CallerEnv,
        policy: Policy | None = None,
        *,
        origin: Origin = "splashdeck",
        attached: tuple[Attachment, ...] = (),
    ) -> Task:
        """Start round the loop with a further prompt. The user asked for it, so the limits begin anew."""
        task, workspace = await self._ready(id, caller)
        task = replace(unchecked(task), passes=0, inherited=0, spent=Spent(), owed=prompt, entry=None)
        delivered = tuple(id for id in task.delivered if all(id != one.id for one in attached))
        task = replace(task, attachments=tuple(dict.fromkeys((*task.attachments, *attached))), delivered=delivered)
        attempts = Attempts(policy or task.contract.policy, prompt, origin)
        return await self._runs.begin(task, workspace, caller, attempts, Continued(now(), prompt))

    async def follow_up(self, id: str, prompt: str, caller: CallerEnv, *, number: int) -> Task:
        """The pass of that number, on a further prompt. An agent asked for it, so what was spent still counts."""
        async with self.guard(self.book.find(id)[0].folder):
            task, workspace = await self._ready(id, caller)
            if task.landing:
                raise usage(f"Task {task.id} has been applied meanwhile.")
            whole = f"{prompt_again(task.owed)}\n\n{prompt}" if task.owed else prompt
            task = replace(unchecked(task), passes=number, owed=whole, entry=None)
            attempts = Attempts(task.contract.policy, whole)
            return await self._runs.begin(task, workspace, caller, attempts, Continued(now(), prompt, renews=False))

    async def resume(self, id: str, caller: CallerEnv, *, attended: bool = True) -> Task:
        """Go on with the pass that was cut off. Where none was, the work is checked first."""
        async with self.guard(self.book.find(id)[0].folder):
            require_resumable(self.book.require(id)[1])
            task, workspace = await self._ready(id, caller)
            contract = await self.contracts.of(task)
            policy = replace(contract.policy, ask=contract.policy.ask and attended)
            is_request = task.owed == task.contract.request
            owed = contract.request if is_request else task.owed
            # A brief for the next worker quotes the request.
            tells_request = is_request or (task.former and MASK in task.contract.request)
            if tells_request and task.entry is None and MASK in owed:
                raise usage("Its request held a secret, which was not stored.", "Start the task again.")
            if owed and task.entry is None:
                attempts = Attempts(policy, owed, "turn" if is_request else "splashdeck")
            else:
                attempts = Attempts(policy, owed and prompt_again(owed))
            # An agent need not have kept a prompt that was cut off.
            task = replace(task, delivered=()) if owed else task
            works = bool(owed or contract.limits.passes)
            return await self._runs.begin(task, workspace, caller, attempts if works else None, Continued(now()))

    async def wait(self, id: str) -> None:
        _, task = self.book.require(id)
        if task.is_running and (run := self._runs.get(task.id)):
            await asyncio.wait([run.done])

    async def stop(self, id: str, *, by_user: bool) -> None:
        if run := self._runs.get(id):
            await run.stop(by_user=by_user)

    async def cancel(self, id: str) -> Stopped:
        async with self.guard(f"key {id}"):
            if keyed := await self._core.store.task_with_key(id):
                id = keyed.id
        session, task = self.book.find(id)
        run = self._runs.get(task.id) if task and task.is_running else None
        if run:
            await run.stop(by_user=True)
        if whole_session := self.book.complete(id) == session.id:
            await (await self._sessions.open(session.id)).stop()
        task = task and self.book[task.id]
        was_running = run is not None or (whole_session and session.is_busy)
        return Stopped(task.session if task else session.id, task, was_running)

    def forget(self, session: str) -> None:
        for task in self.book.all():
            if task.session == session:
                self.contracts.given.pop(task.id, None)
        self.book.forget(session)

    async def recover(self) -> None:
        await mend(self._core, self._sessions, self.book)
        for task in self.book.all():
            if task.is_running:
                # It is stored just before its session is told of it.
                await self._sessions.records[task.session].update(task=task.id)
                await dismiss_helper(self._sessions, self.book, task)
                await self.book.halt(task.id, "interrupted", interruption(task.id))
        await Bench(self._core.supervisor, self._checkouts).tidy(self._core.environments.own)

    async def close(self) -> None:
        await self._runs.close()

    def _inherited(self, session: Session) -> Task | None:
        """The task whose work a handoff, a fork or a former worker's session goes on with."""
        if task := self.book[session.task] if session.task else self.book.gone_from(session.id):
            return task
        record = self._sessions.records.get(session.parent.session) if session.parent else None
        return self._inherited(record.session) if record else None

    async def _ready(self, id: str, caller: CallerEnv) -> tuple[Task, Workspace]:
        """For another run of a task that exists."""
        session, task = self.book.require(id)
        if session.task != task.id:
            hint = f"Run: splashdeck status {session.task}"
            raise usage(f"This work has since been given other checks, as task {session.task}.", hint)
        await self.contracts.require_runnable(await self.contracts.of(task), task.id, caller)
        workspace = await Workspace.of(self._core, session, caller)
        await self._runs.require_rest(session)
        return self.book[task.id], workspace
