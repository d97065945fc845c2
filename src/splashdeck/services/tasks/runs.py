"""The runs of the loop that are under way: beginning one, and what must wait for it."""

import asyncio
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from msgspec.structs import replace

from splashdeck.model.evidence import Evidence
from splashdeck.model.problems import usage
from splashdeck.model.routes import Route
from splashdeck.model.sessions import Session
from splashdeck.model.task_rules import CHECKING, pass_under_way, unchecked, why_incomplete
from splashdeck.model.tasks import Contract, Progress, Task
from splashdeck.services.core import Core
from splashdeck.services.projects.projects import Projects
from splashdeck.services.routing.router import Router
from splashdeck.services.sessions.record import SessionRecord
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.tasks.advisers import Advisers
from splashdeck.services.tasks.bench import bench_for
from splashdeck.services.tasks.book import TaskBook
from splashdeck.services.tasks.budget import Budget
from splashdeck.services.tasks.contracts import Contracts
from splashdeck.services.tasks.deciding import Decider
from splashdeck.services.tasks.escalation import Escalation
from splashdeck.services.tasks.in_place import Tenancy
from splashdeck.services.tasks.loop import TaskRun
from splashdeck.services.tasks.queue import TaskQueue
from splashdeck.services.tasks.steps import Attempts, Steps
from splashdeck.services.tasks.writing_tests import TestWriting
from splashdeck.services.workspace import Workspace, require_active, require_no_copy
from splashdeck.store.baselines import StoredBaselines
from splashdeck.verify.baselines import Baselines

if TYPE_CHECKING:
    from splashdeck.verify.verifier import Verifier


class Runs:
    def __init__(
        self, core: Core, projects: Projects, sessions: Sessions, book: TaskBook, contracts: Contracts, router: Router
    ) -> None:
        self._core = core
        self._projects = projects
        self._sessions = sessions
        self._book = book
        self._contracts = contracts
        self._router = router
        self._baselines = Baselines(StoredBaselines(core.store.database, core.redactor))
        self._test_writing = TestWriting(core, sessions, router)
        self._runs: dict[str, TaskRun] = {}
        """By task. Each session has at most one running."""
        self._guards = WeakValueDictionary[str, asyncio.Lock]()
        self.queue = TaskQueue(lambda id, place: book.show(id, _queued(place)) if id in book else None)

    def get(self, id: str) -> TaskRun | None:
        return self._runs.get(id)

    def guard(self, name: str) -> asyncio.Lock:
        """Held while a task is made for a key, or while a folder's work is committed, readied for checks or landed."""
        return self._guards.setdefault(name, asyncio.Lock())

    async def wait(self, id: str) -> None:
        if self._book[id].is_running and (run := self._runs.get(id)):
            await asyncio.wait([run.done])

    async def close(self) -> None:
        await asyncio.gather(*(run.stop(by_user=False) for run in self._runs.values()))

    async def begin(
        self,
        task: Task,
        workspace: Workspace,
        caller: CallerEnv,
        attempts: Attempts | None,
        evidence: Evidence | None = None,
        key: str | None = None,
        route: Route | None = None,
    ) -> Task:
        """Checks alone take no place in the queue, so a landing never waits for an agent."""
        if task.incomplete:
            raise usage(*why_incomplete(task))
        conversation = await self._sessions.open(task.session)
        contract = self._contracts.given.get(task.id, task.contract)
        verifier = self._verifier_for(conversation.record, workspace, contract, caller)
        at_once = self._core.environments.config(caller).settings.tasks.at_once
        # Nothing yields from here until it runs, so a task that is listed can be waited for and cancelled.
        in_place = conversation.record.session.in_place
        tenancy = Tenancy(in_place.root, self._sessions.all()) if in_place else None
        admitted = self.queue.enter(task.id, at_once) if attempts else None
        if not (attempts and attempts.prompt):
            # Should these checks be cut off, an earlier verdict must not pass for theirs.
            task = unchecked(task)
        if place := self.queue.place_of(task.id):
            task = replace(task, state="queued", progress=_queued(place))
        elif attempts and attempts.prompt:
            task = replace(task, state="working", progress=Progress(pass_under_way(task)))
        else:
            task = replace(task, state="verifying", progress=Progress(CHECKING))
        saved = [self._book.put(replace(task, problem=None), evidence, key), conversation.record.update(task=task.id)]
        if route:
            saved.append(self._book.put(self._book[task.id], route))
        budget = Budget(contract.limits, task.spent, conversation.record.controls.usage, for_agent=bool(attempts))
        steps = Steps(
            task.id,
            contract,
            self._book,
            conversation,
            workspace,
            verifier,
            caller,
            budget,
            self._core,
            self._test_writing,
        )
        steps.tenancy = tenancy
        escalation = Escalation(self._core, self._projects, self._sessions, self._router, steps)
        advisers = Advisers(self._core, self._projects, self._sessions, self._router, self.queue, steps)
        decider = Decider(self._core.store, steps, escalation, advisers)
        run = self._runs[task.id] = TaskRun(steps, decider, attempts, admitted)
        run.done.add_done_callback(lambda _: self._ended(task))
        if tenancy:
            run.done.add_done_callback(lambda _: tenancy.end())
        started = self._book[task.id]
        await asyncio.gather(*filter(None, saved))
        return started

    def _ended(self, task: Task) -> None:
        del self._runs[task.id]
        self.queue.leave(task.id)

    def _verifier_for(
        self, record: SessionRecord, workspace: Workspace, contract: Contract, caller: CallerEnv
    ) -> "Verifier":
        from splashdeck.verify.verifier import Verifier

        bench = bench_for(self._core, self._sessions.records, record.session, workspace, contract, caller)
        # Setup ran for the session that the worktree was made for, which this one may only have taken over from.
        sharing = (r for r in self._sessions.records.values() if r.session.folder == record.session.folder)
        owner = next((other for other in sharing if other.session.owns_worktree), record)
        return Verifier(bench, lambda: owner.session.preparation, self._baselines)

    def require_unreserved(self, id: str) -> None:
        """Between its passes, a task's agent is still the task's."""
        session = self._sessions.find(id)
        if (run := self._runs.get(session.task or "")) and run.attempts:
            raise usage("A task is running in this session.", f"Wait for it, or run: splashdeck cancel {session.task}")
        self._require_not_taken_over(session)

    def _require_not_taken_over(self, session: Session) -> None:
        if (own := self._book.get(session.task or "")) and own.incomplete and own.is_running:
            raise usage(*why_incomplete(own))
        if (task := self._book.gone_from(session.id)) and task.is_running:
            message = f"This session's task went to {task.agent}, and is running in the same folder."
            raise usage(message, f"Wait for it, or run: splashdeck cancel {task.id}")

    async def require_rest(self, session: Session) -> None:
        require_active(session)
        require_own_work(session)
        conversation = await self._sessions.open(session.id)
        self._require_not_taken_over(session)
        if (run := self._runs.get(session.task or "")) and not self._book[session.task or ""].is_running:
            await asyncio.wait([run.done])  # its end is being stored
        if self._sessions.find(session.id).task in self._runs:
            raise usage("Its task is still running.", f"Wait for it, or run: splashdeck cancel {session.task}")
        conversation.require_idle()
        if session.preparation and session.preparation.state == "running":
            raise usage("Its worktree is still being set up.", "Wait for that to end.")


def _queued(place: int) -> Progress:
    return Progress("Queued, and next" if place == 1 else f"Queued, at place {place}", place=place)


def require_own_work(session: Session) -> None:
    require_no_copy(session)
    if session.reviews:
        raise usage(
            "This session only reviews.", f"Check and land this work in the session that it reviews, {session.reviews}."
        )
