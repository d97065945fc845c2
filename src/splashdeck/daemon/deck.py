"""Builds the services of one data folder."""

import asyncio
import functools
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from splashdeck.api.events import Event
from splashdeck.services.agents.agents import Agents
from splashdeck.services.archive.archive import Archive
from splashdeck.services.archive.copies import clear_copies, throw_away
from splashdeck.services.archive.deleting import Deleting
from splashdeck.services.archive.storage import Storage
from splashdeck.services.bus import Bus
from splashdeck.services.changes.reverts import Reverts
from splashdeck.services.core import Core
from splashdeck.services.delegation.delegations import Delegations
from splashdeck.services.design.following import follow_plans
from splashdeck.services.files.files import Files
from splashdeck.services.forks import Forks
from splashdeck.services.github.access import Access
from splashdeck.services.handoff.handoffs import Handoffs
from splashdeck.services.handoff.resumes import Resumes
from splashdeck.services.history.history import History
from splashdeck.services.landing.landing import Landing
from splashdeck.services.landing.tidying import Tidying
from splashdeck.services.library.library import Library
from splashdeck.services.loans import Loans
from splashdeck.services.plans.book import PlanBook
from splashdeck.services.plans.plans import Plans
from splashdeck.services.projects.projects import Projects
from splashdeck.services.races.races import Races
from splashdeck.services.review.publishing import Publishing
from splashdeck.services.review.reviews import Reviews
from splashdeck.services.rewind.checkpoints import checkpoints_folder, clear_passing
from splashdeck.services.rewind.rewinds import Rewinds
from splashdeck.services.routing.records import TrackRecords
from splashdeck.services.routing.router import Router
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.submissions.desks import Desks
from splashdeck.services.surroundings import Environments
from splashdeck.services.tasks.book import TaskBook
from splashdeck.services.tasks.reports import Reports
from splashdeck.services.tasks.tasks import Tasks
from splashdeck.services.terminals.terminals import Terminals
from splashdeck.services.workers.tokens import WorkerTokens
from splashdeck.services.workers.workers import Workers
from splashdeck.store.database import Database
from splashdeck.store.delegations import saved_delegations
from splashdeck.store.plans import saved_plans
from splashdeck.store.races import saved_races
from splashdeck.store.store import Store
from splashdeck.system.background import Background
from splashdeck.system.files import remove_tree
from splashdeck.system.ledger import Ledger
from splashdeck.system.paths import DataFolder
from splashdeck.system.processes import Supervisor
from splashdeck.system.redaction import Redactor

if TYPE_CHECKING:
    from splashdeck.services.design.designs import Designs
    from splashdeck.services.github.actions import Actions
    from splashdeck.services.github.links import Links
    from splashdeck.services.github.triage import Triage
    from splashdeck.services.pulls.pulls import Pulls
    from splashdeck.services.remotes.remotes import Remotes


@dataclass(frozen=True)
class Deck:
    core: Core
    projects: Projects
    sessions: Sessions
    tasks: Tasks
    reports: Reports
    landing: Landing
    races: Races
    github: Access
    plans: Plans
    files: Files
    reverts: Reverts
    rewinds: Rewinds
    terminals: Terminals
    forks: Forks
    reviews: Reviews
    publishing: Publishing
    handoffs: Handoffs
    resumes: Resumes
    library: Library
    history: History
    archive: Archive
    deleting: Deleting
    storage: Storage
    loans: Loans
    workers: Workers
    router: Router
    delegations: Delegations
    host_watchers: set[Callable[[Event], None]] = field(default_factory=set)
    """The clients that have listed the hosts. One may do so before there is any."""

    @classmethod
    async def open(cls, data: DataFolder, redactor: Redactor, port: int = 0) -> "Deck":
        """Also clears up after a daemon that was killed. The caller holds the folder's lock."""
        ledger = Ledger(data.subfolder("children"))
        ledger.reap_all()
        for private in list(data.subfolder("sandboxes").iterdir()):
            remove_tree(private)
        supervisor = Supervisor(ledger)
        environments = Environments(supervisor, redactor)
        store = Store(Database(data.database if environments.config(None).settings.history.enabled else None))
        agents = Agents(supervisor, redactor, data.subfolder("probe"), keeps_history=store.database.path is not None)
        doors = WorkerTokens(port), Desks(port)
        core = Core(data, store, Bus(), redactor, supervisor, environments, agents, Background(), *doors)
        github = Access(environments)
        workers = Workers(core)
        workers.recover()
        projects = Projects(core, await store.projects())
        sessions = Sessions(core, projects, await store.sessions())
        book = TaskBook(core, sessions)
        await book.load()
        router = Router(core, projects, workers, TrackRecords(core, projects, sessions, book))
        tasks = Tasks(core, projects, sessions, book, router)
        await sessions.recover()
        await tasks.recover()
        terminals = Terminals(core, sessions)
        archive = Archive(core, projects, sessions, tasks, terminals)
        await archive.recover()
        sessions.throw_away = functools.partial(throw_away, core, sessions, archive)
        await clear_copies(sessions)
        clear_passing(core)
        checkpoints_folder(core).mkdir(mode=0o700, exist_ok=True)
        storage = Storage(core, sessions, book, archive)
        landing = Landing(core, sessions, tasks, Tidying(core, sessions, archive, storage, terminals))
        await landing.recover()
        resumes = Resumes(core, sessions, tasks, landing)
        resumes.recover()
        reports = Reports(core, book)
        races = Races(core, sessions, tasks, landing, await saved_races(store.database))
        await races.recover()
        plans = Plans(core, sessions, tasks, landing, router, PlanBook(core, book, await saved_plans(store.database)))
        await follow_plans(core, sessions, plans.book, landing.tidying)
        await plans.recover()
        loans = Loans(core, sessions, tasks)
        await loans.recover()
        saved = await saved_delegations(store.database)
        delegations = Delegations(core, projects, sessions, tasks, reports, landing, router, saved)
        await delegations.running.recover()
        return cls(
            core,
            projects,
            sessions,
            tasks,
            reports,
            landing,
            races,
            github,
            plans,
            Files(core, sessions),
            Reverts(core, sessions),
            Rewinds(core, sessions, tasks, reports),
            terminals,
            Forks(core, sessions, tasks),
            Reviews(core, sessions),
            Publishing(core, sessions),
            Handoffs(core, sessions, tasks),
            resumes,
            Library(core, sessions),
            History(core, projects, sessions),
            archive,
            Deleting(core, sessions, tasks, archive),
            storage,
            loans,
            workers,
            router,
            delegations,
        )

    @functools.cached_property
    def designs(self) -> "Designs":
        from splashdeck.services.design.designs import Designs

        return Designs(self.core, self.sessions, self.plans.book)

    @functools.cached_property
    def links(self) -> "Links":
        from splashdeck.services.github.links import Links

        return Links(self.core, self.projects)

    @functools.cached_property
    def actions(self) -> "Actions":
        from splashdeck.services.github.actions import Actions

        records = self.sessions.records
        return Actions(self.github, self.links, lambda: [r.session for r in records.values()], self.core.redactor)

    @functools.cached_property
    def triage(self) -> "Triage":
        from splashdeck.services.github.triage import Triage

        return Triage(self.core.store.database, self.github, self.links, self.sessions.records)

    @functools.cached_property
    def pulls(self) -> "Pulls":
        """Its watcher runs from then on, but keeps no daemon from leaving."""
        from splashdeck.services.pulls.pulls import Pulls

        return Pulls(self.core, self.sessions, self.tasks, self.github)

    @functools.cached_property
    def remotes(self) -> "Remotes":
        """Its links keep no daemon from leaving."""
        from splashdeck.services.remotes.remotes import Remotes

        return Remotes(self.core, self.host_watchers)

    def watch_pulls(self) -> "Pulls | None":
        return self.pulls if any(record.session.is_watched for record in self.sessions.records.values()) else None

    @property
    def is_busy(self) -> bool:
        working = self.resumes.are_scheduled or any(record.session.is_busy for record in self.sessions.records.values())
        tasks = (
            self.landing.is_busy
            or ("pulls" in vars(self) and self.pulls.opening.is_busy)
            or self.delegations.running.is_busy
            or any(task.is_running for task in self.tasks.book.active())
        )
        groups = any(race.is_running for race in self.races.all()) or self.plans.book.is_busy
        return working or tasks or self.core.store.database.is_behind or self.terminals.are_running or groups

    async def stop_work(self) -> None:
        self.resumes.close()
        if "pulls" in vars(self):
            self.pulls.tracking.close()
        if "remotes" in vars(self):
            self.remotes.close()
        self.github.close()
        self.loans.close()
        self.plans.close()
        self.landing.close()
        await self.history.visits.close()
        await self.workers.close()
        if "designs" in vars(self):
            await self.designs.close()
        await self.delegations.running.close()
        await self.races.close()
        await self.tasks.close()
        await asyncio.gather(self.sessions.close(), self.terminals.close())
        await self.core.background.finished()
