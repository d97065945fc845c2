"""Gives the triage page what GitHub has, with what only Splashdeck knows: marks, links and sessions."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from splashdeck.api.commands import github as api
from splashdeck.github import catalogue, discussions, finding
from splashdeck.github.client import GitHub
from splashdeck.github.feeds import Feeds
from splashdeck.github.refusals import Held
from splashdeck.github.scheduler import Scheduler
from splashdeck.model.github import searches
from splashdeck.model.github.access import Freshness
from splashdeck.model.github.items import ItemName
from splashdeck.model.github.matching import session_finder
from splashdeck.model.github.repositories import RepositoryPage
from splashdeck.model.github.rows import CreatedIssue, FeedPage, FoundRows, InboxRow, ItemDetail, StateFilter
from splashdeck.model.github.views import InboxView, RepositoryScope
from splashdeck.model.problems import DeckError, blocked, usage
from splashdeck.services.github.access import Access, reused_for
from splashdeck.services.github.inbox import Inbox
from splashdeck.services.github.links import Links
from splashdeck.services.github.new_issues import NewIssues
from splashdeck.services.sessions.record import SessionRecord
from splashdeck.services.surroundings import CallerEnv
from splashdeck.store.database import Database

_MOST_CURSORS = 100


class Triage:
    def __init__(self, database: Database, access: Access, links: Links, records: Mapping[str, SessionRecord]) -> None:
        self._access = access
        self._links = links
        self._records = records
        self.inbox = Inbox(database, access.clock)
        self._new_issues = NewIssues(database, self.inbox)
        self._first_pages: dict[Scheduler, RepositoryPage] = {}

    async def status(self, caller: CallerEnv, *, fresh: bool) -> api.GitHubStatus:
        github = await self._access.of(caller)
        login, problem = self._access.known_login(github), None
        if fresh or login is None:
            try:
                answer = await self._access.login(github)
                login, problem = answer.value, answer.freshness.problem
            except DeckError as error:
                login, problem = login if isinstance(error, Held) else None, error.problem
        held = github.scheduler.hold()
        quotas = tuple(github.scheduler.quotas.values())
        return api.GitHubStatus(login, problem or (held.problem if held else None), quotas)

    async def open(self, caller: CallerEnv, *, rows: bool, fresh: bool) -> api.InboxOpening:
        """Who is signed in shows only in the answer, so the first rows are those that the last login would want."""
        github = await self._access.of(caller)
        expected = self._access.known_login(github) or await self.inbox.last_login()
        guess = await self.inbox.view(expected) if expected else InboxView()
        names = await self._first_of(guess.scope, caller, expected) if rows else []
        page, pages = await self._opening(github, names, guess.state)
        self._note(github, page)
        await self.inbox.opened_by(page.login)
        view, saved = await self.inbox.view(page.login), await self.inbox.saved(page.login)
        links = await self._links.all(caller, page.login, fresh=fresh)
        feeds = await self._dressed_pages(caller, page.login, pages if view.state == guess.state else [])
        return api.InboxOpening(page.login, view, saved, page, links, feeds)

    async def repositories(self, caller: CallerEnv, command: api.ListRepositories) -> RepositoryPage:
        github = await self._access.of(caller)
        self._note(github, page := await catalogue.repositories(github, command.after, reused_for(fresh=command.fresh)))
        return page

    async def feeds(self, caller: CallerEnv, command: api.LoadFeeds) -> tuple[FeedPage, ...]:
        if len(command.cursors) > _MOST_CURSORS:
            raise usage(f"At most {_MOST_CURSORS} feeds can be loaded at once.", "Ask in several parts.")
        github = await self._access.of(caller)
        load = Feeds(github, command.state, reused_for(fresh=command.fresh))
        pages = await load.load(command.cursors)
        if load.login is None:
            return tuple(pages)
        self._access.note_login(github, load.login)
        return await self._dressed_pages(caller, load.login, pages)

    async def needs_me(self, caller: CallerEnv, command: api.ListNeedsMe) -> FoundRows:
        github = await self._access.of(caller)
        login, found = await finding.needs_me(github, command.after, reused_for(fresh=command.fresh))
        self._access.note_login(github, login)
        return replace(found, rows=await self._dressed(caller, login, found.rows))

    async def search(self, caller: CallerEnv, command: api.SearchItems) -> FoundRows:
        query, github = searches.query(command.fields, command.group, command.state), await self._access.of(caller)
        login, found = await finding.search(github, query, command.after)
        self._access.note_login(github, login)
        return replace(found, rows=await self._dressed(caller, login, found.rows))

    async def item(self, caller: CallerEnv, command: api.GetItem) -> ItemDetail:
        github, max_age = await self._access.of(caller), reused_for(fresh=command.fresh)
        login, found = await discussions.detail(github, command.repository, command.number, command.before, max_age)
        self._access.note_login(github, login)
        return replace(found, row=(await self._dressed(caller, login, [found.row]))[0])

    async def create_issue(self, caller: CallerEnv, command: api.CreateIssue) -> CreatedIssue:
        github = await self._access.of(caller)
        current = await self._access.login(github)
        if current.freshness.problem:
            raise DeckError(current.freshness.problem)
        if current.value.lower() != command.login.lower():
            message = f"gh is now signed in as {current.value}, not as {command.login}, so nothing was created."
            raise blocked(message, "Refresh to go on with that login, or run: gh auth switch")
        return await self._new_issues.create(
            github, current.value, command.repository, command.title, command.body, again=command.again
        )

    async def _opening(
        self, github: GitHub, names: list[str] | None, state: StateFilter
    ) -> tuple[RepositoryPage, list[FeedPage]]:
        """After a change of scope it is a new request, of which the scheduler has no last answer."""
        try:
            page, pages = await catalogue.opening(github, names, state)
        except DeckError as error:
            last, until = self._first_pages.get(github.scheduler), error.until if isinstance(error, Held) else None
            is_passing = until is not None or error.problem.kind == "failed"
            if not (is_passing and last and last.login == self._access.known_login(github)):
                raise
            return replace(last, freshness=Freshness(last.freshness.at, error.problem, until)), []
        self._first_pages[github.scheduler] = page
        return page, pages

    def _note(self, github: GitHub, page: RepositoryPage) -> None:
        self._access.note_login(github, page.login)
        self._links.parents |= {each.name.lower(): each.parent.lower() for each in page.repositories if each.parent}

    async def _first_of(self, scope: RepositoryScope, caller: CallerEnv, login: str | None) -> list[str] | None:
        """None if only the catalogue can tell."""
        names = None if scope.repositories is None else list(scope.repositories)
        if scope.linked:
            linked = list(dict.fromkeys(link.repository for link in await self._links.all(caller, login)))
            names = linked if names is None else [name for name in names if name.lower() in linked]
        return names and [name for name in names if scope.owner.lower() in ("", name.partition("/")[0].lower())]

    async def _dressed_pages(self, caller: CallerEnv, login: str, pages: Sequence[FeedPage]) -> tuple[FeedPage, ...]:
        rows = iter(await self._dressed(caller, login, [row for page in pages for row in page.rows]))
        return tuple(replace(page, rows=tuple(next(rows) for _ in page.rows)) for page in pages)

    async def _dressed(self, caller: CallerEnv, login: str, rows: Sequence[InboxRow]) -> tuple[InboxRow, ...]:
        marks = await self.inbox.mark(login, {row.key: row.updated for row in rows}, "look")
        links = await self._links.all(caller, login)
        sessions_of = session_finder((each.session for each in self._records.values()), links)
        rows = tuple(replace(row, mark=marks[row.key], sessions=sessions_of(row)) for row in rows)
        for row in rows:
            for record in (self._records[id] for id in row.sessions):
                # A pull request that was opened from its branch labels a session from now on.
                if row.kind == "pull" and row.number and not record.session.item:
                    record.update(active=False, item=ItemName(row.repository, row.number, "pull"))
        return rows
