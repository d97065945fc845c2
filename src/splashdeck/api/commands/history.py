"""The conversations that agents keep by themselves. No command here sends a prompt."""

from datetime import datetime

from splashdeck.api.commands import Command
from splashdeck.model.base import Record
from splashdeck.model.catching_up import Standing
from splashdeck.model.controls import Abilities
from splashdeck.model.history import Listed
from splashdeck.model.sessions import Session


class HistoryRow(Record, frozen=True):
    listed: Listed
    session: str | None
    """Its local copy."""
    newer: bool
    """The agent has later activity than that copy."""


class HistoryListing(Record, frozen=True):
    agent: str
    abilities: Abilities
    rows: tuple[HistoryRow, ...]
    """All that are loaded so far."""
    more: bool
    at: datetime
    note: str = ""
    """Why the list ends early."""


class Preview(Record, frozen=True):
    session: Session
    """As it would be added. Its id serves for `sessions/page` and `sessions/entry`, until it expires."""
    entries: int
    seconds: float
    """Until it expires."""
    copy: str | None
    """The session that holds this conversation already."""
    news: int
    """How many entries that copy lacks."""


class Synced(Record, frozen=True):
    session: Session
    standing: Standing | None
    """How the copy stood to the agent's replay. None if there was no copy."""
    entries: int
    """How many were added or brought up to date."""
    summary: str


class ListHistory(Command[HistoryListing], frozen=True):
    """Starts the agent, unless the list is cached. An agent that cannot list gives no rows."""

    method = "history/list"
    agent: str
    folder: str | None = None
    more: bool = False
    refresh: bool = False


class PreviewHistory(Command[Preview], frozen=True):
    method = "history/preview"
    agent: str
    conversation: str
    """The agent's own id for it, whole."""
    folder: str | None = None
    """Needed where the agent does not list the conversation."""


class KeepPreview(Command[Synced], frozen=True):
    """Adds a local copy, or updates the one that there is."""

    method = "history/keep"
    preview: str


class RefreshHistory(Command[Synced], frozen=True):
    """Adds what the agent has and a disconnected session lacks. No entry is removed or renumbered."""

    method = "history/refresh"
    id: str


class CheckHistory(Command[Session], frozen=True):
    """Asks the agent what it can do, and when the conversation was last active."""

    method = "history/check"
    id: str


class DeleteHistory(Command[Session], frozen=True):
    """Deletes the session's conversations at the agent. It stays, read-only, and `history.former` has any that stay."""

    method = "history/delete"
    id: str
    conversation: str
    """The agent's id that the user confirmed. Empty if the session has only former ones."""
