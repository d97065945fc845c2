"""One run of a plan: each task as its dependencies join, and then the checks of the whole."""

import asyncio
import contextlib
import time
from collections.abc import Coroutine
from typing import Any

from msgspec.structs import replace

from splashdeck.api.events import Event, TaskChanged
from splashdeck.model import plan_rules as rules
from splashdeck.model.base import now
from splashdeck.model.evidence import NodeEnded
from splashdeck.model.landing_rules import may_join
from splashdeck.model.plan_endings import fallen_short, standing, way_on
from splashdeck.model.plans import NodeState, PlannedTask, PlanNode, PlanState
from splashdeck.model.problems import DeckError, Problem
from splashdeck.model.task_rules import unchecked, work_is_kept
from splashdeck.model.tasks import Progress, Task
from splashdeck.model.turns import DAEMON_STOPPED
from splashdeck.services.faults import problem_from
from splashdeck.services.plans.parts import Parts
from splashdeck.services.plans.tally import Tally
from splashdeck.store.database import saved_later

_GRACE_SECONDS = 2
"""Agents report a turn's tokens as it ends, and such a turn is still checked and joined."""
_CANCELLED = Problem("failed", "It was cancelled.")


class PlanRun:
    def __init__(self, parts: Parts, *, apply: bool) -> None:
        self._parts = parts
        self._id = parts.id
        self._tasks = parts.tasks
        self._apply = apply
        self._tally = Tally(parts.tasks, parts.plan)
        self._at_once = parts.core.environments.config(parts.caller).settings.tasks.at_once
        self._jobs: dict[str | None, asyncio.Task[None]] = {}
        """By node. The whole's has None."""
        self._trying: set[asyncio.Task[None]] = set()
        self._tidying: list[asyncio.Task[None]] = []
        self._untidy: list[str] = []
        """Sessions. They wait for a task that is about to start, which they would hold up."""
        self._woken = asyncio.Event()
        self._halt: tuple[PlanState, Problem] | None = None
        self._excess: tuple[float, Problem] | None = None
        self._began = now()
        self.takes_more = True
        """It will still see a task that a person joins."""
        self._save(self._nodes, state="running", problem=None, resumable=False)
        self.done = parts.core.background.start(self._run())

    def wake(self) -> None:
        self._woken.set()

    def stop(self, *, by_user: bool) -> None:
        self._halt = self._halt or (("cancelled", _CANCELLED) if by_user else ("interrupted", DAEMON_STOPPED))
        self.wake()

    @property
    def _nodes(self) -> dict[str, PlanNode]:
        return {node.id: node for node in self._parts.plan.nodes}

    async def _run(self) -> None:
        listeners = self._parts.core.bus.listeners
        listeners.add(self._on_event)
        try:
            self._untidy += await self._parts.left_over()
            while self._start_ready():
                await self._rest()
            self.takes_more = False
            if rules.is_complete(self._parts.plan) and not self._halt:
                self._excess = None
                self._begin(None, self._check_whole())
                while self._jobs:
                    await self._rest()
        finally:
            await asyncio.gather(*self._tidying, return_exceptions=True)
            listeners.discard(self._on_event)
            await self._conclude()

    def _start_ready(self) -> bool:
        """Gives whether any is under way."""
        for node in self._nodes.values():
            if (
                node.state != "done"
                and node.id not in self._jobs
                and (task := self._parts.task_of(node))
                and task.landing
            ):
                self._end(node.id, "done", task)
        self._mind_limits()
        for part in () if self._halt or self._excess else rules.ready(self._parts.plan.blueprint, self._nodes):
            if len(self._jobs) < self._at_once:
                self._set(part.id, state="running", reason="", problem=None)
                self._begin(part.id, self._see_through(part))
        if all(node.task or node.state != "running" for node in self._nodes.values()):
            self._tidy()
        return bool(self._jobs)

    def _tidy(self) -> None:
        while self._untidy:
            self._tidying.append(asyncio.create_task(self._parts.put_away(self._untidy.pop())))

    def _begin(self, name: str | None, work: Coroutine[Any, Any, None]) -> None:
        async def guarded() -> None:
            try:
                await work
            except Exception as error:
                self._fail(name, self._parts.sessions.projects.explained(problem_from(error, f"Plan {self._id}")))
            finally:
                del self._jobs[name]
                self.wake()

        self._jobs[name] = asyncio.create_task(guarded())

    async def _rest(self) -> None:
        """Until something has changed. What must stop is told again and again, since it may be only beginning."""
        self._mind_limits()
        if self._halt or (self._excess and time.monotonic() > self._excess[0] + _GRACE_SECONDS):
            await asyncio.gather(*map(self._stop_job, self._jobs))
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(0.1 if self._halt else 0.5 if self._tally.has_limit else None):
                await self._woken.wait()
        self._woken.clear()

    def _mind_limits(self) -> None:
        if not self._halt and (late := self._tally.lateness()):
            self._halt = ("finished", late)
        if self.takes_more and not self._excess and (excess := self._tally.excess()):
            self._excess = (time.monotonic(), excess)

    async def _stop_job(self, name: str | None) -> None:
        task = self._tasks.book[self._id] if name is None else self._parts.task_of(self._nodes[name])
        for trying in self._trying if self._halt else ():
            trying.cancel()
        if task and (self._halt or task.state in ("queued", "working")):
            await self._parts.landing.cancel(task.id)
            await self._tasks.stop(task.id, by_user=not self._halt or self._halt[0] != "interrupted")

    async def _see_through(self, part: PlannedTask) -> None:
        parts, book = self._parts, self._tasks.book
        if task := parts.task_of(self._nodes[part.id]):
            await parts.go_on(task.id)
        else:
            await self._try_checks(part)
            if self._halt:
                return self._set(part.id, state="waiting")
            task = await parts.start(part)
            self._set(part.id, task=task.id)
            self._tidy()
        await self._tasks.wait(task.id)
        if (task := book[task.id]).landing:
            return self._end(part.id, "done", task)
        if task.state != "finished" and task.problem:
            raise DeckError(task.problem)
        if not may_join(task):
            return self._end(part.id, "suspect" if task.verdict == "suspect" else "failed", task, task.reason)
        if self._halt:
            return self._set(part.id, state="waiting")
        self._set(part.id, state="joining")
        try:
            await parts.join(task.id)
        except DeckError:
            if (task := book[task.id]).verdict != "suspect" or task.problem:
                raise
            return self._end(part.id, "suspect", task, task.reason)
        return self._end(part.id, "done", book[task.id])

    async def _try_checks(self, part: PlannedTask) -> None:
        self._trying.add(trying := asyncio.create_task(self._parts.try_checks(part)))
        await asyncio.wait([trying])
        self._trying.discard(trying)
        if not trying.cancelled():
            trying.result()

    async def _check_whole(self) -> None:
        parts, book = self._parts, self._tasks.book
        self._save(self._nodes, state="verifying")
        if (whole := book[self._id]).incomplete:
            async with self._tasks.guard(book.find(self._id)[0].folder):
                await book.write(replace(whole, incomplete=False))
                await self._tasks.again.recheck(self._id, parts.caller)
        else:
            await parts.go_on(self._id)
            await self._tasks.wait(self._id)

    def _fail(self, name: str | None, problem: Problem) -> None:
        if name is None:
            self._halt = self._halt or ("finished", problem)
            return
        task = self._parts.task_of(self._nodes[name])
        if self._halt or (self._excess and task and task.state == "cancelled"):
            self._set(name, state="waiting")
        else:
            self._end(name, "failed", task, problem.message, problem)

    def _end(
        self, id: str, state: NodeState, task: Task | None, reason: str = "", problem: Problem | None = None
    ) -> None:
        if state == "done" and task:
            reason = _how_joined(task)
            self._untidy.append(task.session)
        task_id = task.id if task else None
        self._tasks.book.put(self._tasks.book[self._id], NodeEnded(now(), id, task_id, state, reason))
        self._set(id, state=state, task=task_id, reason=reason, problem=problem)

    def _set(self, id: str, **fields: Any) -> None:
        nodes = self._nodes
        self._save(nodes | {id: replace(nodes[id], **fields)})

    def _save(self, nodes: dict[str, PlanNode], **fields: Any) -> None:
        plan = self._parts.plan
        plan = replace(plan, nodes=rules.with_skips(plan.blueprint, nodes), spent=self._tally.total, **fields)
        self._parts.book.put(plan)
        if (whole := self._tasks.book[self._id]).incomplete:
            progress = Progress(standing(plan), began=self._began)
            self._tasks.book.put(replace(unchecked(whole), state="working", progress=progress, problem=None))

    async def _conclude(self) -> None:
        parts, book = self._parts, self._tasks.book
        is_short = not rules.is_complete(parts.plan)
        state, problem = self._halt or ("finished", self._excess[1] if self._excess and is_short else None)
        plan, whole = replace(parts.plan, state=state, spent=self._tally.total), book[self._id]
        if problem and (whole.is_running or whole.problem or state == "finished"):
            hint = work_is_kept(whole) if state == "interrupted" else problem.hint
            problem = replace(problem, hint=f"{hint}\n{way_on(plan)}".strip())
            await book.halt(self._id, state if state in ("cancelled", "interrupted") else "failed", problem)
        elif is_short:
            whole = fallen_short(whole, plan, {n.id: task for n in plan.nodes if (task := parts.task_of(n))})
            problem = whole.problem or Problem("failed", whole.reason, way_on(plan))
            await book.conclude(whole)
        else:
            state, problem = "cancelled" if whole.state == "cancelled" else "finished", whole.problem
            if self._apply and not self._halt:
                parts.landing.apply_when_passed(self._id, parts.caller, keep=parts.terms.keep)
        resumable = rules.is_resumable(book[self._id])
        with saved_later():
            await parts.book.change(self._id, state=state, problem=problem, spent=plan.spent, resumable=resumable)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, TaskChanged) and event.task.plan == self._id:
            self._tally.see(event.task)


def _how_joined(task: Task) -> str:
    if not task.landing:
        return "Another task had made the same changes."
    if task.landing.accepted_suspect:
        return "It was suspect, and a person accepted it."
    return (
        ""
        if task.verdict == "passed"
        else "It had no check that could show its work, so it is checked only with the whole."
    )
