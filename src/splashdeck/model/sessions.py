"""Projects, and the sessions in which an agent works on one."""

from datetime import datetime
from pathlib import PurePath
from typing import Literal

from splashdeck.model.archive import Archived
from splashdeck.model.attention import Attention
from splashdeck.model.base import Record
from splashdeck.model.github.items import ItemName, PullHead
from splashdeck.model.github.pulls import PullRequest
from splashdeck.model.history import AgentHistory
from splashdeck.model.limits import UsageLimit
from splashdeck.model.loans import Loan
from splashdeck.model.memory import Memory, MemoryState
from splashdeck.model.preparation import Preparation
from splashdeck.model.problems import Problem
from splashdeck.model.transcript import Outcome
from splashdeck.model.workers import Channel

SessionState = Literal["idle", "starting", "working", "waiting", "stopping", "failed", "interrupted"]
Purpose = Literal["session", "task", "delegation", "review", "design"]
"""What a worktree was made for. An agent may have written the files that a delegation or a review begins with."""

BUSY_STATES: tuple[SessionState, ...] = ("starting", "working", "waiting", "stopping")
AGENT_TITLE_CHARS = 500


class Project(Record, frozen=True):
    id: str
    name: str
    folder: str
    repository: str | None
    """The top of the git checkout that holds the folder, if one does."""
    checks: tuple[str, ...] = ()
    """The checks last used here, to offer again."""
    removed: bool = False
    """It is off the lists, and known only for its sessions, which are all archived."""
    added: bool = False
    """The user added it, so any host may delegate in it. One that only a session brought here is not."""


class Worktree(Record, frozen=True):
    root: str
    branch: str
    repository: str
    """The checkout that it was made from."""
    target: str | None
    """The branch that its work lands on. None if it was not made from a local branch."""
    port: int | None = None
    """A port that was free, and is no other worktree's, for its development server."""
    aside: bool = False
    """The target was chosen while another branch was checked out, so landing does not ask for a switch to it."""
    included: str | None = None
    """The commit of the user's uncommitted changes that it began at. Its parent is on the target."""
    sandboxed: bool = False
    """It was made for a task's worker, so agents in it are confined wherever there is a sandbox."""
    unseen: tuple[str, ...] = ()
    """Paths outside it that are hidden from them."""
    purpose: Purpose = "session"
    plan: str | None = None
    """The plan that it was made for, whether for one of its tasks or for the whole."""
    joins: bool = False
    """Its target is that plan's branch, which never reaches the user's but as one checked tree."""
    read_only: bool = False
    """The sandbox keeps its agents from writing it. Without one they are denied edits, and nothing of it can land."""
    pull: PullHead | None = None
    """Set if it began at a pull request's head. It then has no target, as it holds commits that are not the work's."""


class InPlace(Record, frozen=True):
    """What stands for a worktree where a task's worker has the user's own folder."""

    root: str
    """The top of the checkout."""
    sandboxed: bool = False
    unseen: tuple[str, ...] = ()
    left: str | None = None
    """The snapshot that the task last left, after which all changes are the user's. None while it has the folder."""


class TurnTrees(Record, frozen=True):
    """Snapshots around a turn."""

    base: str
    tree: str | None = None
    """None until the turn is over, and if the daemon died in it."""


class Reviewed(Record, frozen=True):
    """The user's word that they have read the work. It lapses with the next turn."""

    at: datetime
    tree: str | None
    """The snapshot that they read. None outside git."""


class Parent(Record, frozen=True):
    """The session that another one goes on from. It may have been deleted since."""

    session: str
    by: Literal["fork", "handoff"]


class Handed(Record, frozen=True):
    """What a session took over in a handoff, besides the brief. It outlasts the session that it came from."""

    request: str
    """What the work was begun for, which the brief must not replace in a task or a commit."""
    checks: tuple[str, ...] = ()


class Span(Record, frozen=True):
    """The entries from one to another, both included."""

    first: int
    last: int


class Standing(Record, frozen=True):
    """All that says where a conversation stands."""

    set_aside: tuple[Span, ...]
    opening: int | None = None
    outcome: Outcome | None = None
    last_turn: TurnTrees | None = None
    memory: MemoryState | None = None


class Rewind(Record, frozen=True):
    """One that can be undone, in one of its parts at least."""

    mark: int
    """The entry that tells of it."""
    at: datetime
    text: str
    undoes: bool
    """It was itself the undo of another."""
    swap: str | None
    """Names the copies of the files that it replaced."""
    before: Standing | None


class Session(Record, frozen=True):
    id: str
    project: str
    agent: str
    agent_name: str
    title: str
    folder: str
    created: datetime
    updated: datetime
    own_title: bool = False
    """The user gave the title, so the agent's does not replace it."""
    state: SessionState = "idle"
    connected: bool = False
    """Whether the agent's process is running."""
    extra_folders: tuple[str, ...] = ()
    worktree: Worktree | None = None
    base: str | None = None
    """The commit that its changes are measured from. None outside git and before a first commit."""
    agent_session: str | None = None
    """The agent's own id for the conversation, once it has had a prompt."""
    memory: Memory = Memory()
    opening: int | None = None
    """The entry of the first prompt since its work last landed."""
    outcome: Outcome | None = None
    """How the last turn ended."""
    problem: Problem | None = None
    """Why the state is `failed`."""
    draft: str = ""
    """A prompt that could not be delivered, or that was being written in a terminal that went away."""
    task: str | None = None
    """Its latest task."""
    preparation: Preparation | None = None
    """How its worktree's setup stands. None where there is nothing to set up."""
    last_turn: TurnTrees | None = None
    reviewed: Reviewed | None = None
    reviews: str | None = None
    """The session whose work this one was started to review."""
    parent: Parent | None = None
    set_aside: tuple[Span, ...] = ()
    """What rewinds have taken out of the conversation. It stays in the transcript."""
    rewinds: tuple[Rewind, ...] = ()
    handed: Handed | None = None
    limit: UsageLimit | None = None
    """Set while its last turn stands stopped at a usage limit."""
    pinned: bool = False
    archived: Archived | None = None
    attention: Attention | None = None
    history: AgentHistory = AgentHistory()
    lent: Loan | None = None
    """Set while the agent's own interface has the conversation, on a client's terminal."""
    channel: Channel | None = None
    """What is to pay for its work, where Splashdeck chose the agent. It holds for each start of that."""
    model: str = ""
    """The model that its work was ordered with. No prompt is sent to another."""
    in_place: InPlace | None = None
    """Set for a task with no worktree. Its `base` is then a commit of all that the user has written."""
    item: ItemName | None = None
    """The issue or pull request that it was started on."""
    pull: PullRequest | None = None
    """The pull request of its work, as it last stood."""

    @property
    def is_watched(self) -> bool:
        return self.pull is not None and self.pull.is_open and not self.archived

    @property
    def place(self) -> Worktree | InPlace | None:
        """What says how its agents are confined."""
        return self.worktree or self.in_place

    @property
    def is_workers(self) -> bool:
        """Its agents reach the daemon with a scoped token."""
        tree = self.worktree
        return (tree.sandboxed or tree.purpose != "session") if tree else self.in_place is not None

    @property
    def is_strangers(self) -> bool:
        """Its worktree holds commits from a fork that the user has not trusted."""
        return self.strangers_head is not None

    @property
    def strangers_head(self) -> PullHead | None:
        """Whoever is given a copy of this work is confined as its own agent is."""
        return pull if self.worktree and (pull := self.worktree.pull) and pull.stranger else None

    @property
    def is_busy(self) -> bool:
        return self.state in BUSY_STATES

    @property
    def is_design(self) -> bool:
        return self.worktree is not None and self.worktree.purpose == "design"

    @property
    def is_read_only(self) -> bool:
        return self.worktree is not None and self.worktree.read_only

    @property
    def owns_worktree(self) -> bool:
        """Whether the worktree was made for it. Others may share that."""
        return self.worktree is not None and PurePath(self.worktree.root).name == self.id

    def is_set_aside(self, entry: int) -> bool:
        return any(span.first <= entry <= span.last for span in self.set_aside)


def shares_files(one: Session, other: Session) -> bool:
    """Whether one works in or below the other's folder. A worktree is no part of a folder that it happens to lie in."""

    def top(session: Session) -> PurePath:
        return PurePath(session.worktree.root if session.worktree else session.folder)

    def holds(outer: Session, inner: Session) -> bool:
        return top(inner) == top(outer) if inner.worktree else top(inner).is_relative_to(top(outer))

    return holds(one, other) or holds(other, one)


def state_after(outcome: Outcome) -> SessionState:
    if outcome == "interrupted":
        return "interrupted"
    return "failed" if outcome in ("failed", "empty") else "idle"
