"""Tasks, and stopping, checking and landing any work."""

from splashdeck.api.commands import Command
from splashdeck.model.base import Record
from splashdeck.model.permissions import Policy
from splashdeck.model.tasks import Explanation, Limits, Task


class Stopped(Record, frozen=True):
    session: str
    task: Task | None
    was_running: bool


class Cancel(Command[Stopped], frozen=True):
    """Stops a task, or a session's turn and running task. Answers once it has stopped.

    `id` may also be the key of a task, even one that is still being made.
    """

    method = "work/cancel"
    id: str


class Verify(Command[Task], frozen=True):
    """Starts checks on the present snapshot of a session or task, after merging its target branch if that moved."""

    method = "work/verify"
    id: str
    checks: tuple[str, ...] | None = None
    """None runs the same checks again, or the trusted project file's. Others make a new task: a contract is fixed."""


class CreateTask(Command[Task], frozen=True):
    method = "tasks/create"
    key: str
    """Sending a key again gives the task that it made the first time."""
    folder: str
    request: str
    checks: tuple[str, ...]
    """With none, those of the project's trusted file."""
    agent: str | None = None
    limits: Limits = Limits()
    policy: Policy = Policy(allow="edit")
    apply: bool = False
    """Land it if it passes. A refusal becomes the task's problem."""
    base: str | None = None
    """As for `sessions/create`."""


class ListTasks(Command[tuple[Task, ...]], frozen=True):
    """Newest first."""

    method = "tasks/list"


class GetTask(Command[Task], frozen=True):
    method = "tasks/get"
    id: str
    wait: bool = False
    """Answer only when it is no longer running, and any landing that was asked for is over."""


class Explain(Command[Explanation], frozen=True):
    method = "tasks/explain"
    id: str
