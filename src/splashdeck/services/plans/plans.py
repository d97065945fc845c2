"""The door to plans: starting, stopping and resuming one. What runs them is loaded when one first runs."""

import asyncio
from typing import TYPE_CHECKING

from msgspec.structs import replace

from splashdeck.api.commands.plans import ApprovePlan, PlanPreview, PreviewPlan, ResumePlan, RunPlan
from splashdeck.api.commands.tasks import CreateTask
from splashdeck.model import plan_rules as rules
from splashdeck.model.base import new_id, now
from splashdeck.model.ids import complete
from splashdeck.model.plan_endings import way_on
from splashdeck.model.plans import Blueprint, PlanNode, Revision, WorkPlan
from splashdeck.model.problems import DeckError, usage
from splashdeck.model.task_rules import on_pass_of, work_is_kept
from splashdeck.model.tasks import Task
from splashdeck.model.turns import DAEMON_STOPPED
from splashdeck.services.core import Core
from splashdeck.services.landing.landing import Landing
from splashdeck.services.plans.book import PlanBook
from splashdeck.services.routing.router import Router
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import CallerEnv, require_person
from splashdeck.services.tasks.contracts import Terms
from splashdeck.services.tasks.tasks import Tasks
from splashdeck.services.workspace import require_folder
from splashdeck.system.redaction import MASK

if TYPE_CHECKING:
    from splashdeck.services.plans.run import PlanRun


class Plans:
    def __init__(
        self, core: Core, sessions: Sessions, tasks: Tasks, landing: Landing, router: Router, book: PlanBook
    ) -> None:
        self._core = core
        self._sessions = sessions
        self._tasks = tasks
        self._landing = landing
        self._router = router
        self.book = book
        self._runs: dict[str, PlanRun] = {}
        self._closing = False

    def named(self, id: str) -> str | None:
        """The plan that has been started, and that a task's id or its start names."""
        try:
            id = self._tasks.book.complete(id)
        except DeckError:
            return None
        return id if id in self.book else None

    async def get(self, id: str, *, wait: bool) -> WorkPlan:
        id = self.book.find(id).id
        if wait:
            await self.book.settled(id)
            if id in self._tasks.book:
                await self._landing.wait(id)
        return self.book.find(id)

    async def preview(self, command: PreviewPlan, caller: CallerEnv) -> PlanPreview:
        from splashdeck.services.plans.terms import draw_up, preview_of

        plan, wanted, problem = self.book.find(command.id) if command.id else None, command.terms, None
        if plan:
            try:
                rules.require_approvable(plan, len(plan.revisions) and plan.revisions[-1].number, override=False)
            except DeckError as error:
                if (problem := error.problem).kind != "blocked":
                    raise
            wanted = _as_designed(plan, wanted)
        blueprint = plan.blueprint if plan else _read(command.text)
        drawn = await draw_up(
            self._core,
            self._tasks,
            blueprint,
            wanted,
            caller,
            drafted=rules.drafted_checks(plan) if plan else (),
            dry=True,
        )
        preview = preview_of(blueprint, drawn, rules.drafted_facts(plan) if plan else ())
        return self._core.redactor.record(replace(preview, blocked=problem))

    async def run(self, command: RunPlan, caller: CallerEnv) -> WorkPlan:
        async with self._tasks.guard(f"key {command.terms.key}"):
            if known := await self._tasks.made_for(command.terms.key):
                return self.book.find(known.id)
            revisions = (Revision(1, now(), _read(command.text)),)
            return await self._start(
                WorkPlan(new_id(), "", command.terms.folder, now(), "review", revisions), command.terms, caller
            )

    async def approve(self, command: ApprovePlan, caller: CallerEnv) -> WorkPlan:
        id = self.book.find(command.id).id
        require_person(caller, "approve a plan", kind="blocked")
        async with self._tasks.guard(f"key {command.terms.key}"), self._tasks.guard(f"plan {id}"):
            if (known := await self._tasks.made_for(command.terms.key)) and known.id == id:
                return self.book[id]
            rules.require_approvable(plan := self.book.given(id), command.revision, override=command.override)
            if MASK in str(plan.blueprint):
                raise usage("The plan held a secret, which was not stored.", f"Run: splashdeck plans edit {id}")
            if rules.needs_override(last := plan.revisions[-1]):
                plan = replace(plan, revisions=(*plan.revisions[:-1], replace(last, overridden=now())))
            # From here on, nothing can revise it.
            before = self.book.given(id)
            self.book.put(replace(before, state="running"))
            try:
                return await self._start(plan, _as_designed(plan, command.terms), caller)
            except BaseException:
                if id in self.book and id not in self._runs:
                    self.book.put(before)
                raise

    async def resume(self, command: ResumePlan, caller: CallerEnv, *, retry: bool = True) -> WorkPlan:
        """Without `retry`, what failed stays so."""
        id = self.book.find(command.id).id
        async with self._tasks.guard(f"plan {id}"):
            if (run := self._runs.get(id)) and not self.book[id].is_running:
                await asyncio.wait([run.done])  # its end is being stored
            plan = self.book.given(id)
            if not plan.terms:
                raise usage(f"Plan {id} has not been started.", f"Run: splashdeck plans show {id}")
            session, whole = self._tasks.book.require(id)
            on_pass = on_pass_of(command.apply, before=whole.on_pass)
            rules.require_resumable(plan, whole, session.task, lands=on_pass != "wait")
            await self._landing.tidying.wake(session.id, caller)
            require_folder(self._sessions.find(session.id))
            self._sessions.require_quiet_folder(session.id)
            self._require_no_secret(plan)
            await self._tasks.contracts.require_runnable(await self._tasks.contracts.of(whole), id, caller)
            await self._tasks.contracts.require_runnable(plan.terms.contract, id, caller)
            again = ("failed", "suspect") if retry else ()
            nodes = (
                replace(n, state="waiting", reason="", problem=None) if n.state in again else n
                for n in self.book[id].nodes
            )
            self.book.put(replace(self.book.given(id), nodes=tuple(nodes)))
            self._begin(id, caller, apply=on_pass != "wait", attended=command.attended)
            self._tasks.book.put(replace(self._tasks.book[id], on_pass=on_pass))
            return self.book[id]

    async def go_on_after(self, joined: Task, caller: CallerEnv) -> None:
        """A person has applied a task. If that was onto a plan's branch, the plan goes on."""
        worktree = self._sessions.find(joined.session).worktree
        if not (worktree and worktree.joins and (id := worktree.plan) and id in self.book):
            return None
        if run := self._runs.get(id):
            if run.takes_more:
                return run.wake()
            await asyncio.wait([run.done])
        plan = self.book[id]
        if plan.state == "finished" and not any(node.task == joined.id and node.state == "done" for node in plan.nodes):
            try:
                await self.resume(ResumePlan(id, attended=caller is None), caller, retry=False)
            except DeckError as error:
                if not self.book[id].is_running:
                    await self.book.change(id, problem=error.problem)
        return None

    async def cancel(self, id: str) -> bool:
        """Stop the plan that an id, a key or its own session names, if any. Gives whether it was running."""
        try:
            _, task = self._tasks.book.find(await self._tasks.id_for(id))
        except DeckError:
            return False
        if not (task and (run := self._runs.get(task.id))):
            return False
        run.stop(by_user=True)
        await asyncio.wait([run.done])
        return True

    async def discard(self, id: str) -> bool:
        """Cancel a plan that waits for review, if the id names one."""
        prefix = id.strip().lower()
        if not (prefix and any(plan.state == "review" and plan.id.startswith(prefix) for plan in self.book.all())):
            return False
        known = {*(plan.id for plan in self.book.all()), *self._tasks.book.headings, *self._sessions.records}
        await self.book.change(complete(id, known, "plan, task or session", "splashdeck status"), state="cancelled")
        return True

    def close(self) -> None:
        """Each then stops its own tasks."""
        self._closing = True
        for run in self._runs.values():
            run.stop(by_user=False)

    async def recover(self) -> None:
        for id in [plan.id for plan in self.book.all()]:
            self.book.follow_checks(id)
            if (plan := self.book[id]).state not in ("running", "verifying"):
                continue
            if not (plan.terms and plan.id in self._tasks.book):
                await self.book.change(plan.id, state="review", terms=None, nodes=(), problem=DAEMON_STOPPED)
                continue
            nodes = tuple([await self._recovered(plan, node) for node in plan.nodes])
            plan = replace(plan, state="interrupted", nodes=nodes, resumable=True)
            whole = self._tasks.book[plan.id]
            problem = replace(DAEMON_STOPPED, hint=f"{work_is_kept(whole)} {way_on(plan)}")
            if whole.incomplete:
                await self._tasks.book.write(replace(whole, state="interrupted", problem=problem))
            session = self._sessions.records[whole.session]
            await session.update(task=session.session.task or plan.id)
            await self.book.write(replace(plan, problem=problem))

    async def _recovered(self, plan: WorkPlan, node: PlanNode) -> PlanNode:
        if node.state not in ("running", "joining"):
            return node
        task = None if node.task else await self._core.store.task_with_key(rules.node_key(plan.id, node.id))
        return replace(node, state="waiting", task=task.id if task else node.task)

    async def _start(self, plan: WorkPlan, wanted: CreateTask, caller: CallerEnv) -> WorkPlan:
        from splashdeck.model.plan_contracts import for_whole
        from splashdeck.services.plans.terms import draw_up

        terms, route = await draw_up(
            self._core, self._tasks, plan.blueprint, wanted, caller, drafted=rules.drafted_checks(plan)
        )
        whole = Terms(for_whole(terms.contract, plan.blueprint), wanted.folder, wanted.base, plan=plan.id)
        session, task, agreed = await self._tasks.prepare(
            whole, terms.contract.agent or None, caller, route=route, id=plan.id
        )
        assert session.worktree
        nodes, branch = tuple(PlanNode(part.id) for part in plan.blueprint.tasks), session.worktree.branch
        plan = replace(plan, project=session.project, state="running", nodes=nodes, branch=branch, terms=terms)
        # Nothing yields from here until it runs. The store writes in this order.
        saved = [
            self.book.put(plan),
            self._tasks.book.put(replace(task, incomplete=True, on_pass=on_pass_of(wanted.apply)), agreed, wanted.key),
            self._sessions.records[session.id].update(task=task.id),
        ]
        self._begin(plan.id, caller, apply=wanted.apply, attended=True)
        await asyncio.gather(*filter(None, saved))
        return self.book[plan.id]

    def _begin(self, id: str, caller: CallerEnv, *, apply: bool, attended: bool) -> None:
        from splashdeck.services.plans.parts import Parts
        from splashdeck.services.plans.run import PlanRun

        parts = Parts(
            self._core, self._sessions, self._tasks, self._landing, self._router, self.book, id, caller, attended
        )
        run = self._runs[id] = PlanRun(parts, apply=apply)
        run.done.add_done_callback(lambda _: self._runs.pop(id))
        if self._closing:
            run.stop(by_user=False)

    def _require_no_secret(self, plan: WorkPlan) -> None:
        """The daemon that started it had them in memory."""
        unstarted = {node.id for node in plan.nodes if node.task is None and node.state != "done"}
        for task in () if plan.id in self._tasks.contracts.given else plan.blueprint.tasks:
            if task.id in unstarted and MASK in task.prompt:
                hint = f"Run the tasks that are left as a new plan, with --base {plan.branch}."
                raise usage(f"The prompt of {task.id} held a secret, which was not stored.", hint)


def _as_designed(plan: WorkPlan, asked: CreateTask) -> CreateTask:
    agent = asked.agent or (None if asked.pipeline.cast.write.agent else plan.writer or None)
    return replace(asked, folder=plan.folder, base=asked.base or plan.base, agent=agent)


def _read(text: str) -> Blueprint:
    from splashdeck.model.plan_files import read_blueprint

    return read_blueprint(text)
