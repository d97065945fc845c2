"""What is recorded of a task as it goes. A piece is only ever added."""

from datetime import datetime
from typing import Literal

from splashdeck.model.base import Record
from splashdeck.model.checks import Verification
from splashdeck.model.decisions import Advised, Decided, PassReport
from splashdeck.model.landings import LandingEvidence
from splashdeck.model.problems import Problem
from splashdeck.model.races import Placed
from splashdeck.model.routes import Former, Route
from splashdeck.model.sandbox import Enforced
from splashdeck.model.stages import FactResult, Tier
from splashdeck.model.tasks import Contract, Limits, Spent, StageRun, Task, TaskState
from splashdeck.model.transcript import Outcome

Enforcement = Literal["enforced", "advisory", "not reported", "unpriced"]


class Agreed(Record, frozen=True, tag="contract"):
    at: datetime
    contract: Contract
    digest: str = ""


class Attempted(Record, frozen=True, tag="attempt"):
    at: datetime
    number: int
    outcome: Outcome
    granted: int
    denied: tuple[str, ...]
    problem: Problem | None = None
    """What is known of a turn with no output."""
    enforced: Enforced | None = None
    warnings: tuple[str, ...] = ()
    """Signs that an agent with no sandbox worked outside its worktree."""
    agent: str = ""
    """Who made it, where that is not the contract's agent."""


class Staged(Record, frozen=True, tag="stages"):
    """The stages of a pass, once it has been checked or has stopped."""

    at: datetime
    number: int
    tier: Tier
    stages: tuple[StageRun, ...]
    why: str = ""
    """Set where this pass's diff raised the tier."""
    facts: tuple[FactResult, ...] = ()


class Continued(Record, frozen=True, tag="continuation"):
    at: datetime
    prompt: str = ""
    """A further prompt. Without one it was resumed, on what was left of the limits."""
    renews: bool = True
    """Whether the prompt renewed the limits, as a person's does."""


class Accounted(Record, frozen=True, tag="account"):
    """What the agent's passes have used, each time that they end."""

    at: datetime
    passes: int
    spent: Spent
    limits: Limits
    tokens: Enforcement
    cost: Enforcement
    why: str = ""
    """Why work that did not pass was not sent back, in the evidence of releases that recorded no decisions."""


class Halted(Record, frozen=True, tag="halt"):
    at: datetime
    state: TaskState
    reason: str
    by_agent: bool = False
    """Its turn failed, but not at a usage limit, or it used up the task's limits."""


class NodeEnded(Record, frozen=True, tag="node"):
    """In the evidence of a plan's whole: what one of its tasks came to."""

    at: datetime
    node: str
    task: str | None
    state: str
    reason: str


class Escalated(Record, frozen=True, tag="escalation"):
    at: datetime
    left: Former
    agent: str
    session: str
    spent: Spent
    """By all its workers until then."""
    model: str = ""
    """Where one was named."""


Evidence = (
    Agreed
    | Route
    | Attempted
    | Staged
    | Escalated
    | Continued
    | Accounted
    | Verification
    | Decided
    | Advised
    | Halted
    | Placed
    | NodeEnded
    | LandingEvidence
)


class Step(Record, frozen=True):
    """One piece of evidence in plain words."""

    at: datetime
    text: str
    detail: str = ""


class Explanation(Record, frozen=True):
    task: Task
    story: tuple[Step, ...]
    evidence: tuple[Evidence, ...]
    notes: tuple[str, ...] = ()
    """What the user may not have expected of its contract."""
    confinement: tuple[str, ...] = ()
    """What was enforced on its last pass and on its checks."""
    passes: tuple[PassReport, ...] = ()
