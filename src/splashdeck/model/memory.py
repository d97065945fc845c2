"""What decides how much an agent will remember at its next prompt."""

from datetime import datetime

from splashdeck.model.base import Record


class Cursor(Record, frozen=True):
    """A place at which an agent can fork one of its conversations."""

    conversation: str
    id: str
    at: datetime
    notes: tuple[str, ...] = ()
    """What it was yet to be told there."""


class Memory(Record, frozen=True):
    recap: bool = False
    """No conversation of the agent's holds the transcript, so a fresh one is given a recap."""
    notes: tuple[str, ...] = ()
    """What it is yet to be told."""
    left: tuple[str, ...] = ()
    """Other folders that the conversation has been in."""
    knows_folder: bool = False
    """It has been told that it has left those."""
    end: Cursor | None = None
    """Just before the next prompt."""


class MemoryState(Record, frozen=True):
    conversation: str | None
    memory: Memory
