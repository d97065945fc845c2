"""Tasks: a frozen contract, and how the work on it stands."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta

from splashdeck.model.attachments import Attachment
from splashdeck.model.base import Record
from splashdeck.model.checks import CheckSource, Verdict, Verification
from splashdeck.model.decisions import Decided
from splashdeck.model.landings import Landed, Queued, Refusal, Undone
from splashdeck.model.permissions import Policy
from splashdeck.model.preparation import ProjectFile
from splashdeck.model.problems import Problem
from splashdeck.model.routes import Former, Routed
from splashdeck.model.sandbox import Isolation
from splashdeck.model.scans import Scanner
from splashdeck.model.stages import FactResult, Hand, Pipeline, Stage, StageState, Tier

OnPass = Literal["wait", "land", "land_and_keep"]
TaskState = Literal[
    "queued", "working", "verifying", "finished", "applied", "gave_up", "failed", "blocked", "cancelled", "interrupted"
]

RUNNING_STATES: tuple[TaskState, ...] = ("queued", "working", "verifying")
NOT_CHECKED = "Nothing has been checked yet."


class Limits(Record, frozen=True):
    passes: Annotated[int, Meta(ge=0)] = 3
    """Attempts at most; each later one is given the failed checks' output. 0 only checks work already done."""
    seconds: Annotated[float, Meta(gt=0)] = 3600
    """Wall time for attempts and checks together. Time in the queue does not count."""
    tokens: Annotated[int, Meta(gt=0)] | None = None
    cost: Annotated[float, Meta(gt=0)] | None = None
    """In the currency that the agent reports."""


class AskedLimits(Record, frozen=True):
    """One that is None is the default, or the user's ceiling where that is lower."""

    passes: Annotated[int, Meta(ge=0)] | None = None
    seconds: Annotated[float, Meta(gt=0)] | None = None
    tokens: Annotated[int, Meta(gt=0)] | None = None
    cost: Annotated[float, Meta(gt=0)] | None = None


class Spent(Record, frozen=True):
    """A figure that the agent does not report is None."""

    seconds: float = 0
    tokens: int | None = None
    cost: float | None = None
    currency: str = ""
    least_cost: float | None = None
    """In place of `cost` once the price of a request was not known: the sum of the others."""

    @property
    def counted_cost(self) -> float:
        """What a limit goes by."""
        return self.cost or self.least_cost or 0


class Progress(Record, frozen=True):
    """What a running task is doing."""

    text: str
    check: str = ""
    """The command under way."""
    place: int | None = None
    """In the queue, from 1."""
    began: datetime | None = None
    """The time since is what it has used of its limit. None in the queue."""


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
    setup: ProjectFile | None = None
    """The trusted file that prepares its checkouts, as it stood."""
    left_out: tuple[str, ...] = ()
    """Tracked files whose uncommitted changes the work began without. Of many, the first."""
    withheld: tuple[str, ...] = ()
    """Detected checks that are not run, for want of a sandbox or consent."""
    consented: bool = False
    """Detected checks may run with no sandbox."""
    routed: Routed | None = None
    """Set if Splashdeck chose the agent, which is then only the first."""
    unheeded: tuple[str, ...] = ()
    """What a project's file asked for in vain, as it would have loosened the policy."""
    pipeline: Pipeline | None = None
    """Without one, the checks are its only stage after writing."""
    in_place: bool = False
    """The work is done in the user's own folder. `included` then has their untracked files too."""
    scanners: tuple[Scanner, ...] = ()
    guards: tuple[str, ...] = ()
    """Detected checks that need only be no worse than on the base, since a plan has other evidence of progress."""
    drafted: tuple[str, ...] = ()
    """The checks that an agent wrote into a plan. One is evidence only if it runs tests, or fails on the base."""


class StageRun(Record, frozen=True):
    """One stage of one pass."""

    number: int
    """Of the pass."""
    stage: Stage
    state: StageState
    summary: str = ""
    by: Hand | None = None
    """None for one that needs no model."""
    spent: Spent = Spent()
    session: str = ""
    """Where its turn can be read."""


class Helper(Record, frozen=True):
    """A further session, which did one of a task's stages in its worktree."""

    session: str
    at: datetime
    """When it had done so."""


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
    digest: str = ""
    """Of the contract as it is stored."""
    spent: Spent = Spent()
    owed: str = ""
    """The prompt of a pass that has not come to its end."""
    entry: int | None = None
    """Its latest prompt in the transcript."""
    progress: Progress | None = None
    former: tuple[Former, ...] = ()
    worker: str = ""
    """Who has it now, once it has left the contract's agent."""
    inherited: int = 0
    """How many of its passes were former workers'."""
    tier: Tier | None = None
    """The contract's, or the highest that a diff has raised it to."""
    stages: tuple[StageRun, ...] = ()
    """Of its latest pass, in order."""
    helpers: tuple[Helper, ...] = ()
    facts: tuple[FactResult, ...] = ()
    """What its latest checks showed of its acceptance facts."""
    decision: Decided | None = None
    """What followed its latest pass, until the work is checked again."""
    plan: str | None = None
    """The plan that it is a part of. The task for a plan's whole has that as its own id too."""
    incomplete: bool = False
    """It is a plan's whole, and some of the plan's tasks have not joined, so it is neither checked nor landed."""
    attachments: tuple[Attachment, ...] = ()
    """Of all its prompts."""
    delivered: tuple[str, ...] = ()
    """Those that have been sent. Each session has its own ids for them."""
    on_pass: OnPass = "wait"
    """What was asked for as its run began. It lasts while the task has stopped early, for when that goes on."""

    @property
    def is_node(self) -> bool:
        return self.plan not in (None, self.id)

    @property
    def agent(self) -> str:
        return self.worker or self.contract.agent

    @property
    def is_running(self) -> bool:
        return self.state in RUNNING_STATES
