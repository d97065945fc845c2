"""Answers about tasks and their changes. Each looks at the folder first, since a verdict may have gone stale."""

import contextlib

from splashdeck.api.commands.changes import GetChanges
from splashdeck.api.events import Event, Patched
from splashdeck.git.command import Git
from splashdeck.git.snapshots import stands_for
from splashdeck.model.checks import Verification
from splashdeck.model.confinement import confinement
from splashdeck.model.decision_words import pass_reports
from splashdeck.model.diffs import Changes
from splashdeck.model.evidence import Explanation
from splashdeck.model.landing_rules import is_read_from_evidence
from splashdeck.model.problems import DeckError
from splashdeck.model.story import contract_notes, tell
from splashdeck.model.tasks import Task
from splashdeck.model.transcript import Put, TurnEnd
from splashdeck.services.changes.glances import ends_of, files_between, glance
from splashdeck.services.core import Core
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.tasks.book import TaskBook
from splashdeck.services.workspace import Workspace


class Reports:
    def __init__(self, core: Core, book: TaskBook) -> None:
        self._core = core
        self._book = book
        self._compared: dict[str, tuple[tuple[str, str], bool]] = {}
        """By task: the glance and the verified tree that were last compared, and whether they matched."""
        core.bus.listeners.add(self._on_event)

    async def task(self, id: str, caller: CallerEnv) -> Task:
        session, task = self._book.require(id)
        if task.verification and not (task.landing or task.is_running):
            # With its folder gone, the record still stands.
            with contextlib.suppress(DeckError):
                workspace = await Workspace.of(self._core, session, caller)
                await self._observe(task.id, workspace, await glance(workspace))
        return await self._book.recall(task.id)

    async def explain(self, id: str, caller: CallerEnv) -> Explanation:
        task = await self.task(id, caller)
        evidence = await self._core.store.evidence(task.id)
        notes, confined = tuple(contract_notes(task.contract)), confinement(task, evidence)
        passes = pass_reports(evidence)
        return Explanation(task, tell(evidence), tuple(evidence), notes, confined, passes)

    async def changes(self, command: GetChanges, caller: CallerEnv) -> Changes:
        """Of a landed task, what it landed. Otherwise, what the folder holds now."""
        session, task = self._book.find(command.id)
        if landed := self._landed(command.id):
            git = await self.git(command.id, caller)
            return Changes(
                landed.base, landed.tree, await files_between(git, landed.base, landed.tree, command.patches)
            )
        workspace = await Workspace.of(self._core, session, caller)
        # A turn's start is a glance, and only another glance can be compared with that.
        present = await (workspace.snapshot() if command.whole and command.scope != "turn" else glance(workspace))
        if task:
            await self._observe(task.id, workspace, present)
        if session.in_place and command.scope == "branch":
            # What has changed since is the user's.
            present = session.in_place.left or present
        base, tree = await ends_of(command.scope, workspace, self._book.find(session.id)[0].last_turn, present)
        files = await files_between(workspace.git, base, tree, command.patches)
        return Changes(base, tree, files, str(workspace.git.folder))

    async def git(self, id: str, caller: CallerEnv) -> Git:
        """Where the trees of a session's or a task's changes can be read."""
        session, _ = self._book.find(id)
        if self._landed(id) and session.worktree:
            return (await self._core.environments.of(caller)).git(session.worktree.repository)
        return (await Workspace.of(self._core, session, caller)).git

    def _landed(self, id: str) -> Verification | None:
        session, task = self._book.find(id)
        is_named = task and is_read_from_evidence(session, task, self._book.complete(id))
        return task.verification if task and is_named else None

    async def _observe(self, id: str, workspace: Workspace, seen: str) -> None:
        """A verdict is about a whole snapshot, and `seen` may have stand-ins for large files."""
        task = self._book[id]
        if task.verification and not (task.landing or task.is_running) and seen != task.verification.tree:
            pair = (seen, task.verification.tree)
            if self._compared.get(id, (None,))[0] != pair:
                self._compared[id] = (pair, await stands_for(workspace.git, *pair))
            if self._compared[id] == (pair, True):
                seen = task.verification.tree
        # Checks that ended meanwhile were on a later snapshot than this one.
        if self._book[id].verification == task.verification:
            await self._book.observe(id, seen)

    def _on_event(self, event: Event) -> None:
        """A turn may have changed what a verdict was about."""
        if isinstance(event, Patched) and any(isinstance(e, Put) and isinstance(e.entry, TurnEnd) for e in event.edits):
            _, task = self._book.find(event.session)
            if task:
                self._core.background.start(self.task(task.id, None))
