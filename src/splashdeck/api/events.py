"""What the daemon tells its clients, each as the parameters of a notification named `event`."""

from splashdeck.model.base import Record
from splashdeck.model.sessions import Controls, Project, Session
from splashdeck.model.tasks import Task
from splashdeck.model.transcript import Append, Put


class ProjectChanged(Record, frozen=True, tag="project"):
    project: Project


class SessionChanged(Record, frozen=True, tag="session"):
    session: Session


class TaskChanged(Record, frozen=True, tag="task"):
    task: Task


class ControlsChanged(Record, frozen=True, tag="controls"):
    """Sent to the session's watchers."""

    session: str
    controls: Controls


class Patched(Record, frozen=True, tag="patch"):
    """Sent to the session's watchers. One that misses a number watches again."""

    session: str
    number: int
    edits: tuple[Put | Append, ...]


Event = ProjectChanged | SessionChanged | TaskChanged | ControlsChanged | Patched
