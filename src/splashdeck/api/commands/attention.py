"""The queue of what needs the user. Each item is its session's `attention`, and changes with it."""

from datetime import datetime

from splashdeck.api.commands import Command
from splashdeck.model.sessions import Session


class ListAttention(Command[tuple[Session, ...]], frozen=True):
    """The sessions that need the user, the one that has waited longest first."""

    method = "attention/list"


class Dismiss(Command[Session], frozen=True):
    """Takes a session off the queue until something new happens in it. Fails for a request that waits."""

    method = "attention/dismiss"
    id: str
    since: datetime | None = None
    """That of the item which the user saw. A later one stays."""


class Attend(Command[None], frozen=True):
    """Says that this client will show how the session's turns end, for as long as it is connected."""

    method = "attention/attend"
    id: str
