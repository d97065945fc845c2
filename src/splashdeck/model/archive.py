"""Sessions that have been put away, and what deleting one would discard."""

from datetime import datetime

from splashdeck.model.base import Record


class Archived(Record, frozen=True):
    at: datetime
    moving: bool = False
    """Its worktree is on its way out or back. A daemon that finds this at its start brings the worktree back."""
    tidied: bool = False
    """Nobody asked for it, so whatever needs the worktree restores it."""


class Loss(Record, frozen=True):
    """One kind of thing that a deletion discards."""

    what: str
    size: int | None = None
    items: tuple[str, ...] = ()
    more: int = 0
    """How many items are not named."""


class Deletion(Record, frozen=True):
    session: str
    title: str
    goes: tuple[Loss, ...]
    stays: tuple[str, ...]
    id: str
    """Stands for all that was found, down to each file's size and time. A deletion is confirmed with it."""


class DiskUse(Record, frozen=True):
    session: str
    title: str
    archived: bool
    size: int
    """Of its worktree or archive, in bytes."""
    landed: bool
    """Its work has landed and nothing is new since, so a tidy-up archives it."""
