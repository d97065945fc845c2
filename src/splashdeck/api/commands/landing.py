"""Landing work on its branch, and taking it back. Meanwhile `Task.queued` tells how far each has come."""

from splashdeck.api.commands import Command
from splashdeck.model.tasks import Task


class Apply(Command[Task], frozen=True):
    """Lands a session's or a task's work in its turn, as a tree that was verified, or is refused.

    If the branch has moved on, the two are merged and checked first. Answers when all is over.
    """

    method = "work/apply"
    id: str
    accept_suspect: bool = False
    tree: str | None = None
    """The verified snapshot that the user saw. If the task's is another by now, nothing lands."""
    message: str | None = None
    """In place of the proposed commit message. The trailers are added to it."""
    resolve: bool = False
    """Give a conflict, or checks that fail after the merge, back to the agent, and land what then passes."""
    no_verify: bool = False
    """Leave out the pre-commit and commit-msg hooks. The evidence says so."""
    keep: bool = False
    """Do not tidy the worktree away afterwards."""


class ProposeMessage(Command[str], frozen=True):
    """The commit message that a landing would have, without its trailers."""

    method = "work/message"
    id: str


class Undo(Command[Task], frozen=True):
    """Takes a landing back, or is refused with nothing changed. The work is kept, and can land again."""

    method = "work/undo"
    id: str
    no_verify: bool = False
    """As for `work/apply`, where it takes a revert commit."""
