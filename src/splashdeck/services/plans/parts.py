"""One plan's tasks: starting one, going on with one, joining it to the plan's branch, and putting it away."""

import asyncio
import contextlib
from dataclasses import dataclass, field

from msgspec.structs import replace

from splashdeck.api.commands.landing import Apply
from splashdeck.git.repository import is_ancestor, resolve
from splashdeck.model.landing_rules import may_join
from splashdeck.model.plan_contracts import Result, for_part, may_defer, title_of
from splashdeck.model.plan_rules import node_key
from splashdeck.model.plans import PlannedTask, PlanNode, PlanTerms, WorkPlan
from splashdeck.model.problems import DeckError, failed
from splashdeck.model.repair import prompt_again, repair_prompt
from splashdeck.model.sessions import Session
from splashdeck.model.task_rules import is_resumable
from splashdeck.model.tasks import Progress, Task
from splashdeck.model.transcript import Message
from splashdeck.model.words import title_from
from splashdeck.services.core import Core
from splashdeck.services.landing.landing import Landing
from splashdeck.services.plans.book import PlanBook
from splashdeck.services.routing.router import Router
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.tasks.bench import bench_for
from splashdeck.services.tasks.contracts import Terms
from splashdeck.services.tasks.tasks import Tasks
from splashdeck.services.workspace import Workspace
from splashdeck.verify.checkout import Subject
from splashdeck.verify.trials import Runner

_TRYING_SECONDS = 600
"""For the run's checks on the base, where they may hang for want of the work."""


@dataclass
class Parts:
    core: Core
    sessions: Sessions
    tasks: Tasks
    landing: Landing
    router: Router
    book: PlanBook
    id: str
    caller: CallerEnv
    attended: bool = True
    _worktrees: asyncio.Lock = field(default_factory=asyncio.Lock)
    """So that tasks start in the plan's order, and git need not wait and retry at a worktree that is half made."""
    _trying: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def plan(self) -> WorkPlan:
        return self.book.given(self.id)

    @property
    def terms(self) -> PlanTerms:
        assert self.plan.terms
        return self.plan.terms

    def task_of(self, node: PlanNode) -> Task | None:
        """The latest in its worktree: a person may have handed the work on, or given it other checks."""
        if not (first := self.tasks.book.get(node.task or "")):
            return None
        folder = self._session(first).folder
        return next(self.tasks.book.where(lambda one: self.sessions.records[one.session].session.folder == folder))

    async def start(self, part: PlannedTask) -> Task:
        """From the plan's branch as it is now."""
        plan, terms = self.plan, self.terms
        contract = for_part(terms.contract, plan.blueprint, part, terms.deferred or (), await self._results(part))
        agent = part.agent.lower() if part.agent else contract.agent
        route = None if agent else await self.router.route(plan.folder, self.caller)
        contract = replace(contract, policy=contract.policy.asking_if(self.attended))
        async with self._worktrees:
            git = (await self.core.environments.of(self.caller, plan.project)).git(plan.folder)
            if not (tip := await resolve(git, f"refs/heads/{plan.branch}")):
                raise failed(f"The plan's branch, {plan.branch}, is gone.", "Put it back, and resume the plan.")
            wanted = Terms(
                replace(contract, base=tip), plan.folder, plan.branch, plan=plan.id, title=title_from(title_of(part))
            )
            return await self.tasks.start(
                wanted, agent or None, self.caller, key=node_key(plan.id, part.id), route=route
            )

    async def try_checks(self, part: PlannedTask) -> None:
        """A check of the run that fails on the base may need several tasks, so it cannot be asked of one."""
        contract = self.terms.contract
        if not (contract.checks and may_defer(self.plan.blueprint, part)):
            return
        async with self._trying:
            if self.terms.deferred is not None:
                return
            session, base = self._session(self.tasks.book[self.id]), contract.included or contract.base
            workspace = await Workspace.of(self.core, session, self.caller)
            bench = bench_for(self.core, self.sessions.records, session, workspace, contract, self.caller)
            until = asyncio.get_running_loop().time() + min(contract.limits.seconds, _TRYING_SECONDS)
            tree = await workspace.git.text("rev-parse", f"{base}^{{tree}}")
            subject = Subject(workspace.original, workspace.subfolder, base, tree, [], until)
            runner = Runner(
                bench, subject, contract.checks, (), lambda *step: self.tasks.book.show(self.id, Progress(*step))
            )
            clean = {
                run.result.command
                for run in await runner.on(tree, "Trying the checks on the base")
                if run.last.is_clean
            }
            deferred = tuple(check for check in contract.checks if check not in clean)
            await self.book.change(self.id, terms=replace(self.terms, deferred=deferred))

    async def go_on(self, id: str) -> None:
        """Take up a task that an earlier run left, where it was left. The whole's too."""
        session = self._session(self.tasks.book[id])
        await self.landing.tidying.wake(session.id, self.caller)
        if (task := await self.landing.wait(id)).landing:
            return
        with contextlib.suppress(DeckError):
            task = await self.tasks.book.observe(
                id, await (await Workspace.of(self.core, session, self.caller)).snapshot()
            )
        if is_resumable(task):
            await self.tasks.again.resume(id, self.caller, attended=self.attended)
            return
        async with self.tasks.guard(session.folder):
            if task.stale or not task.verification:
                task = await self.tasks.again.recheck(id, self.caller)
            if may_join(task) or task.verdict == "suspect" or task.state in ("cancelled", "interrupted"):
                return
            repair = task.verification and repair_prompt(task.verification)
            if prompt := repair or (id != self.id and prompt_again(task.contract.request)):
                policy = task.contract.policy.asking_if(self.attended)
                await self.tasks.again.go_on(id, prompt, self.caller, policy)

    async def join(self, id: str) -> None:
        """Work that the plan's branch has gained already, from another task, has nothing to join."""
        try:
            await self.landing.apply(Apply(id, resolve=True, keep=True), self.caller)
        except DeckError:
            task = self.tasks.book[id]
            if task.stale or task.problem or not task.verification or task.verification.changed:
                raise

    async def put_away(self, id: str) -> None:
        """A session's branch goes too, if the plan's holds all of it. Restoring the session makes that again."""
        session, tidying = self.sessions.find(id), self.landing.tidying
        if self.terms.keep or not (worktree := session.worktree):
            return
        has_landed = session.task and self.tasks.book[session.task].landing
        async with self._worktrees:
            await (tidying.after_landing if has_landed else tidying.put_away)(id, self.caller)
        git = (await self.core.environments.of(self.caller)).git(worktree.repository)
        tip = await resolve(git, ref := f"refs/heads/{worktree.branch}")
        if tip and self.sessions.find(id).archived and await is_ancestor(git, tip, f"refs/heads/{self.plan.branch}"):
            await git.attempt("update-ref", "-d", ref, tip)

    async def left_over(self) -> list[str]:
        """The sessions that an earlier run did not get to put away, or died in making."""
        done = (self.task_of(node) for node in self.plan.nodes if node.state == "done")
        found = [task.session for task in done if task and not self._session(task).archived]
        titles = {title_from(title_of(part)) for part in self.book[self.id].blueprint.tasks}
        for session in self.sessions.all():
            if session.worktree and session.worktree.target == self.plan.branch and not session.task:
                if owned := self.tasks.book.of(session.id):
                    await self.sessions.records[session.id].update(task=owned[-1].id)
                elif session.title in titles and not (session.opening or session.parent or session.archived):
                    found.append(session.id)
        return found

    async def _results(self, part: PlannedTask) -> list[Result]:
        nodes, results = {node.id: node for node in self.plan.nodes}, []
        for other in (other for other in self.plan.blueprint.tasks if other.id in part.depends_on):
            if task := self.task_of(nodes[other.id]):
                entries = reversed((await self.sessions.view(task.session)).page.entries)
                answer = next((one.text for one in entries if isinstance(one, Message) and one.role == "agent"), "")
                results.append(Result(other, task.verification.changed if task.verification else (), answer))
            else:
                results.append(Result(other))
        return results

    def _session(self, task: Task) -> Session:
        return self.sessions.records[task.session].session
