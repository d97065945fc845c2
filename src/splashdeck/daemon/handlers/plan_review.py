"""Carries out `api.commands.plan_review`."""

from splashdeck.api.commands import plan_review as api
from splashdeck.daemon.caller import Caller
from splashdeck.daemon.deck import Deck
from splashdeck.daemon.handlers import handles
from splashdeck.model.base import new_id, now
from splashdeck.model.plan_changes import ChangedPart, changes_between
from splashdeck.model.plan_files import read_blueprint
from splashdeck.model.plan_places import PlanFault, fault_in
from splashdeck.model.plans import Revision, WorkPlan
from splashdeck.model.problems import usage
from splashdeck.services.agents.catalogue import catalogue


@handles
async def open_plan(deck: Deck, command: api.OpenPlan, caller: Caller) -> WorkPlan:
    around = await deck.core.environments.of(caller.env)
    first = Revision(1, now(), read_blueprint(command.text, catalogue(around.config)))
    project = await deck.projects.add(command.folder, caller.env)
    return await deck.plans.book.write(WorkPlan(new_id(), project.id, project.folder, first.at, "review", (first,)))


@handles
async def check_plan(deck: Deck, command: api.CheckPlan, caller: Caller) -> PlanFault | None:
    return fault_in(command.text, catalogue((await deck.core.environments.of(caller.env)).config))


@handles
async def get_changes(deck: Deck, command: api.GetPlanChanges, caller: Caller) -> tuple[ChangedPart, ...]:
    plan = deck.plans.book.find(command.id)
    if not 1 < command.revision <= len(plan.revisions):
        raise usage(f"Plan {plan.id} has no revision {command.revision} that follows another.")
    return changes_between(*(one.blueprint for one in plan.revisions[command.revision - 2 : command.revision]))
