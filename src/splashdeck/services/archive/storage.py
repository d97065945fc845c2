"""How much disk the worktrees and archives take, and the tidy-up of those whose work has landed."""

import asyncio
import contextlib

from splashdeck.git.repository import has_uncommitted, is_ancestor, resolve
from splashdeck.model.archive import DiskUse
from splashdeck.model.problems import DeckError
from splashdeck.model.sessions import Session
from splashdeck.services.archive.archive import Archive
from splashdeck.services.archive.losses import size_of
from splashdeck.services.core import Core
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.tasks.book import TaskBook
from splashdeck.services.workspace import Workspace


class Storage:
    def __init__(self, core: Core, sessions: Sessions, book: TaskBook, archive: Archive) -> None:
        self._core = core
        self._sessions = sessions
        self._book = book
        self._archive = archive

    async def measure(self, caller: CallerEnv) -> tuple[DiskUse, ...]:
        found: dict[str, DiskUse] = {}
        # A shared worktree goes by its first session that is still in use.
        for session in sorted(self._sessions.all(), key=lambda one: (one.archived is not None, one.created)):
            if session.worktree and session.worktree.root not in found:
                shelf = await self._archive.shelf(session, session.worktree, caller)
                size = await asyncio.to_thread(size_of, shelf.root, shelf.folder)
                landed = await self._is_done(session, caller)
                found[session.worktree.root] = DiskUse(session.id, session.title, bool(session.archived), size, landed)
        return tuple(sorted(found.values(), key=lambda use: use.size, reverse=True))

    async def tidy(self, caller: CallerEnv) -> tuple[str, ...]:
        archived = []
        for id in list(self._sessions.records):
            # One that is in use is passed over.
            with contextlib.suppress(DeckError):
                if await self._is_done(self._sessions.find(id), caller):
                    archived.append((await self._archive.put(id, caller)).id)
        return tuple(archived)

    async def _is_done(self, session: Session, caller: CallerEnv) -> bool:
        """No prompt, commit or edit since its work landed, which its target still holds. If git cannot tell, no."""
        task = self._book[session.task] if session.task and session.id in self._sessions.records else None
        if not (task and task.landing) or session.archived or session.opening or session.pinned or session.is_busy:
            return False
        if not all(other.archived for other in self._archive.sharers(session)):
            return False
        try:
            workspace = await Workspace.of(self._core, session, caller)
            tip = await workspace.target_tip()
            return bool(
                tip
                and await resolve(workspace.git, "HEAD") == task.landing.commit
                and await is_ancestor(workspace.git, task.landing.commit, tip)
                and not await has_uncommitted(workspace.git)
                and await workspace.snapshot(capped=True) == task.landing.tree
                and not await workspace.left_out()
            )
        except DeckError:
            return False
