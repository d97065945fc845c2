"""Tasks: a frozen contract, and the evidence gathered for it."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta

from splashdeck.model.base import Record
from splashdeck.model.checks import CheckSource, Verdict, Verification
from splashdeck.model.landings import Landed, LandingEvidence, Queued, Refusal, Undone
from splashdeck.model.permissions import Policy
from splashdeck.model.problems import Problem
from splashdeck.model.sandbox import Isolation
from splashdeck.model.transcript import Outcome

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
    source: CheckSource = "named"
    hidden: tuple[str, ...] = ()
    """Checks that the worker is told nothing of, but that one failed."""
    allowed: tuple[str, ...] = ()
    """Patterns of the paths that the work may change. With none, any."""
    included: str | None = None
    """A commit on `base` with the user's uncommitted changes, where the work began with those."""
    isolation: Isolation = Isolation()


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


Evidence = Agreed | Attempted | Verification | Halted | LandingEvidence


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
    race: str | None = None
    """The race that it runs in."""
    queued: Queued | None = None
    """Set while it waits to land, lands, or is taken back."""
    refusal: Refusal | None = None
    """Why the last try at landing failed. It lapses when checks run again."""
    undone: Undone | None = None
    """Its last landing was taken back."""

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
