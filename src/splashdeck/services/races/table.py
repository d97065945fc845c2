"""The races' stored facts. Each follows its tasks, and is saved and announced here."""

import asyncio
import contextlib

from msgspec.structs import replace

from splashdeck.api.events import Event, RaceChanged, SessionDeleted, TaskChanged
from splashdeck.git.command import Git
from splashdeck.git.diffs import file_counts
from splashdeck.model.problems import DeckError
from splashdeck.model.races import Entrant, Race
from splashdeck.model.ranking import ranked
from splashdeck.model.tasks import Task
from splashdeck.services.core import Core
from splashdeck.services.tasks.book import TaskBook
from splashdeck.store.database import saved_later
from splashdeck.store.races import remove_race, save_race


class RaceTable:
    def __init__(self, core: Core, book: TaskBook, saved: dict[str, Race]) -> None:
        self._core = core
        self._book = book
        self.keys = {race.id: key for key, race in saved.items()}
        self.races = {race.id: race for race in saved.values()}
        self._ranking = asyncio.Lock()
        for race in saved.values():
            self._drop_deleted(race)
        core.bus.listeners.add(self._on_event)

    def tasks_of(self, id: str) -> dict[str, Task]:
        return {entrant.task: self._book[entrant.task] for entrant in self.races[id].entrants}

    async def change(self, id: str, **fields: object) -> None:
        if race := self.races.get(id):
            with saved_later():
                await asyncio.gather(*self.put(replace(race, **fields)))

    def put(self, race: Race) -> list[asyncio.Future[None]]:
        tasks = {entrant.task: self._book[entrant.task] for entrant in race.entrants}
        if landed := next((task.id for task in tasks.values() if task.landing), None):
            # Or else, after an undo, the race would land it again.
            race = replace(race, picked=landed, on_pass="wait")
        race = replace(race, entrants=ranked(race.entrants, tasks, race.judgement))
        self._book.leaders[race.id] = race.leader
        if race == self.races.get(race.id):
            return []
        self.races[race.id] = race
        self._core.bus.publish(RaceChanged(race))
        return [save_race(self._core.store.database, self.keys[race.id], race)]

    async def rank(self, id: str) -> None:
        """Measure the diffs that are new, and put the entrants in order."""
        async with self._ranking:
            sized = {e.task: await self._sized(e) for e in (self.races[id].entrants if id in self.races else ())}
            if race := self.races.get(id):
                await self.change(id, entrants=tuple(sized.get(entrant.task, entrant) for entrant in race.entrants))

    async def git_of(self, task: Task) -> Git:
        """Its worktree may have been put away."""
        session, _ = self._book.find(task.id)
        around = await self._core.environments.of(None, session.id, session.project)
        return around.git(session.worktree.repository if session.worktree else session.folder)

    async def _sized(self, entrant: Entrant) -> Entrant:
        with contextlib.suppress(DeckError):
            _, task = self._book.require(entrant.task)
            if (found := task.verification) and found.tree != entrant.tree:
                files = await file_counts(await self.git_of(task), found.base, found.tree)
                added, removed = sum(file.added for file in files), sum(file.removed for file in files)
                return replace(entrant, tree=found.tree, files=len(files), added=added, removed=removed)
        return entrant

    def _on_event(self, event: Event) -> None:
        if isinstance(event, TaskChanged) and (id := event.task.race) in self.races:
            self._core.background.start(self.rank(id))
        elif isinstance(event, SessionDeleted):
            for race in list(self.races.values()):
                self._drop_deleted(race)

    def _drop_deleted(self, race: Race) -> None:
        if left := tuple(entrant for entrant in race.entrants if entrant.task in self._book):
            # The judge's reasons tell of the deleted work too.
            judgement = (
                race.judgement if left == race.entrants else race.judgement and replace(race.judgement, reasons="")
            )
            picked = race.picked if race.picked in self._book else None
            self.put(replace(race, entrants=left, picked=picked, judgement=judgement))
        else:
            del self.races[race.id]
            self._book.leaders.pop(race.id, None)
            remove_race(self._core.store.database, self.keys.pop(race.id))
