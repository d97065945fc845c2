"""Going on with a session's work: with another agent, or once its usage limit has reset."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta

from splashdeck.api.commands import Command
from splashdeck.model.permissions import Policy
from splashdeck.model.sessions import Session
from splashdeck.model.turns import Turn


class GetBrief(Command[str], frozen=True):
    """What a new agent would be told. It starts no agent, and fails in a turn."""

    method = "handoff/brief"
    id: str


class HandOff(Command[Session], frozen=True):
    """Answers with the new session, once it has the brief. If its agent cannot start, nothing has changed."""

    method = "handoff/start"
    id: str
    agent: str
    brief: str
    policy: Policy = Policy()


class OpenHandoff(Command[Session], frozen=True):
    """The first half of `handoff/start`, for a client that watches the new session from its beginning."""

    method = "handoff/open"
    id: str
    agent: str


class RunHandoff(Command[Turn | None], frozen=True):
    """The second half, given the new session. It answers when the turn is over, and ends the agent.

    None if it was stopped before the agent had the brief. Then, as after a failure to start, the new session is gone.
    """

    method = "handoff/turn"
    id: str
    brief: str
    policy: Policy = Policy()
    seconds: Annotated[float, Meta(gt=0)] | None = None


class ScheduleResume(Command[Session], frozen=True):
    """Has a session that is stopped at a usage limit go on by itself, once. It replaces an earlier time."""

    method = "limit/resume"
    id: str
    at: Annotated[datetime, Meta(tz=True)] | None = None
    """By default, just after the limit resets."""


class CancelResume(Command[bool], frozen=True):
    """Answers whether one was scheduled."""

    method = "limit/cancel"
    id: str
