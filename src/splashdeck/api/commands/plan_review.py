"""What a person needs in order to judge a plan before it runs."""

from splashdeck.api.commands import Command
from splashdeck.model.plan_changes import ChangedPart
from splashdeck.model.plan_places import PlanFault
from splashdeck.model.plans import WorkPlan


class OpenPlan(Command[WorkPlan], frozen=True):
    """Stores a plan's file for review. Nothing runs until `plans/approve`."""

    method = "plans/open"
    folder: str
    text: str


class CheckPlan(Command[PlanFault | None], frozen=True):
    """The first fault of a plan's text. It stores nothing."""

    method = "plans/check"
    text: str


class GetPlanChanges(Command[tuple[ChangedPart, ...]], frozen=True):
    """From the revision before this one."""

    method = "plans/changes"
    id: str
    revision: int
