"""What is checked before a delegation is made, followed up or applied."""

import asyncio
from pathlib import Path

from msgspec.structs import replace

from splashdeck.api.commands import delegations as api
from splashdeck.git.branches import starting_point
from splashdeck.git.repository import current_branch, resolve, top_of
from splashdeck.model import delegation_rules as rules
from splashdeck.model.base import new_id, now
from splashdeck.model.contracts import checked_paths
from splashdeck.model.delegations import Delegation, Start
from splashdeck.model.policy import InForce
from splashdeck.model.problems import blocked, usage
from splashdeck.model.task_rules import checked_commands
from splashdeck.model.words import title_from
from splashdeck.services.agents.catalogue import catalogue, named
from splashdeck.services.core import Core
from splashdeck.services.delegation.book import DelegationBook, Request
from splashdeck.services.delegation.offspring import Offspring
from splashdeck.services.delegation.reach import require_within_reach
from splashdeck.services.projects.projects import Projects
from splashdeck.services.routing.router import Router
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.workers.tokens import Holder
from splashdeck.system.paths import existing_folder


class Admission:
    def __init__(
        self,
        core: Core,
        book: DelegationBook,
        projects: Projects,
        sessions: Sessions,
        router: Router,
        offspring: Offspring,
    ) -> None:
        self._core = core
        self._book = book
        self._projects = projects
        self._sessions = sessions
        self._router = router
        self._offspring = offspring

    async def place(self, request: Request, caller: CallerEnv, worker: Holder | None, host: Start | None) -> Delegation:
        around, folder = await self._core.environments.of(caller), existing_folder(request.folder)
        self._sessions.require_history_as_set(around)
        if request.agent:
            named(catalogue(around.config), request.agent)
        git = around.git(self._offspring.folder_for(worker, folder) if worker else folder)
        if await top_of(git) is None:
            raise usage(f"{folder} is not in a git repository.", "Run `git init` there, and make a first commit.")
        await self.require_reach(str(folder), caller, host)
        head, branch = await asyncio.gather(resolve(git, "HEAD"), current_branch(git))
        if head is None:
            raise usage(f"{folder} has no commit yet.", "Make a first commit: git add -A && git commit -m Start")
        if isinstance(request, api.DelegateReview) and request.base:
            await starting_point(git, request.base)
        delegation = Delegation(
            new_id(),
            "work" if isinstance(request, api.Delegate) else "review",
            str(git.folder),
            title_from(self._core.redactor.text(request.request)),
            now(),
        )
        if worker:
            return replace(delegation, parent=self._book.parent_for(worker))
        return replace(delegation, branch=branch, base=head)

    async def require_reach(self, folder: str, caller: CallerEnv, host: Start | None) -> None:
        if host:
            git = (await self._core.environments.of(caller)).git(existing_folder(folder))
            await require_within_reach(git, host, self._projects.all(), self._core.data.root)

    def require_candidate(self, work: Delegation, folder: str) -> None:
        view = self._book.view(work.id)
        if work.folder != folder:
            raise usage(f"{work.id} was delegated for {work.folder}, and not for {folder}.")
        if view.delegation.is_running:
            raise usage(f"{work.id} is still running.", "Wait for its end, then ask for the review.")
        if view.task is None:
            raise usage(f"{work.id} is a review, or work that no worker has begun, so it has no candidate.")

    async def policy(self, folder: str, caller: CallerEnv, worker: Holder | None) -> InForce:
        """Raises for an agent that may not delegate."""
        policy = await self._router.policy(folder, caller)
        if policy.routing.max_depth == 0:
            file = policy.project_file_of("routing.max_depth") or "config.toml"
            raise blocked(
                f"Delegation is turned off: max_depth is 0 under [routing] in {file}.", "Do the work yourself."
            )
        if worker:
            await self._offspring.require_allowed(worker, policy.routing.max_depth)
        return policy


def require_well_formed(request: Request) -> None:
    names = (request.key, request.folder, request.agent)
    if isinstance(request, api.Delegate):
        rules.require_sizes(request.request, names, request.checks, request.allowed)
        checked_commands(request.checks)
        checked_paths(request.allowed)
    else:
        rules.require_sizes(request.request, (*names, request.of, request.base, request.author))
    if not request.key:
        raise usage("The key is empty.", "Give each request a key of its own.")
    if not Path(request.folder).is_absolute():
        raise usage(f"{request.folder!r} is not an absolute path.", "Give the folder from the root.")
    if request.limits.passes == 0:
        raise usage("With no pass, the worker would do nothing.", "Ask for one or more, or leave it out.")
