"""The door for delegations: it gives out handles, and does what is asked with one."""

import asyncio
import contextlib
import functools
from collections.abc import Awaitable, Callable
from pathlib import Path

from msgspec.structs import replace

from splashdeck.api.commands import delegations as api
from splashdeck.api.commands.landing import Apply
from splashdeck.model import delegation_rules as rules
from splashdeck.model.contracts import limits_within
from splashdeck.model.delegations import Delegated, Delegation, Opinion, Start
from splashdeck.model.problems import usage
from splashdeck.model.transcript import Message
from splashdeck.services.core import Core
from splashdeck.services.delegation.admission import Admission, require_well_formed
from splashdeck.services.delegation.book import DelegationBook, Request
from splashdeck.services.delegation.jobs import Job
from splashdeck.services.delegation.offspring import Offspring
from splashdeck.services.delegation.running import Running
from splashdeck.services.delegation.starting import Starting
from splashdeck.services.landing.landing import Landing
from splashdeck.services.projects.projects import Projects
from splashdeck.services.routing.router import Router
from splashdeck.services.sandbox.terms import require_confinement
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.tasks.reports import Reports
from splashdeck.services.tasks.tasks import Tasks
from splashdeck.services.workers.tokens import Holder
from splashdeck.system.paths import existing_folder

_LONGEST_WAIT = 24 * 3600


class Delegations:
    def __init__(
        self,
        core: Core,
        projects: Projects,
        sessions: Sessions,
        tasks: Tasks,
        reports: Reports,
        landing: Landing,
        router: Router,
        saved: list[Delegation],
    ) -> None:
        self._core = core
        self._sessions = sessions
        self._tasks = tasks
        self._reports = reports
        self._landing = landing
        self.book = DelegationBook(core, sessions, tasks.book, saved)
        self._offspring = Offspring(self.book, projects, sessions, tasks)
        self._starting = Starting(core, self.book, tasks, router)
        self._admission = Admission(core, self.book, projects, sessions, router, self._offspring)
        self.running = Running(core, self.book, sessions, tasks, self._offspring)

    async def create(self, request: Request, caller: CallerEnv, worker: Holder | None, host: Start | None) -> Delegated:
        """Nothing here grows with the repository, or starts an agent."""
        require_well_formed(request)
        parent = self.book.parent_for(worker)
        async with self._tasks.guard(f"delegation {parent} {request.key}"):
            # An agent in a worktree with no task must not be taken for the user's own.
            if (parent or not worker) and (known := await self.book.made_for(request, parent)):
                return await self.get(known, 0, caller, worker)
            delegation = await self._admission.place(request, caller, worker, host)
            if isinstance(request, api.DelegateReview) and request.of:
                self._admission.require_candidate(self.book.find(request.of, worker), delegation.folder)
            policy = await self._admission.policy(delegation.folder, caller, worker)
            limits = self.running.share(limits_within(request.limits, policy.tasks, policy), worker)
            saved = self.book.add(delegation, request)
            self.running.start(delegation.id, caller, limits, functools.partial(self._begin, request, None))
            await saved
        return Delegated(delegation)

    async def get(self, id: str, wait: float, caller: CallerEnv, worker: Holder | None) -> Delegated:
        id = self.book.find(id, worker).id
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(min(wait, _LONGEST_WAIT)):
                while id in self.book and self._is_under_way(id):
                    await self.book.changed.wait()
        answer = ""
        if task := self.book.task_of(id):
            await self._reports.task(id, caller)
            entries = await self._core.store.latest_outcome(self._sessions.find(task.session))
            answer = next((entry.text for entry in entries if isinstance(entry, Message)), "")
        return replace(self.book.view(self.book.find(id, worker).id), answer=answer)

    def listed(self, command: api.ListDelegations, worker: Holder | None) -> tuple[Delegated, ...]:
        """Verdicts are as last seen, and there are no answers."""
        top = existing_folder(command.folder) if command.folder and not worker else Path("/")
        found = [one for one in self.book.all() if self.book.shows(one.id, worker)]
        found = [one for one in found if Path(one.folder).is_relative_to(top)]
        found = [one for one in found if not (command.taskless and self.book.task_of(one.id))]
        return tuple(self.book.view(one.id) for one in found[: command.most])

    async def follow_up(
        self, command: api.FollowUp, caller: CallerEnv, worker: Holder | None, host: Start | None
    ) -> Delegated:
        rules.require_sizes(command.prompt)
        id = self.book.find(command.id, worker).id
        if self.book[id].parent and not worker:
            raise usage(f"{id} is part of task {self.book[id].parent}, whose worker alone can follow it up.")
        await self._admission.require_reach(self.book[id].folder, caller, host)
        request = None if self.book.task_of(id) else await self.book.request_of(id)
        policy = await self._admission.policy(self.book[id].folder, caller, worker)
        # Nothing yields from here until it is routing, so that two at once make one.
        view = self.book.view(self.book.find(id, worker).id)
        delegation, task = view.delegation, view.task
        if delegation.is_running or (task and task.queued):
            raise usage(f"{id} is still running.", "Wait for its end, or cancel it.")
        work: Callable[[Job], Awaitable[None]]
        if task:
            if task.landing:
                raise usage(f"{id} has been applied.", "Delegate what is left as new work.")
            limits = self.running.share(task.contract.limits, worker)
            work = functools.partial(
                self._starting.go_on, prompt=command.prompt, number=rules.next_pass(task, policy.tasks)
            )
        else:
            assert request
            limits = self.running.share(limits_within(request.limits, policy.tasks, policy), worker)
            rules.require_something_left(limits, delegation.spent)
            request = replace(request, request=f"{request.request}\n\n{command.prompt}")
            work = functools.partial(self._begin, request, delegation.opinion)
        self.running.start(id, caller, limits, work)
        await self.book.write(id, state="routing", problem=None, opinion=None, round=delegation.round + 1)
        return self.book.view(id)

    async def apply(self, command: api.ApplyDelegation, caller: CallerEnv, host: Start | None) -> Delegated:
        folder = str(existing_folder(command.folder))
        await self._admission.require_reach(self.book.find(command.id, None).folder, caller, host)
        id = (await self.get(command.id, 0, caller, None)).delegation.id
        rules.require_appliable(self.book[id], task := self.book.task_of(id), folder, command.tree)
        if task and not task.landing:
            # If the branch has moved, the checks run again.
            await require_confinement(self._core, task.contract.isolation, caller)
            await self._landing.apply(Apply(id, tree=command.tree), caller)
        return await self.get(id, 0, caller, None)

    def _is_under_way(self, id: str) -> bool:
        view = self.book.view(id)
        return view.delegation.is_running or bool(view.task and view.task.queued and self._landing.is_busy)

    async def _begin(self, request: Request, earlier: Opinion | None, job: Job) -> None:
        if isinstance(request, api.Delegate):
            return await self._starting.begin(job, request)
        from splashdeck.services.delegation.reviewing import Reviewing

        parts = (self._sessions, self._tasks, self._reports, self._starting)
        try:
            await Reviewing(self._core, self.book, *parts).review(job, request, earlier)
        finally:
            if job.id in self.book:
                self._offspring.charge(job.id)
