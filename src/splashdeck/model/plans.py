"""Plans: a graph of tasks, with its revisions, their critiques, and how its run stands."""

from datetime import datetime
from typing import Literal

from splashdeck.model.base import Record
from splashdeck.model.problems import Problem
from splashdeck.model.sandbox import Enforced
from splashdeck.model.stages import Fact, Hand, Severity, Tier
from splashdeck.model.tasks import AskedLimits, Contract, Spent

Category = Literal["correctness", "security", "scalability", "maintainability", "complexity", "operability"]
PlanState = Literal["drafting", "critiquing", "review", "running", "verifying", "finished", "cancelled", "interrupted"]
NodeState = Literal["waiting", "running", "joining", "done", "suspect", "failed", "skipped"]
"""A `suspect` one waits for a person to apply its task. A `skipped` one depends on one that failed."""


class PlannedTask(Record, frozen=True):
    id: str
    prompt: str
    title: str = ""
    depends_on: tuple[str, ...] = ()
    verify: tuple[str, ...] = ()
    acceptance: tuple[Fact, ...] = ()
    paths: tuple[str, ...] = ()
    """Where the work is expected to be."""
    tier: Tier | None = None
    agent: str | None = None


class Scope(Record, frozen=True):
    includes: tuple[str, ...] = ()
    excludes: tuple[str, ...] = ()


class Blueprint(Record, frozen=True):
    """A plan as its file holds it."""

    title: str
    tasks: tuple[PlannedTask, ...]
    requirements: tuple[str, ...] = ()
    scope: Scope = Scope()
    design: str = ""
    verify: tuple[str, ...] = ()
    """For the work as a whole."""


class Concern(Record, frozen=True):
    severity: Severity
    category: Category
    title: str
    detail: str = ""
    mitigation: str = ""
    task: str | None = None


class Critique(Record, frozen=True):
    agent: str
    summary: str
    concerns: tuple[Concern, ...]
    spent: Spent = Spent()
    session: str | None = None
    """The critic's, which is archived."""
    enforced: Enforced | None = None
    """With no sandbox in it, the critic read a throwaway copy."""


class Revision(Record, frozen=True):
    number: int
    at: datetime
    blueprint: Blueprint
    author: str = ""
    """The agent that drafted it. Empty for the user's own file or edit."""
    spent: Spent = Spent()
    critique: Critique | None = None
    overridden: datetime | None = None
    """When the user approved it against its critique."""
    note: str = ""
    """What the user told the drafter for it."""
    enforced: Enforced | None = None
    """What kept the drafter from writing."""


class PlanNode(Record, frozen=True):
    id: str
    state: NodeState = "waiting"
    task: str | None = None
    reason: str = ""
    problem: Problem | None = None
    """Set where it failed for another cause than its verdict."""


class PlanTerms(Record, frozen=True):
    """What was fixed as its run began."""

    contract: Contract
    """What each task's is made from. Its agent is empty where that is left to routing."""
    limits: AskedLimits = AskedLimits()
    """Those that were asked for. But for the passes, they hold for all its tasks together."""
    keep: bool = False
    deferred: tuple[str, ...] | None = None
    """Those of the contract's checks that fail on the base, and so wait for the whole. None until they were tried."""


class WorkPlan(Record, frozen=True):
    id: str
    """The task that checks and lands the whole has the same id."""
    project: str
    folder: str
    created: datetime
    state: PlanState
    revisions: tuple[Revision, ...] = ()
    """The last is the one that runs, and the only one in a list or an event."""
    design: str | None = None
    """The session that it is drafted in."""
    nodes: tuple[PlanNode, ...] = ()
    branch: str = ""
    problem: Problem | None = None
    terms: PlanTerms | None = None
    """Set once it has been started."""
    spent: Spent = Spent()
    """By its tasks together. The time is that of the wall clock."""
    resumable: bool = False
    """As its last run ended."""
    request: str = ""
    """What the first draft was asked for with."""
    base: str | None = None
    """What it was designed on. This and the next stand in where its approval names none."""
    writer: str = ""
    checks: tuple[str, ...] = ()
    """The user's own, which every draft keeps."""
    critic: Hand = Hand()
    critic_session: str | None = None
    """While a critic is at work."""
    designing: Spent = Spent()
    """By its drafter and critics together, with the rounds that failed."""
    successor: str | None = None
    """The task that has its work, once that has been given other checks."""

    @property
    def latest(self) -> str:
        """The task whose standing is the plan's."""
        return self.successor or self.id

    @property
    def is_discarded(self) -> bool:
        return self.state == "cancelled" and bool(self.revisions) and self.terms is None

    @property
    def revision_count(self) -> int:
        return self.revisions[-1].number if self.revisions else 0

    @property
    def blueprint(self) -> Blueprint:
        return self.revisions[-1].blueprint

    @property
    def is_over(self) -> bool:
        return not self.is_running and self.state != "review"

    @property
    def is_running(self) -> bool:
        return self.state in ("drafting", "critiquing", "running", "verifying")
