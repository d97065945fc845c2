"""Triage across the user's repositories on github.com. Only `github/create_issue` writes there.

A `login` is the one that `github/open` gave, and owns what is stored. Without `fresh`, answers may be a minute old.
"""

from datetime import datetime

from splashdeck.api.commands import Command
from splashdeck.model.base import Record
from splashdeck.model.github.access import Quota
from splashdeck.model.github.items import ItemKind
from splashdeck.model.github.repositories import ProjectLink, RepositoryPage
from splashdeck.model.github.rows import (
    CreatedIssue,
    FeedCursor,
    FeedPage,
    FoundRows,
    ItemDetail,
    MarkAction,
    RowMark,
    StateFilter,
)
from splashdeck.model.github.views import InboxView, SavedView, SearchFields, SearchGroup
from splashdeck.model.problems import Problem


class GitHubStatus(Record, frozen=True):
    login: str | None
    problem: Problem | None
    """No gh, signed out, no network, or a limit."""
    quotas: tuple[Quota, ...]


class InboxOpening(Record, frozen=True):
    login: str
    view: InboxView
    saved: tuple[SavedView, ...]
    catalogue: RepositoryPage
    links: tuple[ProjectLink, ...]
    feeds: tuple[FeedPage, ...]
    """First pages of issues and pulls in `view.state`, for a few repositories that are likely to be in scope."""


class GetGitHubStatus(Command[GitHubStatus], frozen=True):
    """Never fails. Once the login is known, it asks GitHub only with `fresh`."""

    method = "github/status"
    fresh: bool = False


class OpenInbox(Command[InboxOpening], frozen=True):
    """All that a page needs to begin, in one request to GitHub. Fails if there is no gh or no login."""

    method = "github/open"
    rows: bool = True
    """False leaves `feeds` empty."""
    fresh: bool = False
    """Read the projects' remotes again. GitHub is always asked, as the login may have changed."""


class ListRepositories(Command[RepositoryPage], frozen=True):
    """The login's own, those that it collaborates on, and its organizations', 100 at a time."""

    method = "github/repositories"
    after: str | None = None
    fresh: bool = False


class ListLinks(Command[tuple[ProjectLink, ...]], frozen=True):
    method = "github/links"
    login: str


class LinkProject(Command[tuple[ProjectLink, ...]], frozen=True):
    """Gives all links. Only one that was made by hand can be taken away."""

    method = "github/link"
    login: str
    repository: str
    project: str
    linked: bool = True


class LoadFeeds(Command[tuple[FeedPage, ...]], frozen=True):
    """A page of about 30 rows for each cursor, in their order, each with its own problem. It takes up to 100 cursors.

    All feeds of `RepositoryPage.batch` repositories go in one request: so ask for issues and pulls together.
    """

    method = "github/feeds"
    cursors: tuple[FeedCursor, ...]
    state: StateFilter = "open"
    fresh: bool = False


class ListNeedsMe(Command[FoundRows], frozen=True):
    """Open items in any repository, loaded or not, in one request. Review requests to a team do not count."""

    method = "github/needs_me"
    after: str | None = None
    fresh: bool = False


class GetItem(Command[ItemDetail], frozen=True):
    method = "github/item"
    repository: str
    number: int
    before: str | None = None
    fresh: bool = False


class PlanSearch(Command[tuple[SearchGroup, ...]], frozen=True):
    """Checks the fields, and divides the search. It asks GitHub nothing."""

    method = "github/search_groups"
    fields: SearchFields
    repositories: tuple[str, ...]
    kinds: tuple[ItemKind, ...] = ("issue", "pull")


class SearchItems(Command[FoundRows], frozen=True):
    """One page of one group."""

    method = "github/search"
    fields: SearchFields
    group: SearchGroup
    state: StateFilter = "open"
    after: str | None = None


class MarkRows(Command[dict[str, RowMark]], frozen=True):
    """Gives their marks by key. `look` changes nothing. GitHub's own notifications are not touched."""

    method = "github/mark"
    login: str
    rows: dict[str, datetime]
    """Each key, with the `updated` that the user saw."""
    action: MarkAction
    zone: str = "UTC"
    """The browser's, such as `Europe/Oslo`."""


class SetInboxView(Command[None], frozen=True):
    """What the next `github/open` gives."""

    method = "github/view"
    login: str
    view: InboxView


class SaveInboxView(Command[tuple[SavedView, ...]], frozen=True):
    """Gives all saved views. It replaces one of the same name, and a null `view` deletes that."""

    method = "github/save_view"
    login: str
    name: str
    view: InboxView | None


class CreateIssue(Command[CreatedIssue], frozen=True):
    """Safe to repeat: within a day, the same words give the issue that they made, even if its answer was lost."""

    method = "github/create_issue"
    login: str
    """It is refused if gh has another login by now."""
    repository: str
    title: str
    body: str = ""
    again: bool = False
    """Make a second one with the same words."""
