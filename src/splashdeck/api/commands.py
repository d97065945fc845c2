"""Every command, declared once with its parameters and its result.

The daemon's handler table, the Python client and the TypeScript types all follow from this file.
An `id` may be any unique prefix of one.
"""

from typing import Annotated, Any, ClassVar, Generic, TypeVar, get_args

from msgspec import Meta

from splashdeck.model.agents import AgentReport, Diagnosis
from splashdeck.model.base import Record
from splashdeck.model.diffs import Changes
from splashdeck.model.permissions import Policy
from splashdeck.model.sessions import Controls, Project, Session
from splashdeck.model.settings import Theme
from splashdeck.model.tasks import Explanation, Limits, Task
from splashdeck.model.transcript import Entry, Page, Permission
from splashdeck.model.turns import Turn

R = TypeVar("R")

DEFAULT_PORT = 4780
MAX_REQUEST_BYTES = 16 * 1024 * 1024
PROBLEM_CODE = -32001
"""The JSON-RPC error code whose `data` is a `Problem`."""


class Command(Record, Generic[R], frozen=True, forbid_unknown_fields=True):
    method: ClassVar[str]


def result_type(command: type[Command[Any]]) -> Any:
    return get_args(command.__orig_bases__[0])[0]  # type: ignore[attr-defined]


class Server(Record, frozen=True):
    name: str
    version: str
    pid: int
    url: str
    data_dir: str
    home: str
    theme: Theme
    history: bool


class SessionView(Record, frozen=True):
    session: Session
    controls: Controls
    page: Page
    pending: tuple[Permission, ...]
    """Unanswered requests, whether or not they are on the page."""
    patch: int
    """The number of the last patch that the page includes."""


class Stopped(Record, frozen=True):
    session: str
    task: Task | None
    was_running: bool


class Hello(Command[Server], frozen=True):
    """Opens a connection. A client of another version is refused."""

    method = "hello"
    version: str
    env: dict[str, str] | None = None
    """The caller's environment, for the agents and checks that it starts. Never stored."""


class CreateLoginLink(Command[str], frozen=True):
    """An address that signs a browser in, once, and then shows `path`."""

    method = "daemon/login_link"
    path: str = "/"


class Diagnose(Command[Diagnosis], frozen=True):
    method = "daemon/diagnose"


class ListAgents(Command[tuple[AgentReport, ...]], frozen=True):
    method = "agents/list"
    probe: bool = False
    """Start each installed agent to see whether it answers."""
    only: tuple[str, ...] = ()
    """Agents named here are probed even if `npx` must fetch them first."""


class ListProjects(Command[tuple[Project, ...]], frozen=True):
    method = "projects/list"


class AddProject(Command[Project], frozen=True):
    """Adding a folder again gives the project that it already is."""

    method = "projects/add"
    folder: str


class ListSessions(Command[tuple[Session, ...]], frozen=True):
    """Most recently active first."""

    method = "sessions/list"


class CreateSession(Command[Session], frozen=True):
    """Starts no agent: a prompt or `sessions/connect` does."""

    method = "sessions/create"
    folder: str
    agent: str | None = None
    worktree: bool = False
    extra_folders: tuple[str, ...] = ()
    title: str = ""
    """Kept as it is. Without one, the first prompt and then the agent give the title."""
    prompt: str = ""
    """The first prompt, where it is known already, to name the session and its branch after."""


class GetSession(Command[Session], frozen=True):
    method = "sessions/get"
    id: str


class WatchSession(Command[SessionView], frozen=True):
    """Gives the newest page, and sends the session's patches and controls from then on. Starts no agent."""

    method = "sessions/watch"
    id: str


class UnwatchSession(Command[None], frozen=True):
    method = "sessions/unwatch"
    id: str


class GetPage(Command[Page], frozen=True):
    method = "sessions/page"
    id: str
    before: int


class GetEntry(Command[Entry], frozen=True):
    """One entry with nothing clipped."""

    method = "sessions/entry"
    id: str
    entry: int


class GetDiagnostics(Command[str], frozen=True):
    """The agent's recent standard error, and whatever else it sent that was no message."""

    method = "sessions/diagnostics"
    id: str


class Connect(Command[Session], frozen=True):
    method = "sessions/connect"
    id: str
    fresh: bool = False
    """Go on without the agent's memory of the conversation, where it cannot be restored."""


class Disconnect(Command[Session], frozen=True):
    method = "sessions/disconnect"
    id: str


class SendPrompt(Command[int], frozen=True):
    """Connects if need be, and answers with the prompt's entry id once that is stored."""

    method = "sessions/prompt"
    id: str
    text: str
    policy: Policy = Policy()


class RunTurn(Command[Turn], frozen=True):
    """Like `sessions/prompt`, but answers when the turn is over, and ends an agent that it had to start."""

    method = "sessions/turn"
    id: str
    text: str
    policy: Policy = Policy()
    seconds: Annotated[float, Meta(gt=0)] | None = None
    fresh: bool = False


class Answer(Command[None], frozen=True):
    """Fails if the request is no longer pending."""

    method = "sessions/answer"
    id: str
    entry: int
    choice: str


class SetOption(Command[Controls], frozen=True):
    """Connects if need be."""

    method = "sessions/set_option"
    id: str
    option: str
    value: str


class Cancel(Command[Stopped], frozen=True):
    """Stops a task, or a session's turn and running task. Answers once it has stopped.

    `id` may also be the key of a task, even one that is still being made.
    """

    method = "work/cancel"
    id: str


class GetChanges(Command[Changes], frozen=True):
    """The present changes of a session or task. Also brings its verdict's staleness up to date."""

    method = "work/changes"
    id: str
    whole: bool = False
    """Do not clip long patches."""


class Verify(Command[Task], frozen=True):
    """Starts checks on the present snapshot of a session or task, after merging its target branch if that moved."""

    method = "work/verify"
    id: str
    checks: tuple[str, ...] | None = None
    """None runs the same checks again. Other checks make a new task, since a contract never changes."""


class Apply(Command[Task], frozen=True):
    """Lands exactly the verified tree of a session or task, or is refused with nothing changed."""

    method = "work/apply"
    id: str
    accept_suspect: bool = False


class CreateTask(Command[Task], frozen=True):
    method = "tasks/create"
    key: str
    """Sending a key again gives the task that it made the first time."""
    folder: str
    request: str
    checks: tuple[str, ...]
    agent: str | None = None
    limits: Limits = Limits()
    policy: Policy = Policy(allow="edit")
    apply: bool = False
    """Land it if it passes. A refusal becomes the task's problem."""


class ListTasks(Command[tuple[Task, ...]], frozen=True):
    """Newest first."""

    method = "tasks/list"


class GetTask(Command[Task], frozen=True):
    method = "tasks/get"
    id: str
    wait: bool = False
    """Answer only when it is no longer running, and any landing that was asked for is over."""


class Explain(Command[Explanation], frozen=True):
    method = "tasks/explain"
    id: str


COMMANDS: dict[str, type[Command[Any]]] = {command.method: command for command in Command.__subclasses__()}
