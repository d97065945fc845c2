"""Answers about tasks and their changes. Each looks at the folder first, since a verdict may have gone stale."""

import contextlib

from splashdeck.api.events import Event, Patched
from splashdeck.model.diffs import Changes
from splashdeck.model.problems import DeckError
from splashdeck.model.story import tell
from splashdeck.model.tasks import Explanation, Task
from splashdeck.model.transcript import Put, TurnEnd
from splashdeck.services.core import Core
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.tasks.book import TaskBook
from splashdeck.services.workspace import Workspace, changes_between


class Reports:
    def __init__(self, core: Core, book: TaskBook) -> None:
        self._core = core
        self._book = book
        core.bus.listeners.add(self._on_event)

    async def task(self, id: str, caller: CallerEnv) -> Task:
        session, task = self._book.require(id)
        if task.verification and not (task.landing or task.is_running):
            # With its folder gone, the record still stands.
            with contextlib.suppress(DeckError):
                await self._book.observe(task.id, await (await Workspace.of(self._core, session, caller)).snapshot())
        return self._book[task.id]

    async def explain(self, id: str, caller: CallerEnv) -> Explanation:
        task = await self.task(id, caller)
        evidence = await self._core.store.evidence(task.id)
        return Explanation(task, tell(evidence), tuple(evidence))

    async def changes(self, id: str, caller: CallerEnv) -> Changes:
        """Of a landed task, what it landed. Otherwise, what the folder holds now."""
        session, task = self._book.find(id)
        if task and task.landing and task.verification and session.worktree and self._book.complete(id) == task.id:
            git = (await self._core.environments.of(caller)).git(session.worktree.repository)
            return await changes_between(git, task.verification.base, task.verification.tree)
        changes = await (await Workspace.of(self._core, session, caller)).changes()
        if task:
            await self._book.observe(task.id, changes.tree)
        return changes

    def _on_event(self, event: Event) -> None:
        """A turn may have changed what a verdict was about."""
        if isinstance(event, Patched) and any(isinstance(e, Put) and isinstance(e.entry, TurnEnd) for e in event.edits):
            _, task = self._book.find(event.session)
            if task:
                self._core.background.start(self.task(task.id, None))
