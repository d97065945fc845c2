"""The conversations that an agent keeps by itself, and how a session stands to its own."""

from datetime import datetime

from splashdeck.model.base import Record

PREVIEW_MINUTES = 15
PREVIEW_PREFIX = "preview-"
"""Begins a preview's id, which stands for a session's where pages and entries are asked for."""


class Listed(Record, frozen=True):
    """A conversation as its agent lists it."""

    id: str
    folder: str
    extra_folders: tuple[str, ...] = ()
    title: str = ""
    updated: datetime | None = None


class Imported(Record, frozen=True):
    """Where a session came from that did not begin in Splashdeck."""

    at: datetime
    version: str | None
    """The agent's."""
    arguments: tuple[str, ...]
    """What the agent was launched with, secrets masked."""


class Deleted(Record, frozen=True):
    at: datetime
    id: str


class AgentHistory(Record, frozen=True):
    imported: Imported | None = None
    title: str = ""
    updated: datetime | None = None
    """With the title, what the agent last listed."""
    synced: datetime | None = None
    """When the agent last told the conversation again."""
    seen: datetime | None = None
    """When an agent of ours last took the conversation up or left it, which it may list as activity."""
    newer: bool = False
    """The agent has listed later activity. Only a refresh takes this back."""
    former: tuple[str, ...] = ()
    """The agent's ids of the conversations that the session has left, as by a rewind, and that it still keeps."""
    deleted: Deleted | None = None
    """The agent's history is gone, and the transcript is read-only."""
