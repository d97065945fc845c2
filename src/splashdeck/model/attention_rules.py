"""When a session comes to need the user, and when it ceases to.

Only a change raises an item, never a standing state. So one that was dismissed stays away, and old sessions raise none.
"""

from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from splashdeck.model.attention import SETUP_STOPPED, Attention, Need, NextStep
from splashdeck.model.controls import Queue
from splashdeck.model.limits import UsageLimit
from splashdeck.model.plan_rules import blocking
from splashdeck.model.plans import WorkPlan
from splashdeck.model.preparation import PROJECT_FILE
from splashdeck.model.sessions import Session
from splashdeck.model.task_rules import is_resumable
from splashdeck.model.tasks import Task
from splashdeck.model.transcript import Permission, Request
from splashdeck.model.words import shown_time, title_from

_TEXT_CHARS = 200
_IN_TURN = ("working", "waiting", "stopping")
_OF_TASK = ("recheck", "resume")
_DOWN = ("failed", "interrupted")
_OF_SETUP = ("untrusted", "setup")


class Circumstances(NamedTuple):
    """What bears on a change to a session, and is no part of it."""

    turn_ended: bool = False
    asking: bool = False
    """A request waits for an answer."""
    in_task: bool = False
    """The turn is a task's attempt, so the task will tell how it went."""
    queued: bool = False
    """Another prompt is about to be sent."""
    attended: bool = False
    """A command is waiting to print the outcome."""


def after_change(before: Session, after: Session, given: Circumstances, at: datetime) -> Attention | None:
    item = before.attention
    if after.archived:
        return None
    if item and item.entry is not None:
        if given.asking:
            return item
        item = None
    if _setup_state(after) != _setup_state(before) and (raised := _of_setup(after, at)):
        return raised
    if item and _is_over(item, before, after):
        item = None
    if given.in_task:
        return item
    if given.turn_ended and before.state in _IN_TURN:
        return _of_turn(before, after, given, at)
    resume_failed = before.limit and before.limit.resume and not after.limit and after.problem != before.problem
    if after.state == "failed" and (before.state != "failed" or resume_failed) and not given.attended:
        # Work that nobody has read matters more than an idle agent's exit.
        return item or _of_failure(after, at)
    if before.reviewed and not after.reviewed and not after.is_busy and after.outcome == "completed":
        return item or _item(at, "finished", "review", "It is no longer marked as reviewed.")
    if item and item.kind == "failed" and item.action == "review" and before.connected and not after.connected:
        return replace(item, action="reconnect") if after.state == "failed" else item
    return item


def after_request(session: Session, request: Request | None, at: datetime) -> Attention | None:
    """`request` is the oldest that now waits."""
    item = session.attention
    if request is None:
        return item if item and item.entry is None else None
    if item and item.entry == request.id:
        return item
    if isinstance(request, Permission):
        return _item(at, "permission", "answer", request.tool.command or request.tool.title, request.id)
    return _item(at, "question", "answer", request.text, request.id)


def after_queue(session: Session, before: Queue, after: Queue, at: datetime) -> Attention | None:
    """The turn before a queued prompt raised nothing, so one that then cannot be sent must."""
    if session.attention or session.state != "idle" or not (is_flowing(before) and after.held):
        return session.attention
    return _item(at, "blocked", "review", f"The queue is held. {after.held}")


def after_task(session: Session, before: Task | None, task: Task, at: datetime) -> Attention | None:
    item = session.attention
    if before and (before.state, before.problem) == (task.state, task.problem):
        return item
    if session.archived or (item and (item.entry is not None or item.kind in _OF_SETUP)):
        return item
    # A plan's end raises one item for all its tasks.
    if task.is_running or task.state == "applied" or task.is_node:
        return None
    # Checks may end during a later turn, which will speak for itself.
    return item if task.state == "cancelled" or session.state in _IN_TURN else _of_task(session, task, at)


def after_plan(session: Session, plan: WorkPlan, at: datetime) -> Attention | None:
    """Of a design session, when its plan has moved on."""
    item = session.attention
    if session.archived or (item and item.entry is not None):
        return item
    if plan.terms or plan.state not in ("review", "interrupted"):
        return None if item and item.kind in ("plan", "finished", "failed", "interrupted") else item
    if not plan.revisions:
        return _item(at, "failed", "review", plan.problem.message if plan.problem else "There is no plan.")
    last = plan.revisions[-1]
    verdict = "Its critic blocks it." if blocking(last) else "" if last.critique else "It has no critique."
    trouble = plan.problem.message if plan.problem else verdict
    return _item(at, "plan", "review", f"Revision {last.number} of the plan waits for review. {trouble}")


def is_flowing(queue: Queue) -> bool:
    return bool(queue.prompts) and not queue.held


def _is_over(item: Attention, before: Session, after: Session) -> bool:
    if item.kind in _OF_SETUP:
        return _setup_state(after) != _setup_state(before)
    if item.kind == "limit":
        return after.limit is None or after.limit.resume is not None
    began = after.state in _IN_TURN and before.state not in _IN_TURN
    reconnected = (
        item.kind in _DOWN and item.action not in _OF_TASK and before.state in _DOWN and after.state not in _DOWN
    )
    return began or reconnected or (after.reviewed is not None and after.reviewed != before.reviewed)


def _setup_state(session: Session) -> str | None:
    return session.preparation.state if session.preparation else None


def _of_setup(session: Session, at: datetime) -> Attention | None:
    preparation = session.preparation
    if preparation and preparation.state == "untrusted":
        return _item(at, "untrusted", "answer", f"The project's {PROJECT_FILE} waits to be trusted or skipped.")
    if preparation and preparation.state == "failed" and preparation.problem and preparation.problem != SETUP_STOPPED:
        return _item(at, "setup", "recheck", preparation.problem.message)
    return None


def _of_turn(before: Session, after: Session, given: Circumstances, at: datetime) -> Attention | None:
    if after.outcome == "interrupted":
        return _item(
            at, "interrupted", "reconnect", after.problem.message if after.problem else "The turn was cut off."
        )
    # Even if a command has printed it, the work waits for a decision.
    if after.limit:
        return _of_limit(after.limit, at)
    if after.state == "failed":
        return None if given.attended else _of_failure(after, at)
    # What a command has printed is seen. What it left in a worktree has yet to land.
    if given.attended and not after.worktree:
        return None
    if after.outcome == "cancelled":
        by_user = before.state == "stopping"
        return None if by_user else _item(at, "finished", "review", "The agent ended the turn early.")
    return None if given.queued else _item(at, "finished", "review", "The agent has finished its turn.")


def _of_failure(session: Session, at: datetime) -> Attention:
    text = session.problem.message if session.problem else "The agent failed."
    return _item(at, "failed", "review" if session.connected else "reconnect", text)


def _of_limit(limit: UsageLimit, at: datetime) -> Attention | None:
    text = f"It resets at {shown_time(limit.resets)}." if limit.resets else "The agent did not say when it resets."
    return None if limit.resume else _item(at, "limit", "continue", text)


def _of_task(session: Session, task: Task, at: datetime) -> Attention | None:
    text = task.problem.message if task.problem else task.reason
    recheck: NextStep = "recheck" if task.contract.checks and not task.incomplete else "review"
    if task.state == "interrupted":
        if not (task.contract.limits.passes and not task.incomplete and is_resumable(task)):
            return _item(at, "interrupted", recheck, text)
        # An attempt that went on alone would leave its race with no judge and no landing.
        step: NextStep = "review" if task.race else "resume"
        return replace(_item(at, "interrupted", step, text), lands=task.on_pass != "wait")
    if task.verification and task.verification.problem:
        return _item(at, "blocked" if task.state == "blocked" else "failed", recheck, text)
    if task.state == "failed" and session.limit:
        return _of_limit(session.limit, at)
    if task.state in ("failed", "gave_up"):
        return _item(at, "failed", "reconnect" if session.state == "failed" else "review", text)
    if task.problem:
        return _item(at, "blocked", "review", text)
    if task.verdict == "failed":
        return _item(at, "checks", recheck, text)
    return None if session.reviewed and task.verdict == "passed" else _item(at, "finished", "review", text)


def _item(at: datetime, kind: Need, action: NextStep, text: str, entry: int | None = None) -> Attention:
    return Attention(at, kind, action, title_from(text, _TEXT_CHARS), entry)
