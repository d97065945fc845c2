"""What the daemon tells its clients, each as the parameters of a notification named `event`."""

from splashdeck.model.base import Record
from splashdeck.model.controls import Controls
from splashdeck.model.frames import Frame
from splashdeck.model.hosts import Remote
from splashdeck.model.plans import WorkPlan
from splashdeck.model.races import Race
from splashdeck.model.sessions import Project, Session
from splashdeck.model.standings import Standings
from splashdeck.model.tasks import Task
from splashdeck.model.terminals import Terminal
from splashdeck.model.transcript import Append, Put


class ProjectChanged(Record, frozen=True, tag="project"):
    project: Project


class SessionChanged(Record, frozen=True, tag="session"):
    session: Session
    standings: Standings = Standings()
    """Of all that the change bears on. It is filled in on the way to a client, here and in the like events."""


class SessionDeleted(Record, frozen=True, tag="session_deleted"):
    """Its tasks and terminals go with it."""

    session: str


class TaskChanged(Record, frozen=True, tag="task"):
    task: Task
    standings: Standings = Standings()


class RaceChanged(Record, frozen=True, tag="race"):
    """A race goes when the last of its tasks does."""

    race: Race
    standings: Standings = Standings()


class PlanChanged(Record, frozen=True, tag="plan"):
    plan: WorkPlan
    standings: Standings = Standings()


class PlanDeleted(Record, frozen=True, tag="plan_deleted"):
    """A plan goes with its own session or, if it never ran, with the one that it was drafted in."""

    plan: str


class ControlsChanged(Record, frozen=True, tag="controls"):
    """Sent to the session's watchers."""

    session: str
    controls: Controls


class Patched(Record, frozen=True, tag="patch"):
    """Sent to the session's watchers. One that misses a number watches again."""

    session: str
    number: int
    edits: tuple[Put | Append, ...]


class FilesChanged(Record, frozen=True, tag="files"):
    """Sent to those who watch the session's files. With no paths, anything may have changed."""

    session: str
    paths: tuple[str, ...]


class Logged(Record, frozen=True, tag="log"):
    """Sent to those who watch the session's protocol log."""

    session: str
    frames: tuple[Frame, ...]


class TerminalsChanged(Record, frozen=True, tag="terminals"):
    session: str
    terminals: tuple[Terminal, ...]


class TerminalOutput(Record, frozen=True, tag="terminal_output"):
    """Sent to those who are attached to the terminal."""

    terminal: str
    text: str
    end: int
    """How far into the terminal's output this reaches, for `terminals/drawn`."""
    reset: bool
    """It does not follow what was sent before, so the screen is cleared first."""
    answer: bool
    """Whether to answer the queries in it, as for the cursor's place. One client does, and never for old output."""


class HostChanged(Record, frozen=True, tag="host"):
    """Sent to those who have listed the hosts, as are the next two. It replaces all that was known of the host."""

    host: Remote


class HostRemoved(Record, frozen=True, tag="host_removed"):
    name: str


class HostNews(Record, frozen=True, tag="host_news"):
    """A change in a host's projects or sessions. A session that is no longer kept at hand is told of as deleted."""

    name: str
    event: ProjectChanged | SessionChanged | SessionDeleted


class Heartbeat(Record, frozen=True, tag="heartbeat"):
    """Sent to a client that has asked for it."""


Event = (
    ProjectChanged
    | SessionChanged
    | SessionDeleted
    | TaskChanged
    | RaceChanged
    | PlanChanged
    | PlanDeleted
    | ControlsChanged
    | Patched
    | FilesChanged
    | Logged
    | TerminalsChanged
    | TerminalOutput
    | HostChanged
    | HostRemoved
    | HostNews
    | Heartbeat
)
