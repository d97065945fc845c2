"""What can be done about a session, a task, a race or a plan, which every face offers alike."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from msgspec import field
from msgspec.structs import replace

from splashdeck.model import plan_rules, task_rules
from splashdeck.model.acceptance import has_checks
from splashdeck.model.base import Record
from splashdeck.model.plans import WorkPlan
from splashdeck.model.problems import Problem
from splashdeck.model.races import Race
from splashdeck.model.sessions import Session
from splashdeck.model.statuses import OF_RACE, Status, plan_status, session_status, task_status
from splashdeck.model.tasks import Task

TaskAct = Literal["cancel", "pick", "restore", "resume", "verify", "send_back", "land", "undo"]
PlanAct = Literal["cancel", "approve", "revise", "critique", "edit", "discard"]
OwnChecks = Literal["needed", "wanted"]
"""Whether to ask the user for checks: it has none at all, or those that it has could prove nothing."""


class SessionStanding(Record, frozen=True):
    status: Status
    instead: str = ""
    """Set where none of its work will land: what becomes of that."""
    resume_lands: bool = False
    """A resume after its usage limit also lands the work, if that passes."""


class TaskStanding(Record, frozen=True):
    status: Status
    acts: tuple[TaskAct, ...]
    primary: TaskAct | None = None
    """The act that a face puts forward."""
    obstacle: str = ""
    """Why it cannot land as it stands, once it is at rest."""
    instead: str = ""
    """Set where the user neither lands it nor takes it back: what becomes of its work."""
    own_checks: OwnChecks | None = None
    attempt: int | None = None
    """Its number in its race, where its agent has several attempts there."""


class PlanStanding(Record, frozen=True):
    status: Status
    acts: tuple[PlanAct, ...] = ()
    """None once it has been started. Those of its latest task then apply."""
    primary: PlanAct | None = None
    objection: Problem | None = None
    """What an approval would have to override."""


class RaceStanding(Record, frozen=True):
    status: Status
    acts: tuple[Literal["cancel", "resume"], ...] = ()
    """On all its attempts at once."""


class Standings(Record, frozen=True):
    """By id, for a face that cannot call these rules. They are never stored."""

    sessions: dict[str, SessionStanding] = field(default_factory=dict)
    tasks: dict[str, TaskStanding] = field(default_factory=dict)
    plans: dict[str, PlanStanding] = field(default_factory=dict)
    races: dict[str, RaceStanding] = field(default_factory=dict)


def session_standing(session: Session, task: Task | None) -> SessionStanding:
    """`task` is its latest."""
    lands = bool(session.limit and task and task.on_pass != "wait" and not task.plan and task_rules.is_cut_off(task))
    return SessionStanding(session_status(session, task), _instead(session), lands)


def task_standing(
    task: Task, session: Session, plan: WorkPlan | None = None, rivals: Sequence[Task] = ()
) -> TaskStanding:
    """`plan` is the one that it belongs to, and `rivals` are those of its race."""
    alike = [one for one in rivals if one.contract.agent == task.contract.agent and one.id != task.id]
    attempt = 1 + sum(one.created < task.created for one in alike) if alike else None
    return replace(_of_task(task, session, plan, rivals), attempt=attempt)


def _of_task(task: Task, session: Session, plan: WorkPlan | None, rivals: Sequence[Task]) -> TaskStanding:
    status, instead = task_status(task, session), _instead(session, has_landed=task.landing is not None)
    is_whole = task.plan == task.id
    is_decided = task.landing is not None or any(rival.landing for rival in rivals)
    pick: tuple[TaskAct, ...] = ("pick",) if task.race and not is_decided else ()
    if task.is_running or task.queued or (is_whole and plan and plan.is_running):
        return TaskStanding(status, ("cancel", *pick), instead=instead)
    if task.landing:
        return TaskStanding(status, () if instead else ("undo",), instead=instead)
    if session.task != task.id:
        return TaskStanding(status, pick, None, "It has since been given other checks.", instead)
    if session.archived and not session.archived.tidied:
        return TaskStanding(status, (*pick, "restore"), None, "Its session is archived.", instead)
    obstacle = "Another attempt has landed." if is_decided else _obstacle(task)
    acts = (*pick, *_ways_on(task, lands=not (obstacle or instead)))
    return TaskStanding(status, acts, _primary(task, session, acts), obstacle, instead, own_checks(task))


def own_checks(task: Task) -> OwnChecks | None:
    contract = task.contract
    if not has_checks(contract):
        return "needed"
    are_others = contract.checks and set(contract.checks) <= {*contract.drafted, *contract.guards}
    return "wanted" if are_others and task.verdict == "unverified" and not task.stale else None


def plan_standing(plan: WorkPlan, whole: Task | None) -> PlanStanding:
    """`whole` is the plan's latest task."""
    status = plan_status(plan, whole)
    if plan.state != "review" or not plan.revisions:
        return PlanStanding(status, ("cancel",) if plan.is_running and not plan.terms else ())
    last = plan.revisions[-1]
    acts: tuple[PlanAct, ...] = ("approve", "edit", "revise" if plan.design else "discard")
    if last.critique is None:
        return PlanStanding(status, (*acts, "critique"), "critique", plan_rules.objection(last))
    if objection := plan_rules.objection(last):
        return PlanStanding(status, acts, "revise" if plan.design else "edit", objection)
    return PlanStanding(status, acts, "approve")


def race_standing(race: Race, attempts: Iterable[Task]) -> RaceStanding:
    if race.is_running:
        return RaceStanding(OF_RACE[race.state], ("cancel",))
    is_open = race.is_cut_off and not any(task.landing for task in attempts)
    return RaceStanding(OF_RACE[race.state], ("resume",) if is_open else ())


def _instead(session: Session, *, has_landed: bool = False) -> str:
    if not (worktree := session.worktree):
        return "Made in place: there is nothing to land."
    if worktree.pull and not worktree.target:
        return "It goes to its pull request by a push, from the session's review."
    return "It has joined its plan, which lands as a whole." if worktree.joins and has_landed else ""


def _obstacle(task: Task) -> str:
    if task.incomplete:
        return "Some tasks of the plan are not done."
    return "" if task.verdict in ("passed", "suspect") else "Work can land once its checks have passed."


def _ways_on(task: Task, *, lands: bool) -> Iterator[TaskAct]:
    if plan_rules.is_resumable(task) if task.plan == task.id else task_rules.is_resumable(task):
        yield "resume"
    if not task.incomplete:
        yield "verify"
    if task.refusal and task.refusal.cause in ("conflict", "combination"):
        yield "send_back"
    if lands:
        yield "land"


def _primary(task: Task, session: Session, acts: tuple[TaskAct, ...]) -> TaskAct | None:
    """Never what overrides a doubt, and nothing while a refusal has ways out of its own."""
    if task.refusal:
        return None
    if "land" in acts and task.verdict == "passed" and session.worktree and session.worktree.target:
        return "land"
    return "resume" if "resume" in acts else None
