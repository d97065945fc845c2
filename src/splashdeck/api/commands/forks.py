"""Forking a session."""

from typing import Literal

from splashdeck.api.commands import Command
from splashdeck.model.base import Record
from splashdeck.model.sessions import Session
from splashdeck.model.transcript import Notice


class Forked(Record, frozen=True):
    session: Session
    native: bool
    """The agent forked its own conversation. If not, it is given a recap."""
    notices: tuple[Notice, ...]
    """What the new transcript says of the fork."""


class ForkSession(Command[Forked], frozen=True):
    """Makes a session that goes on from a copy of this one's conversation. No prompt is sent."""

    method = "sessions/fork"
    id: str
    purpose: Literal["approach", "review"] = "approach"
    """For a review, the request waits as the fork's draft."""
    worktree: bool = False
    """In a new worktree that begins as a snapshot of the session's folder, and not in that folder."""
    title: str = ""
    ask_trust: bool = False
    """As when a session is created."""
