"""Other machines that run Splashdeck, as the daemon here knows them. Users call them hosts."""

from datetime import datetime
from typing import Literal

from splashdeck.model.base import Record
from splashdeck.model.problems import Problem
from splashdeck.model.sessions import Project, Session

LinkState = Literal["connecting", "connected", "reconnecting", "failed"]
"""`failed` needs the user, as for a changed host key, so it is not tried again unasked."""


class Remote(Record, frozen=True):
    name: str
    target: str
    """What ssh is given: an alias of its config, or USER@ADDRESS."""
    state: LinkState = "connecting"
    problem: Problem | None = None
    """Why it is not connected."""
    retry_at: datetime | None = None
    home: str = ""
    """The home folder there."""
    projects: tuple[Project, ...] = ()
    sessions: tuple[Session, ...] = ()
    """Those that are pinned, at work or in need of the user, and each project's latest. They outlast a lost link."""
