"""How sessions, times and folders are named in lists and in the status line."""

from datetime import datetime
from pathlib import PurePath
from typing import NamedTuple

from splashdeck.model.attention import Need
from splashdeck.model.base import now
from splashdeck.model.checks import Verdict
from splashdeck.model.plans import WorkPlan
from splashdeck.model.sessions import Session
from splashdeck.model.tasks import Task, TaskState


class Status(NamedTuple):
    label: str
    style: str


_FAILED, _INTERRUPTED = Status("Failed", "red"), Status("Interrupted", "yellow")
_LIMIT, _STOPPED = Status("Usage limit", "yellow"), Status("Stopped", "dim")
_CHECKS_FAILED = Status("Checks failed", "red")
IDLE = Status("Idle", "dim")
_STATES = {
    **{state: Status(state.title(), "cyan") for state in ("starting", "working", "stopping", "verifying")},
    **{state: Status(state.title(), "yellow") for state in ("blocked", "suspect")},
    **{state: Status(state.title(), "dim") for state in ("queued", "unverified")},
    "waiting": Status("Waiting for you", "yellow"),
    "failed": _FAILED,
    "interrupted": _INTERRUPTED,
    "cancelled": _STOPPED,
    "gave_up": Status("Gave up", "red"),
    "applied": Status("Landed", "green"),
    "passed": Status("Passed", "green"),
}
NEEDS: dict[Need, Status] = {
    "permission": Status("Asks for permission", "yellow"),
    "question": Status("Has a question", "yellow"),
    "untrusted": Status("Setup is not trusted", "yellow"),
    "setup": Status("Setup failed", "red"),
    "limit": _LIMIT,
    "failed": _FAILED,
    "blocked": _STATES["blocked"],
    "checks": _CHECKS_FAILED,
    "interrupted": _INTERRUPTED,
    "finished": Status("Finished", "green"),
    "plan": Status("Plan to review", "yellow"),
    "pull": Status("Pull request", "red"),
}
_OF_SETUP = {"running": Status("Setting up", "cyan"), "untrusted": NEEDS["untrusted"], "failed": NEEDS["setup"]}


def status_of(session: Session, task: Task | None) -> Status:
    """The one thing most worth knowing."""
    if session.archived:
        return Status("Archived", "dim")
    if session.lent:
        return Status("In a terminal", "cyan")
    if session.preparation and session.preparation.holds_agent:
        return _OF_SETUP[session.preparation.state]
    if session.limit and not (task and task.is_running):
        stopped = Status("Out of credit", "yellow") if session.limit.unpaid else _LIMIT
        return Status("Will resume", "dim") if session.limit.resume else stopped
    if session.state != "idle":
        return _STATES[session.state]
    turn = _STOPPED if session.outcome == "cancelled" else None
    if task is None:
        return turn or IDLE
    settled = task.landing or task.verification
    if settled and not task.is_running and session.updated > settled.at and (turn or task.landing):
        return turn or IDLE
    return task_status(task.state, task.verdict)


def task_status(state: TaskState, verdict: Verdict, *, asks: bool = False) -> Status:
    """The verdict alone, where the task came to its end."""
    if asks or state != "finished":
        return _STATES["waiting" if asks else state]
    return _CHECKS_FAILED if verdict == "failed" else _STATES[verdict]


def plan_status(plan: WorkPlan, whole: Task | None) -> Status:
    """`whole` is the plan's latest task."""
    if plan.state == "finished" or plan.successor:
        return task_status(whole.state, whole.verdict) if whole else Status("Finished", "dim")
    if plan.state == "review":
        return NEEDS["plan"]
    return Status(plan.state.title(), "cyan") if plan.is_running else _STATES[plan.state]


def title_of(session: Session) -> str:
    return session.title or "New session"


def elapsed(since: datetime) -> str:
    minutes, seconds = divmod(max(int((now() - since).total_seconds()), 0), 60)
    if minutes >= 60:
        return f"{minutes // 60}h {minutes % 60:02}m"
    return f"{minutes}m {seconds:02}s" if minutes else f"{seconds}s"


def when(time: datetime) -> str:
    """A time of day or a date, which unlike an age stays true with no timer."""
    local, today = time.astimezone(), now().astimezone()
    if local.date() == today.date():
        return f"{local:%H:%M}"
    return f"{local:%b %d}" if local.year == today.year else f"{local:%b %Y}"


def at_home(folder: str, home: str) -> str:
    path = PurePath(folder)
    return str("~" / path.relative_to(home)) if home.strip("/") and path.is_relative_to(home) else folder


def counted(count: int, one: str, many: str) -> str:
    return f"{count} {one if count == 1 else many}"
