"""Making sessions, reading them, and connecting their agents."""

from splashdeck.api.commands import Command
from splashdeck.model.base import Record
from splashdeck.model.controls import Controls
from splashdeck.model.github.items import WorkOn
from splashdeck.model.library import Filter
from splashdeck.model.sessions import Session
from splashdeck.model.transcript import Entry, Page, Request


class SessionView(Record, frozen=True):
    session: Session
    controls: Controls
    page: Page
    pending: tuple[Request, ...]
    """Unanswered requests, whether or not they are on the page."""
    patch: int
    """The number of the last patch that the page includes."""


class ListSessions(Command[tuple[Session, ...]], frozen=True):
    """Most recently active first."""

    method = "sessions/list"
    filter: Filter = Filter()


class CreateSession(Command[Session], frozen=True):
    """Starts no agent: a prompt or `sessions/connect` does, after any setup, which goes on after the answer."""

    method = "sessions/create"
    folder: str
    agent: str | None = None
    worktree: bool = False
    extra_folders: tuple[str, ...] = ()
    title: str = ""
    """Kept as it is. Without one, the first prompt and then the agent give the title."""
    prompt: str = ""
    """The first prompt, where it is known already, to name the session and its branch after."""
    base: str | None = None
    """What the worktree starts from. Its work can land only if this is a local branch."""
    on: WorkOn | None = None
    draft: str = ""
    """Put in its composer, and not sent."""
    ask_trust: bool = False
    """Hold the agent back until the user decides about a project file that is not trusted, rather than skip it."""


class Prepare(Command[Session], frozen=True):
    """Starts the worktree's setup again, from the project's file as it now stands. Answers before it ends."""

    method = "sessions/prepare"
    id: str
    skip: bool = False
    """Let the agent start without it instead."""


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


class SetOption(Command[Controls], frozen=True):
    """Connects if need be."""

    method = "sessions/set_option"
    id: str
    option: str
    value: str
