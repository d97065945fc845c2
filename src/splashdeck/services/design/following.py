"""Keeps a design session in step with its plan: it asks for a review, and is put away once that is done with."""

from typing import Any

from msgspec.structs import replace

from splashdeck.api.events import Event, PlanChanged, TaskChanged
from splashdeck.model.plans import WorkPlan
from splashdeck.model.problems import Problem
from splashdeck.model.turns import DAEMON_STOPPED
from splashdeck.services.core import Core
from splashdeck.services.landing.tidying import Tidying
from splashdeck.services.plans.book import PlanBook
from splashdeck.services.sessions.sessions import Sessions

CUT_OFF = replace(DAEMON_STOPPED, hint="")


async def follow_plans(core: Core, sessions: Sessions, book: PlanBook, tidying: Tidying) -> None:
    """From the daemon's start, where it also ends the rounds that a killed one had under way."""
    known, landed = {plan.id: (plan.state, plan.revision_count) for plan in book.all()}, set[str]()

    def on_event(event: Event) -> None:
        match event:
            case PlanChanged(plan) if plan.design in sessions.records:
                if known.get(plan.id) != (standing := (plan.state, plan.revision_count)):
                    known[plan.id] = standing
                    sessions.records[plan.design].note_plan(plan)
                    if plan.is_discarded and not sessions.records[plan.design].watchers:
                        core.background.start(tidying.put_away(plan.design, None))
            case TaskChanged(task) if task.state == "applied" and task.id not in landed:
                # By its worktree, since other checks make it another task.
                tree = sessions.find(task.session).worktree
                if tree and tree.plan and not tree.joins and tree.plan in book and (design := book[tree.plan].design):
                    landed.add(task.id)
                    if all(plan.terms for plan in book.all() if plan.design == design):
                        core.background.start(tidying.put_away(design, None))

    core.bus.listeners.add(on_event)
    for plan in book.all():
        if plan.state in ("drafting", "critiquing"):
            await book.change(plan.id, **after_round(plan, CUT_OFF))


def after_round(plan: WorkPlan, problem: Problem | None, *, by_user: bool = False) -> dict[str, Any]:
    """However it ended, the plan is left for review with what it had by then."""
    state = "review" if plan.revisions else "cancelled" if by_user else "interrupted"
    return {"state": state, "problem": problem, "critic_session": None}
