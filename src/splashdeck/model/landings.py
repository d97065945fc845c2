"""What is known of a task's way onto its branch."""

from datetime import datetime
from typing import Literal

from splashdeck.model.base import Record
from splashdeck.model.problems import Problem

Stage = Literal["waiting", "merging", "verifying", "resolving", "committing", "undoing"]
Cause = Literal["conflict", "combination", "suspect", "hook", "checkout", "other"]


class Queued(Record, frozen=True):
    """A task's place in its repository's landing queue."""

    stage: Stage
    text: str
    """The stage in plain words."""
    ahead: int = 0
    """How many landings come first, those of other daemons included."""


class Merged(Record, frozen=True, tag="merge"):
    """The branch had moved on, and was merged into the worktree."""

    at: datetime
    branch: str
    commit: str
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


class Undone(Record, frozen=True, tag="undo"):
    at: datetime
    branch: str
    commit: str
    """That of the landing."""
    revert: str | None
    """The commit that takes it back. None if the branch was moved back."""
    skipped_hooks: tuple[str, ...] = ()


LandingEvidence = Merged | Refusal | Landed | Undone
