"""From a stored delegation to a task at work, and the steps that a review shares with that."""

from collections.abc import Awaitable
from dataclasses import replace

from splashdeck.api.commands.delegations import Delegate
from splashdeck.api.commands.tasks import CreateTask
from splashdeck.git.repository import commit_tree
from splashdeck.model.delegation_rules import as_asked, preferring_another
from splashdeck.model.permissions import Policy
from splashdeck.model.problems import failed
from splashdeck.model.route_words import require_choice
from splashdeck.model.routes import Route
from splashdeck.model.sandbox import Isolation
from splashdeck.model.tasks import Task
from splashdeck.model.workers import Profile
from splashdeck.services.core import Core
from splashdeck.services.delegation.book import DelegationBook
from splashdeck.services.delegation.jobs import Job
from splashdeck.services.routing.router import Router
from splashdeck.services.sandbox.terms import require_confinement
from splashdeck.services.sandbox.walls import settings_for
from splashdeck.services.tasks.contracts import Terms
from splashdeck.services.tasks.tasks import Tasks
from splashdeck.services.workspace import Workspace

_UNATTENDED = Policy("edit", ask=False, in_sandbox="all")


async def commit_of_files(workspace: Workspace) -> tuple[str, str]:
    """A commit of a worktree as it is now, and the commit that its changes are measured from."""
    if (base := await workspace.base()) is None:
        raise failed("The repository has lost its commits.")
    return await commit_tree(workspace.git, await workspace.snapshot(), base, "The files of work in progress\n"), base


class Starting:
    def __init__(self, core: Core, book: DelegationBook, tasks: Tasks, router: Router) -> None:
        self._core = core
        self._book = book
        self._tasks = tasks
        self._router = router

    async def choose(self, job: Job, only: str | None, author: str | None = None) -> tuple[Route, Profile]:
        """Raises if no worker is eligible."""
        route = await self._router.route(self._book[job.id].folder, job.caller, only=only)
        route = preferring_another(route, author)
        await self._book.write(job.id, route=route)
        return route, require_choice(route)

    async def begin(self, job: Job, request: Delegate) -> None:
        async with job.stoppable():
            terms = await self._terms(job, request)
            await require_confinement(self._core, terms.contract.isolation, job.caller)
            route, worker = await self.choose(job, request.agent)
        await self._run(job, self._tasks.start(terms, worker.agent, job.caller, route=route, id=job.id))

    async def go_on(self, job: Job, prompt: str, number: int) -> None:
        session, task = self._tasks.book.require(job.id)
        async with job.stoppable():
            await require_confinement(self._core, task.contract.isolation, job.caller)
            await self.choose(job, session.agent)
        await self._run(job, self._tasks.again.follow_up(job.id, prompt, job.caller, number=number))

    async def _run(self, job: Job, start: Awaitable[Task]) -> None:
        guests = self._tasks.queue.guests
        if self._book[job.id].parent:
            guests.add(job.id)
        try:
            await start
        except BaseException:
            guests.discard(job.id)
            raise
        if job.halt and job.halt[0] == "cancelled":
            await self._tasks.cancel(job.id)

    async def _terms(self, job: Job, request: Delegate) -> Terms:
        delegation, isolation, inherited = self._book[job.id], Isolation(), None
        at, base = delegation.base, delegation.branch or delegation.base
        if request.include_changes:
            # They are read now, so they belong on the commit of now. On an earlier one, some could be missing.
            at = ""
        if delegation.parent:
            # A commit that is no branch, so that this work can land only through the task that it is for.
            session, parent = self._tasks.book.require(delegation.parent)
            at = base = (await commit_of_files(await Workspace.of(self._core, session, job.caller)))[0]
            isolation = Isolation(no_network=parent.contract.isolation.no_network)
            inherited = session.strangers_head
        wanted = CreateTask(
            job.id,
            delegation.folder,
            request.request,
            request.checks,
            limits=as_asked(job.limits),
            policy=_UNATTENDED,
            base=base,
            allowed=request.allowed,
            changes="include" if request.include_changes and not delegation.parent else "exclude",
            run_detected=settings_for(await self._core.environments.of(job.caller)).unconfined_delegation,
            isolation=isolation,
        )
        terms = await self._tasks.contracts.draw_up(wanted, job.caller, at=at)
        await self._book.write(job.id, base=terms.contract.base)
        return replace(terms, purpose="delegation", inherited=inherited)
