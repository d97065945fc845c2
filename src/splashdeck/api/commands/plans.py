"""Running plans. `work/cancel`, `work/apply`, `tasks/explain` and the diff take a plan's id too."""

from splashdeck.api.commands import Command
from splashdeck.api.commands.tasks import CreateTask
from splashdeck.model.base import Record
from splashdeck.model.plans import Blueprint, WorkPlan
from splashdeck.model.problems import Problem
from splashdeck.model.tasks import Contract, Limits


class ListPlans(Command[tuple[WorkPlan, ...]], frozen=True):
    """Newest first, each with its last revision alone. `plans/get` has them all."""

    method = "plans/list"


class GetPlan(Command[WorkPlan], frozen=True):
    method = "plans/get"
    id: str
    wait: bool = False
    """Answer only when it is no longer running, and any landing that was asked for is over."""


class TaskTerms(Record, frozen=True):
    id: str
    wave: int
    """From 1: the length of its longest chain of dependencies."""
    agent: str
    checks: tuple[str, ...]
    may_defer: bool
    """They are the run's, and those that fail on the base will wait for the whole."""


class PlanPreview(Record, frozen=True):
    blueprint: Blueprint
    tasks: tuple[TaskTerms, ...]
    whole: Contract
    checks: tuple[str, ...]
    """The whole's, which are all that are run but for hidden ones and setup."""
    limits: Limits
    """Of each task."""
    is_routed: bool
    """The tasks that name no agent get the best worker as each starts. They show the present one."""
    blocked: Problem | None = None
    """Set if approval needs an override."""
    caution: str = ""
    """To be shown with the checks."""


class PreviewPlan(Command[PlanPreview], frozen=True):
    """What running a stored plan, or else the file in `text`, would do. It makes nothing."""

    method = "plans/preview"
    terms: CreateTask
    id: str = ""
    text: str = ""


class RunPlan(Command[WorkPlan], frozen=True):
    """Runs a plan's file."""

    method = "plans/run"
    text: str
    terms: CreateTask
    """For every task. Its request is not used."""


class ApprovePlan(Command[WorkPlan], frozen=True):
    """Runs the revision that the user has before them, which must be the last."""

    method = "plans/approve"
    id: str
    revision: int
    terms: CreateTask
    override: bool = False
    """Run it although its critique blocks it, or it has none."""


class ResumePlan(Command[WorkPlan], frozen=True):
    """Goes on with the tasks that are not done."""

    method = "plans/resume"
    id: str
    apply: bool | None = None
    """With None, it lands if that was asked for before it stopped."""
    attended: bool = True
