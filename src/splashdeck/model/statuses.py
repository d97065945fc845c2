"""The word and the tone that every face gives a session, a task, a race or a plan."""

from typing import Literal

from splashdeck.model.attention import Need
from splashdeck.model.base import Record
from splashdeck.model.checks import Verdict
from splashdeck.model.plans import NodeState, WorkPlan
from splashdeck.model.races import RaceState
from splashdeck.model.sessions import Session
from splashdeck.model.tasks import Task

Tone = Literal["plain", "busy", "good", "warn", "bad"]
Status = Literal[
    # Under way.
    "setting_up", "starting", "working", "stopping", "verifying", "landing", "undoing",
    "racing", "judging", "drafting", "critiquing", "running", "joining",
    # At rest.
    "idle", "queued", "pending", "unverified", "cancelled", "ended", "lent", "will_resume", "archived",
    # It went well.
    "finished", "passed", "applied", "done",
    # It needs a look.
    "waiting", "permission", "question", "untrusted", "review", "suspect", "skipped", "blocked", "interrupted",
    "limit", "unpaid",
    # It went wrong.
    "failed", "gave_up", "checks_failed", "setup_failed", "pull",
]  # fmt: skip


class Look(Record, frozen=True):
    label: str
    tone: Tone


LOOKS: dict[Status, Look] = {
    "setting_up": Look("Setting up", "busy"),
    "starting": Look("Starting", "busy"),
    "working": Look("Working", "busy"),
    "stopping": Look("Stopping", "busy"),
    "verifying": Look("Verifying", "busy"),
    "landing": Look("Landing", "busy"),
    "undoing": Look("Undoing", "busy"),
    "racing": Look("Racing", "busy"),
    "judging": Look("Judging", "busy"),
    "drafting": Look("Drafting", "busy"),
    "critiquing": Look("Critiquing", "busy"),
    "running": Look("Running", "busy"),
    "joining": Look("Joining", "busy"),
    "idle": Look("Idle", "plain"),
    "queued": Look("Queued", "plain"),
    "pending": Look("Waiting", "plain"),
    "unverified": Look("Unverified", "plain"),
    "cancelled": Look("Stopped", "plain"),
    "ended": Look("Finished", "plain"),
    "lent": Look("In a terminal", "plain"),
    "will_resume": Look("Will resume", "plain"),
    "archived": Look("Archived", "plain"),
    "finished": Look("Finished", "good"),
    "passed": Look("Passed", "good"),
    "applied": Look("Landed", "good"),
    "done": Look("Done", "good"),
    "waiting": Look("Waiting for you", "warn"),
    "permission": Look("Asks for permission", "warn"),
    "question": Look("Has a question", "warn"),
    "untrusted": Look("Setup is not trusted", "warn"),
    "review": Look("Plan to review", "warn"),
    "suspect": Look("Suspect", "warn"),
    "skipped": Look("Skipped", "warn"),
    "blocked": Look("Blocked", "warn"),
    "interrupted": Look("Interrupted", "warn"),
    "limit": Look("Usage limit", "warn"),
    "unpaid": Look("Out of credit", "warn"),
    "failed": Look("Failed", "bad"),
    "gave_up": Look("Gave up", "bad"),
    "checks_failed": Look("Checks failed", "bad"),
    "setup_failed": Look("Setup failed", "bad"),
    "pull": Look("Pull request", "bad"),
}

OF_VERDICT: dict[Verdict, Status] = {
    "passed": "passed",
    "failed": "checks_failed",
    "suspect": "suspect",
    "unverified": "unverified",
}
OF_NEED: dict[Need, Status] = {
    "permission": "permission",
    "question": "question",
    "untrusted": "untrusted",
    "setup": "setup_failed",
    "limit": "limit",
    "failed": "failed",
    "blocked": "blocked",
    "checks": "checks_failed",
    "interrupted": "interrupted",
    "finished": "finished",
    "plan": "review",
    "pull": "pull",
}
OF_NODE: dict[NodeState, Status] = {
    "waiting": "pending",
    "running": "working",
    "joining": "joining",
    "done": "done",
    "suspect": "suspect",
    "failed": "failed",
    "skipped": "skipped",
}
OF_RACE: dict[RaceState, Status] = {
    "running": "racing",
    "judging": "judging",
    "finished": "ended",
    "cancelled": "cancelled",
    "interrupted": "interrupted",
}
_OF_SETUP: dict[str, Status] = {"running": "setting_up", "untrusted": "untrusted", "failed": "setup_failed"}


def task_status(task: Task, session: Session | None = None) -> Status:
    """The verdict alone, where the task came to its end."""
    if task.queued:
        return "undoing" if task.queued.stage == "undoing" else "landing"
    if task.is_running and session and session.state == "waiting":
        return "waiting"
    return OF_VERDICT[task.verdict] if task.state == "finished" else task.state


def session_status(session: Session, task: Task | None) -> Status:
    """The one thing most worth knowing. `task` is its latest."""
    if session.archived:
        return "archived"
    if session.lent:
        return "lent"
    if session.preparation and session.preparation.holds_agent:
        return _OF_SETUP[session.preparation.state]
    if session.limit and not (task and task.is_running):
        return "will_resume" if session.limit.resume else "unpaid" if session.limit.unpaid else "limit"
    # A turn that went wrong shows in the state, until the session is reconnected.
    if session.state != "idle":
        return session.state
    turn: Status = "cancelled" if session.outcome == "cancelled" else "idle"
    if task is None:
        return turn
    settled = None if task.is_running or task.queued else task.landing or task.verification
    has_gone_on = settled is not None and session.updated > settled.at
    return turn if has_gone_on and (turn == "cancelled" or task.landing) else task_status(task)


def plan_status(plan: WorkPlan, whole: Task | None) -> Status:
    """`whole` is the plan's latest task."""
    if plan.state == "finished" or plan.successor or (whole and (whole.landing or whole.queued)):
        return task_status(whole) if whole else "ended"
    return plan.state
