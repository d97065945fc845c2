"""What tasks are chosen by, so that a search among all of them need not look into each."""

from collections.abc import Container
from typing import Literal

from splashdeck.model.base import Record
from splashdeck.model.tasks import Task, TaskState

Lane = Literal["working", "queued", "review", "stopped", "landed"]


class Heading(Record, frozen=True, gc=False):
    id: str
    session: str
    state: TaskState
    lane: Lane
    """While its session is not archived."""
    plan: str | None
    race: str | None
    landed: str | None
    """The commit."""
    formers: tuple[str, ...]
    """The sessions that it has left."""
    has_worker: bool

    @property
    def is_active(self) -> bool:
        """It runs, or is in a landing queue."""
        return self.lane in ("queued", "working")

    def is_under_plan(self, listed: Container[str]) -> bool:
        """Its plan's own task is among those `listed`, and stands for it."""
        return self.plan != self.id and self.plan in listed


def heading_of(task: Task) -> Heading:
    landed, formers = task.landing.commit if task.landing else None, tuple(each.session for each in task.former)
    lane, has_worker = _lane_of(task), task.contract.limits.passes > 0
    return Heading(task.id, task.session, task.state, lane, task.plan, task.race, landed, formers, has_worker)


def _lane_of(task: Task) -> Lane:
    if task.state == "queued":
        return "queued"
    if task.is_running or task.queued:
        return "working"
    if task.landing:
        return "landed"
    is_empty = task.verification and not (task.verification.changed or task.stale)
    return "stopped" if task.state != "finished" or task.verdict == "failed" or is_empty else "review"
