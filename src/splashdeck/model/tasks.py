"""Tasks: a frozen contract, and the evidence gathered for it."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta

from splashdeck.model.base import Record
from splashdeck.model.permissions import Policy
from splashdeck.model.problems import Problem
from splashdeck.model.transcript import Outcome

Verdict = Literal["passed", "failed", "suspect", "unverified"]
TaskState = Literal["working", "verifying", "finished", "applied", "failed", "blocked", "cancelled", "interrupted"]

NOT_CHECKED = "Nothing has been checked yet."


class Limits(Record, frozen=True):
    passes: Annotated[int, Meta(ge=0)] = 3
    """Attempts at most; each later one is given the failed checks' output. 0 only checks work already done."""
    seconds: Annotated[float, Meta(gt=0)] = 3600
    """Wall time for attempts and checks together."""


class Contract(Record, frozen=True):
    request: str
    agent: str
    base: str
    checks: tuple[str, ...]
    limits: Limits
    policy: Policy


class CheckResult(Record, frozen=True):
    command: str
    exit_code: int
    """Negative if a signal ended it."""
    seconds: float
    output: str
    """Standard output and error together. Of a long one, the start and the end."""
    rewrote: tuple[str, ...] = ()
    """Files of the snapshot that it changed."""
    timed_out: bool = False


class Verification(Record, frozen=True, tag="verification"):
    """Checks run against one snapshot. It says nothing about any other tree."""

    at: datetime
    base: str
    tree: str
    changed: tuple[str, ...]
    verdict: Verdict
    reason: str
    results: tuple[CheckResult, ...] = ()
    restored: tuple[str, ...] = ()
    """Tests and runner settings that were put back as the base has them, for a second run."""
    base_results: tuple[CheckResult, ...] = ()
    """That second run."""
    problem: Problem | None = None
    """Why the checks could not run."""


class Agreed(Record, frozen=True, tag="contract"):
    at: datetime
    contract: Contract


class Attempted(Record, frozen=True, tag="attempt"):
    at: datetime
    number: int
    outcome: Outcome
    granted: int
    denied: tuple[str, ...]


class Halted(Record, frozen=True, tag="halt"):
    at: datetime
    state: TaskState
    reason: str


class Landed(Record, frozen=True, tag="landing"):
    at: datetime
    branch: str
    commit: str
    tree: str
    author: str
    accepted_suspect: bool


Evidence = Agreed | Attempted | Verification | Halted | Landed


class Task(Record, frozen=True):
    id: str
    session: str
    title: str
    contract: Contract
    created: datetime
    state: TaskState
    verdict: Verdict = "unverified"
    """The verdict on the folder as last seen: `unverified` once it has changed since the checks ran."""
    reason: str = NOT_CHECKED
    stale: bool = False
    passes: int = 0
    denied: tuple[str, ...] = ()
    """What the agent asked for and was denied by policy."""
    verification: Verification | None = None
    landing: Landed | None = None
    problem: Problem | None = None

    @property
    def is_running(self) -> bool:
        return self.state in ("working", "verifying")


class Step(Record, frozen=True):
    """One piece of evidence in plain words."""

    at: datetime
    text: str
    detail: str = ""


class Explanation(Record, frozen=True):
    task: Task
    story: tuple[Step, ...]
    evidence: tuple[Evidence, ...]
