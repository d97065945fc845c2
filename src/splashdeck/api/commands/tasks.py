"""Tasks, and stopping, checking and landing any work."""

from typing import Annotated, Literal

from msgspec import Meta

from splashdeck.api.commands import Command
from splashdeck.model.attachments import Upload
from splashdeck.model.base import Record
from splashdeck.model.checks import CheckSource
from splashdeck.model.evidence import Explanation
from splashdeck.model.github.items import WorkOn
from splashdeck.model.permissions import Policy
from splashdeck.model.problems import Problem
from splashdeck.model.routes import Route
from splashdeck.model.sandbox import Isolation
from splashdeck.model.settings import TaskSettings
from splashdeck.model.stages import Pipeline
from splashdeck.model.tasks import AskedLimits, Contract, Limits, Task


class Stopped(Record, frozen=True):
    session: str
    """Empty for a delegation that has no task."""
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
    """With none, those of the project's trusted file, or else those detected on the base."""
    agent: str | None = None
    """None is the user's default agent or, without one, the best eligible worker."""
    limits: AskedLimits = AskedLimits()
    policy: Policy = Policy(allow="edit", in_sandbox="all")
    apply: bool = False
    """Land it if it passes. A refusal becomes the task's problem."""
    base: str | None = None
    """As for `sessions/create`."""
    hidden: tuple[str, ...] = ()
    """Checks that the agent is not shown."""
    allowed: tuple[str, ...] = ()
    """Patterns of the paths that the work may change."""
    changes: Literal["include", "exclude"] = "exclude"
    """What becomes of uncommitted changes to tracked files."""
    run_detected: bool = False
    """The user's consent to detected checks where there is no sandbox."""
    isolation: Isolation = Isolation()
    keep: bool = False
    """With `apply`: as for `work/apply`."""
    pipeline: Pipeline = Pipeline("trivial")
    """Its tier is the least: the request can raise it. Its cast goes before the user's settings."""
    attachments: tuple[Upload, ...] = ()
    """Images and files that go with the request, to each of its workers."""
    in_place: bool = False
    """Work in the folder itself, on all that it holds, so `changes` is not read. Nothing is landed."""
    on: WorkOn | None = None


class TaskPreview(Record, frozen=True):
    checks: tuple[str, ...]
    source: CheckSource
    needs_consent: bool
    """They were detected, and would run the repository's code with no sandbox."""
    uncommitted: tuple[str, ...]
    """Tracked files with changes that could be included."""
    limits: Limits
    """Those of a request that names none."""
    ceilings: TaskSettings


class PreviewTask(Command[TaskPreview], frozen=True):
    """What a task would be given, and what the user should be asked first. It makes nothing."""

    method = "tasks/preview"
    folder: str
    checks: tuple[str, ...] = ()
    base: str | None = None
    isolation: Isolation = Isolation()


class Rehearsal(Record, frozen=True):
    contract: Contract
    agents: tuple[str, ...]
    route: Route | None
    """None where no agent was left open."""
    problem: Problem | None
    """Set if no worker is eligible."""


class Rehearse(Command[Rehearsal], frozen=True):
    """The contract and the agents that a task or a race would get. It makes nothing, and prompts no agent."""

    method = "tasks/rehearse"
    task: CreateTask
    agents: Annotated[tuple[str | None, ...], Meta(min_length=1)] = (None,)


class ResumeTask(Command[Task], frozen=True):
    """Goes on with a task under its contract: with a further prompt, or else where it stopped early."""

    method = "tasks/resume"
    id: str
    apply: bool | None = None
    """With None and no prompt, it lands if that was asked for before it stopped."""
    attended: bool = True
    """Whether someone is there to be asked what the contract leaves to a person."""
    prompt: str | None = None
    """It renews the limits. Without one, the task has what is left of them."""
    attachments: tuple[Upload, ...] = ()
    """They need a prompt."""
    keep: bool = False
    """With `apply`: as for `work/apply`."""


class ListTasks(Command[tuple[Task, ...]], frozen=True):
    """Newest first, and without their checks' output."""

    method = "tasks/list"
    plan: str | None = None
    """Only this plan's."""


class ListKeys(Command[dict[str, str]], frozen=True):
    """By task, the keys that begin so. A face finds its own tasks again by them."""

    method = "tasks/keys"
    prefix: str


class GetTask(Command[Task], frozen=True):
    method = "tasks/get"
    id: str
    wait: bool = False
    """Answer only when it is no longer running, and any landing that was asked for is over."""


class Explain(Command[Explanation], frozen=True):
    method = "tasks/explain"
    id: str
