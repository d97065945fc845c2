"""What is known of a task's way onto its branch."""

from datetime import datetime
from typing import Literal

from splashdeck.model.base import Record
from splashdeck.model.problems import DeckError, Problem

Stage = Literal["waiting", "merging", "verifying", "resolving", "committing", "undoing"]
Cause = Literal["conflict", "combination", "suspect", "hook", "checkout", "other"]


class Merged(Record, frozen=True, tag="merge"):
    """The branch had moved on, and was merged into the worktree."""

    at: datetime
    branch: str
    commit: str
    work: str
    """The worktree's snapshot before."""
    tree: str
    """And after."""
    conflicts: tuple[str, ...] = ()
    """Files that were left for the agent to resolve."""


class Refusal(Record, frozen=True, tag="refusal"):
    """A landing that was not made. `resolve` answers a conflict or a combination, and `no_verify` a hook."""

    at: datetime
    cause: Cause
    problem: Problem
    files: tuple[str, ...] = ()


class Landed(Record, frozen=True, tag="landing"):
    at: datetime
    branch: str
    commit: str
    tree: str
    author: str
    accepted_suspect: bool
    subject: str = ""
    signed: bool = False
    hooks: tuple[str, ...] = ()
    """The user's hooks that passed the commit."""
    skipped_hooks: tuple[str, ...] = ()
    """Those that the user said to leave out."""
    recovered: bool = False
    """It was cut off, and finished later from its journal."""
    notes: tuple[str, ...] = ()
    """What went wrong after the branch had moved."""


class Undone(Record, frozen=True, tag="undo"):
    at: datetime
    branch: str
    commit: str
    """That of the landing."""
    revert: str | None
    """The commit that takes it back. None if the branch was moved back."""
    skipped_hooks: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    tree: str | None = None
    """What the worktree was left with, if that is just the work on top of the branch."""


class Queued(Record, frozen=True):
    """A task's place in its repository's landing queue."""

    stage: Stage
    text: str
    """The stage in plain words."""
    ahead: int = 0
    """How many landings come first, those of other daemons included."""
    intent: Landed | Undone | None = None
    """What will be true if the branch moves. It is stored first, for the daemon that follows a crash."""


class Refused(DeckError):
    """A refusal that belongs in the task's evidence."""

    def __init__(self, cause: Cause, message: str, hint: str, detail: str = "", files: tuple[str, ...] = ()) -> None:
        super().__init__(Problem("refused", message, hint, detail))
        self.cause = cause
        self.files = files


LandingEvidence = Merged | Refusal | Landed | Undone
