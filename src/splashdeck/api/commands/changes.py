"""What a session has changed, comments on that, and taking it back."""

from typing import Annotated

from msgspec import Meta

from splashdeck.api.commands import Command
from splashdeck.model.comments import Comment
from splashdeck.model.diffs import Changes, FileView, Revert, Scope

ObjectId = Annotated[str, Meta(pattern=r"\A[0-9a-f]{40,64}\Z")]


class GetChanges(Command[Changes], frozen=True):
    """The present changes of a session or task. Also brings its verdict's staleness up to date."""

    method = "work/changes"
    id: str
    whole: bool = False
    """Do not clip long patches, or leave out large files."""
    scope: Scope = "branch"
    """A task that has landed, asked for by its own id, has only what it landed."""
    patches: bool = True
    """False gives only the list, with its counts."""


class GetFileDiff(Command[FileView], frozen=True):
    """One file of the changes that `work/changes` gave, by their `base` and `tree` and its names."""

    method = "work/file_diff"
    id: str
    base: ObjectId
    tree: ObjectId
    path: str
    old_path: str | None = None
    whole: bool = False
    """Do not clip a long patch. Long lines are still cut."""


class GetContext(Command[str], frozen=True):
    """Lines of a changed file as it is in `tree`, in the form of a patch's unchanged lines."""

    method = "work/context"
    id: str
    base: ObjectId
    tree: ObjectId
    path: str
    start: Annotated[int, Meta(ge=1)]
    count: Annotated[int, Meta(ge=1, le=1000)]


class RevertFile(Command[Revert], frozen=True):
    """Puts a file back as it is in `base`, and keeps what was there. Fails unless it is still as in `tree`."""

    method = "work/revert"
    id: str
    base: ObjectId
    tree: ObjectId
    path: str
    old_path: str | None = None


class ListReverts(Command[tuple[Revert, ...]], frozen=True):
    """Those that have not been undone, newest first."""

    method = "work/reverts"
    id: str


class UndoRevert(Command[None], frozen=True):
    """Fails if the file has changed since the revert."""

    method = "work/undo_revert"
    id: str
    revert: Annotated[str, Meta(pattern=r"\A[0-9a-f]+\Z")]


class LocateComments(Command[tuple[int | None, ...]], frozen=True):
    """For each comment, the number that its first line has now, or None if it is outdated."""

    method = "comments/locate"
    id: str
    comments: tuple[Comment, ...]


class SendComments(Command[int | None], frozen=True):
    """Sends them as one prompt, queued if the agent is busy. Answers as `sessions/prompt` does."""

    method = "comments/send"
    id: str
    comments: tuple[Comment, ...]
    note: str = ""
