"""The plans' stored facts. Each change is redacted, saved and announced here, and nowhere else."""

import asyncio
from typing import Any

from msgspec.structs import replace

from splashdeck.api.events import Event, PlanChanged, PlanDeleted, SessionChanged, SessionDeleted
from splashdeck.model.ids import complete
from splashdeck.model.plan_rules import in_brief
from splashdeck.model.plans import Revision, WorkPlan
from splashdeck.services.core import Core
from splashdeck.services.tasks.book import TaskBook
from splashdeck.store.plans import save_plan
from splashdeck.store.store import Written


class PlanBook:
    def __init__(self, core: Core, tasks: TaskBook, saved: list[WorkPlan]) -> None:
        self._core = core
        self._tasks = tasks
        self._plans = {plan.id: plan for plan in saved}
        self._given: dict[str, WorkPlan] = {}
        self._changed = asyncio.Event()
        core.bus.listeners.add(self._on_event)

    def __contains__(self, id: str | None) -> bool:
        return id in self._plans

    def __getitem__(self, id: str) -> WorkPlan:
        return self._plans[id]

    @property
    def is_busy(self) -> bool:
        return any(plan.is_running for plan in self._plans.values())

    def all(self) -> tuple[WorkPlan, ...]:
        return tuple(reversed(self._plans.values()))

    def find(self, id: str) -> WorkPlan:
        return self._plans[complete(id, self._plans, "plan", "splashdeck plans list")]

    def being_designed(self, id: str) -> WorkPlan | None:
        """The one plan that `id` begins, if a drafter or a critic is at work on it, and no task could be meant."""
        found = [plan for plan in self._plans.values() if id and plan.id.startswith(id)]
        is_alone = len(found) == 1 and not any(task.startswith(id) for task in self._tasks.headings)
        return found[0] if is_alone and found[0].state in ("drafting", "critiquing") else None

    def given(self, id: str) -> WorkPlan:
        """With its secrets, where this daemon knows them. It is for running, and never for a client."""
        return self._given.get(id) or self._plans[id]

    async def write(self, plan: WorkPlan) -> WorkPlan:
        saved, plan = self.put(plan), self[plan.id]
        if saved:
            await saved
        return plan

    async def change(self, id: str, **fields: Any) -> WorkPlan:
        return await self.write(replace(self.given(id), **fields))

    def put(self, plan: WorkPlan) -> Written | None:
        """It holds at once, and is stored soon."""
        before, given = self._plans.get(plan.id), self._given.get(plan.id)
        if before and given:
            plan = replace(plan, revisions=tuple(_with_secrets(one, before, given) for one in plan.revisions))
        # A plan may be large, and its nodes change often.
        known = before.revisions if before and given and given.revisions == plan.revisions else None
        revisions = known or tuple(map(self._redacted, plan.revisions))
        stored = replace(self._core.redactor.record(replace(plan, revisions=())), revisions=revisions)
        self._given[plan.id] = plan
        if stored == before:
            return None
        self._plans[plan.id] = stored
        self._announce(PlanChanged(in_brief(stored)))
        return save_plan(self._core.store.database, stored)

    async def settled(self, id: str) -> None:
        """Returns once it is no longer running, or is gone."""
        while id in self and self[id].is_running:
            await self._changed.wait()

    def follow_checks(self, id: str) -> None:
        if id in self._tasks and (latest := self._tasks.find(id)[0].task) not in (None, id, self[id].successor):
            self.put(replace(self.given(id), successor=latest, resumable=False, problem=None))

    def _redacted(self, revision: Revision) -> Revision:
        """Ids are never masked, so neither are the dependencies that name them."""
        masked = self._core.redactor.record(revision)
        pairs = zip(masked.blueprint.tasks, revision.blueprint.tasks, strict=True)
        tasks = tuple(replace(task, depends_on=given.depends_on) for task, given in pairs)
        return replace(masked, blueprint=replace(masked.blueprint, tasks=tasks))

    def _announce(self, event: Event) -> None:
        self._core.bus.publish(event)
        self._changed.set()
        self._changed = asyncio.Event()

    def _on_event(self, event: Event) -> None:
        if isinstance(event, SessionChanged) and (tree := event.session.worktree) and tree.plan and tree.plan in self:
            self.follow_checks(tree.plan)
        if not isinstance(event, SessionDeleted):
            return
        for plan in self.all():
            if plan.id not in self._tasks if plan.terms else plan.design == event.session:
                del self._plans[plan.id]
                self._given.pop(plan.id, None)
                self._announce(PlanDeleted(plan.id))
            else:
                nodes = (
                    replace(n, task=None, reason="") if n.task and n.task not in self._tasks else n for n in plan.nodes
                )
                design = None if plan.design == event.session else plan.design
                if (design, kept := tuple(nodes)) != (plan.design, plan.nodes):
                    self.put(replace(self.given(plan.id), design=design, nodes=kept))


def _with_secrets(revision: Revision, stored: WorkPlan, given: WorkPlan) -> Revision:
    """A change that was made to the redacted copy loses none."""
    for masked, whole in zip(stored.revisions, given.revisions, strict=True):
        if (masked.number, masked.blueprint) == (revision.number, revision.blueprint):
            return replace(revision, blueprint=whole.blueprint)
    return revision
