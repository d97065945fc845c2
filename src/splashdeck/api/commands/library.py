"""Finding sessions, and naming, pinning and exporting them."""

from typing import Annotated

from msgspec import Meta

from splashdeck.api.commands import Command
from splashdeck.model.base import Record
from splashdeck.model.library import ExportFormat, Filter, Found
from splashdeck.model.plans import WorkPlan
from splashdeck.model.sessions import Session
from splashdeck.model.standings import Standings
from splashdeck.model.tasks import Task


class Findings(Record, frozen=True):
    found: tuple[Found, ...]
    cursor: str | None
    """Of the next page."""
    agents: dict[str, str]
    """The name of each agent that has a session, by id."""
    indexing: bool = False
    """Older history is still being indexed, so hits may be missing."""


class Shelf(Record, frozen=True):
    sessions: tuple[Session, ...]
    tasks: tuple[Task, ...]
    """All of those sessions'."""
    counts: dict[str, int]
    """How many sessions each project has that are not archived."""
    plans: tuple[WorkPlan, ...]
    """Those of the sessions, those that are not over, and the newest that were asked for. Each is in brief."""
    standings: Standings = Standings()


class Export(Record, frozen=True):
    name: str
    """Safe as a file's name on any system."""
    text: str


class Search(Command[Findings], frozen=True):
    """The newest session first. Without words, it lists sessions: the pinned, and then the most recently active."""

    method = "library/search"
    words: str = ""
    filter: Filter = Filter()
    session: str | None = None
    """Search this one alone."""
    each: Annotated[int, Meta(ge=1, le=10)] | None = None
    """The most hits to give of one session."""
    cursor: str | None = None


class GetShelf(Command[Shelf], frozen=True):
    """What a face keeps at hand: the sessions that are pinned, at work or in need of the user, and those asked for.

    A session comes with its reviewers, or with the one that it reviews.
    """

    method = "library/shelf"
    ids: tuple[str, ...] = ()
    """Whole ids. One that no longer exists is left out."""
    latest: Annotated[int, Meta(ge=0)] = 0
    """So many of each project's most recently active."""
    project: str | None = None
    """The latest of this one alone."""
    plans: Annotated[int, Meta(ge=0)] = 0
    """So many of the newest plans."""
    plan: str | None = None
    """One more, by its whole id."""


class Rename(Command[Session], frozen=True):
    """The agent's own title no longer replaces it."""

    method = "library/rename"
    id: str
    title: str


class Pin(Command[Session], frozen=True):
    method = "library/pin"
    id: str
    pinned: bool = True


class ExportSession(Command[Export], frozen=True):
    method = "library/export"
    id: str
    format: ExportFormat = "markdown"
