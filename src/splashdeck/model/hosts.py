"""Other machines that run Splashdeck, as the daemon here knows them. Users call them hosts."""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import Literal

from splashdeck.model.base import Record
from splashdeck.model.problems import Problem, usage
from splashdeck.model.sessions import Project, Session
from splashdeck.model.standings import SessionStanding, Standings
from splashdeck.model.statuses import Status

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
    history: bool = False
    """Whether it keeps conversations. If not, a notification tells nothing of them."""
    standings: Standings = Standings()
    """Of its sessions."""

    def status_of(self, session: Session) -> Status:
        return self.standings.sessions[session.id].status


def standings_with(statuses: Mapping[str, Status]) -> Standings:
    """A status is one of our own words, so it is all that is taken from a host's standings."""
    return Standings({id: SessionStanding(status) for id, status in statuses.items()})


def require_host_name(name: str) -> None:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,31}", name):
        hint = "Use up to 32 lower-case letters, digits, - and _, beginning with a letter or a digit."
        raise usage(f"{name[:40]!r} cannot be the name of a host.", hint)


def summary_of(host: Remote) -> str:
    if host.state != "connected":
        return host.problem.message if host.problem else ""
    working = sum(session.is_busy and session.state != "waiting" for session in host.sessions)
    needy = sum(session.attention is not None for session in host.sessions)
    facts = [f"{working} working"] * bool(working) + [f"{needy} need{'s' * (needy == 1)} you"] * bool(needy)
    return ", ".join(facts) or "idle"
