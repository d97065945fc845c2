"""What a daemon and the bridge on one of its hosts say to each other, over the channels of one ssh.

The first channel is the watch: the daemon sends `Watch`, and the bridge answers with `News` for as long as the link
lasts. Every later channel is one connection to the API there.
"""

from msgspec import field

from splashdeck.api.events import ProjectChanged, SessionChanged, SessionDeleted
from splashdeck.model.base import Record
from splashdeck.model.problems import Problem
from splashdeck.model.sessions import Project, Session
from splashdeck.model.statuses import Status

READY = b"\nsplashdeck-link ready\n"
"""The channels begin after this. Before it, a login script may print anything."""
PING_SECONDS = 10
SILENT_SECONDS = 30
"""A link that has carried nothing for so long is dead."""
MOST_KEPT = 400
"""Of projects, and of sessions."""
RECORD_BYTES = 8 * 1024
"""Of one project or session, as JSON."""
NEWS_BYTES = 2 * (MOST_KEPT + 1) * RECORD_BYTES
MESSAGE_BYTES = 64 * 1024 * 1024
"""Of one message of the API there."""


class Watch(Record, frozen=True):
    start: bool
    """Start the daemon if none runs."""


class Overview(Record, frozen=True, tag="overview"):
    """It replaces all earlier news."""

    home: str
    projects: tuple[Project, ...]
    sessions: tuple[Session, ...]
    history: bool = False
    statuses: dict[str, Status] = field(default_factory=dict)
    """By session. A later one comes in the standings of a `SessionChanged`."""


class Stopped(Record, frozen=True, tag="stopped"):
    """The daemon was told to stop."""


class Trouble(Record, frozen=True, tag="trouble"):
    problem: Problem


Change = ProjectChanged | SessionChanged | SessionDeleted
News = Overview | Stopped | Trouble | ProjectChanged | SessionChanged | SessionDeleted
