"""Starting and stopping tasks."""

import asyncio
from collections import defaultdict

from msgspec.structs import replace

from splashdeck.api.commands.sessions import CreateSession
from splashdeck.api.commands.tasks import CreateTask, Stopped
from splashdeck.model.base import new_id, now
from splashdeck.model.permissions import Policy
from splashdeck.model.problems import usage
from splashdeck.model.sessions import Session, title_from
from splashdeck.model.task_rules import checked_commands, interruption
from splashdeck.model.tasks import NOT_CHECKED, Agreed, Contract, Limits, Task
from splashdeck.model.turns import checked_prompt
from splashdeck.services.core import Core
from splashdeck.services.projects import Projects
from splashdeck.services.sessions.record import SessionRecord
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.tasks.book import TaskBook
from splashdeck.services.tasks.loop import TaskRun
from splashdeck.services.workspace import Workspace, require_active
from splashdeck.system.redaction import MASK
from splashdeck.verify.bench import Bench
from splashdeck.verify.setup import Setup
from splashdeck.verify.verifier import Verifier


class Tasks:
    def __init__(self, core: Core, projects: Projects, sessions: Sessions, book: TaskBook) -> None:
        self._core = core
        self._projects = projects
        self._sessions = sessions
        self._checkouts = core.data.subfolder("checkouts")
        self.book = book
        self._runs: dict[str, TaskRun] = {}
        """By session: each has at most one task running."""
        self._contracts: dict[str, Contract] = {}
        """As they were given, secrets and all, and so in memory only."""
        self._guards: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    def guard(self, name: str) -> asyncio.Lock:
        """Held while a task is made for a key, or while a folder's work is committed, readied for checks or landed."""
        return self._guards[name]

    def require_unreserved(self, id: str) -> None:
        """Between its passes, a task's agent is still the task's."""
        session = self._sessions.find(id)
        if (run := self._runs.get(session.id)) and run.attempts:
            raise usage("A task is running in this session.", f"Wait for it, or run: splashdeck cancel {session.task}")

    async def create(self, command: CreateTask, caller: CallerEnv) -> Task:
        checks = checked_commands(command.checks)
        checked_prompt(command.request)
        async with self.guard(f"key {command.key}"):
            if known := await self._core.store.task_with_key(command.key):
                return self.book[known.id]
            wanted = CreateSession(
                command.folder, command.agent, worktree=True, prompt=command.request, base=command.base
            )
            session = await self._sessions.create(wanted, caller)
            workspace = await Workspace.of(self._core, session, caller)
            checks = checks or self._default_checks(session)
            task = await self._agree(
                session, workspace, command.request, checks, command.limits, command.policy, command.key
            )
            return await self._start(task, workspace, caller, attempts=command.limits.passes > 0)

    async def verify(self, id: str, checks: tuple[str, ...] | None, caller: CallerEnv) -> Task:
        async with self.guard(self.book.find(id)[0].folder):
            session, task = self.book.find(id)
            require_active(session)
            require_own_work(session)
            if session.id in self._runs:
                raise usage("Its task is still running.", f"Wait for it, or run: splashdeck cancel {session.task}")
            (await self._sessions.open(session.id)).require_idle()
            if session.preparation and session.preparation.state == "running":
                raise usage("Its worktree is still being set up.", "Wait for that to end.")
            contract = self._contracts.get(task.id, task.contract) if task else None
            checks = _checks_to_run(session, checks or (contract and contract.checks) or self._default_checks(session))
            workspace = await Workspace.of(self._core, session, caller)
            same_checks = contract is not None and checks == contract.checks
            if task and task.landing and same_checks and await workspace.snapshot() == task.landing.tree:
                return task
            if tip := await workspace.tip_ahead():
                self._sessions.require_quiet_folder(session.id)
                await workspace.catch_up(tip)
            if task is None or task.landing or not same_checks:
                request = await self._sessions.request_of(session) or "Changes made without a prompt"
                task = await self._agree(session, workspace, request, checks, Limits(passes=0), Policy())
            return await self._start(task, workspace, caller, attempts=False)

    async def wait(self, id: str) -> None:
        session, task = self.book.require(id)
        if task.is_running and (run := self._runs.get(session.id)):
            await asyncio.wait([run.done])

    async def cancel(self, id: str) -> Stopped:
        async with self.guard(f"key {id}"):
            if keyed := await self._core.store.task_with_key(id):
                id = keyed.id
        session, task = self.book.find(id)
        run = self._runs.get(session.id) if task and task.is_running else None
        if run:
            await run.stop(by_user=True)
        if whole_session := self.book.complete(id) == session.id:
            await (await self._sessions.open(session.id)).stop()
        return Stopped(session.id, task and self.book[task.id], run is not None or (whole_session and session.is_busy))

    def forget(self, session: str) -> None:
        for task in self.book.all():
            if task.session == session:
                self._contracts.pop(task.id, None)
        self.book.forget(session)

    async def recover(self) -> None:
        for task in self.book.all():
            if task.is_running:
                await self.book.halt(task.id, "interrupted", interruption(task.id))
        await Bench(self._core.supervisor, self._checkouts).tidy(self._core.environments.own)

    async def close(self) -> None:
        await asyncio.gather(*(run.stop(by_user=False) for run in self._runs.values()))

    def _default_checks(self, session: Session) -> tuple[str, ...]:
        if session.handed and session.handed.checks:
            return session.handed.checks
        file = self._projects.files.in_force(self._projects[session.project])
        return file.checks if file else ()

    def _verifier_for(self, record: SessionRecord, workspace: Workspace) -> Verifier:
        file = self._projects.files.in_force(self._projects[record.session.project])
        setup = Setup.of(file, workspace.original) if file and file.recipe.prepares else None
        # Setup ran for the session that the worktree was made for, which this one may only have taken over from.
        sharing = (r for r in self._sessions.records.values() if r.session.folder == record.session.folder)
        owner = next((other for other in sharing if other.session.owns_worktree), record)
        return Verifier(Bench(self._core.supervisor, self._checkouts, setup), lambda: owner.session.preparation)

    async def _agree(
        self,
        session: Session,
        workspace: Workspace,
        request: str,
        checks: tuple[str, ...],
        limits: Limits,
        policy: Policy,
        key: str | None = None,
    ) -> Task:
        if (base := await workspace.base()) is None:
            raise usage("The repository has no commit to compare this work with.", "Make a first commit.")
        contract = Contract(request, session.agent, base, checks, limits, policy)
        title = title_from(self._core.redactor.text(request))
        task = Task(new_id(), session.id, title, contract, now(), "working" if limits.passes else "verifying")
        self._contracts[task.id] = contract
        await self._projects.remember_checks(session.project, checks)
        return await self.book.write(task, Agreed(task.created, contract), key)

    async def _start(self, task: Task, workspace: Workspace, caller: CallerEnv, *, attempts: bool) -> Task:
        conversation = await self._sessions.open(task.session)
        await conversation.record.update(task=task.id)
        if not attempts:
            # Should these checks be cut off, an earlier verdict must not pass for theirs.
            unchecked = {"verification": None, "verdict": "unverified", "reason": NOT_CHECKED, "stale": False}
            task = await self.book.write(replace(self.book[task.id], state="verifying", problem=None, **unchecked))
        contract = self._contracts.get(task.id, task.contract)
        verifier = self._verifier_for(conversation.record, workspace)
        run = TaskRun(task.id, contract, self.book, conversation, workspace, verifier, caller, attempts=attempts)
        self._runs[task.session] = run
        run.done.add_done_callback(lambda _: self._runs.pop(task.session))
        return task


def require_own_work(session: Session) -> None:
    if session.reviews:
        raise usage(
            "This session only reviews.", f"Check and land this work in the session that it reviews, {session.reviews}."
        )


def _checks_to_run(session: Session, given: tuple[str, ...]) -> tuple[str, ...]:
    checks = checked_commands(given)
    hint = f"Run: splashdeck verify {session.task or session.id} --verify CMD"
    if not checks:
        raise usage("No check is named.", hint)
    if any(MASK in check for check in checks):
        raise usage("A check held a secret, which was not stored, so it must be given again.", hint)
    return checks
