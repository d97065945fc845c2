"""Going back to before a prompt, and undoing that."""

from typing import Annotated

from msgspec import Meta

from splashdeck.api.commands import Command
from splashdeck.model.rewinds import Point, RewindPreview, Rewound

EntryId = Annotated[int, Meta(ge=1, le=2**31)]


class ListPoints(Command[tuple[Point, ...]], frozen=True):
    """Oldest first."""

    method = "rewind/points"
    id: str


class PreviewRewind(Command[RewindPreview], frozen=True):
    """Of going back to before the turn that holds an entry, or of undoing the rewind that has it as its mark."""

    method = "rewind/preview"
    id: str
    entry: EntryId | None = None
    """The last turn that stands, or the last rewind that is not itself an undo, if left out."""
    undo: bool = False


class ApplyRewind(Command[Rewound], frozen=True):
    """Does the parts whose ids are given, as a preview had them. If either is out of date, nothing is done."""

    method = "rewind/apply"
    id: str
    entry: EntryId
    undo: bool = False
    files: str | None = None
    conversation: str | None = None
