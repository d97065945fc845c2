"""Puts away a worktree that has done its job, and brings it back when it is needed after all."""

import asyncio
import contextlib
from pathlib import Path

import psutil

from splashdeck.model.archive import Archived
from splashdeck.model.base import now
from splashdeck.model.problems import DeckError
from splashdeck.model.sessions import Session, Worktree
from splashdeck.services.archive.archive import Archive
from splashdeck.services.archive.losses import CACHES, losses_of
from splashdeck.services.archive.storage import Storage
from splashdeck.services.core import Core
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.terminals.terminals import Terminals


class Tidying:
    def __init__(
        self, core: Core, sessions: Sessions, archive: Archive, storage: Storage, terminals: Terminals
    ) -> None:
        self._core = core
        self._sessions = sessions
        self._archive = archive
        self._storage = storage
        self._terminals = terminals

    async def after_landing(self, id: str, caller: CallerEnv) -> None:
        if await self._storage.is_done([self._sessions.find(id)], caller):
            await self.put_away(id, caller)

    async def put_away(self, id: str, caller: CallerEnv) -> bool:
        """Landed or not, unless something uses it. Where that fails it stays, which loses nothing."""
        with contextlib.suppress(DeckError):
            session = self._sessions.find(id)
            if session.worktree and not session.archived and not await self._is_in_use(session, session.worktree):
                if not self._core.keeps_history:
                    return await self._remove(session.id, session.worktree, caller)
                await self._archive.put(session.id, caller, tidied=True)
                return True
        return False

    async def wake(self, id: str, caller: CallerEnv) -> None:
        """Restore a session that was tidied away. One that the user archived stays so."""
        before = self._sessions.find(id)
        if not (before.archived and before.archived.tidied):
            return
        session = await self._archive.restore(id, caller)
        preparer = (await self._sessions.open(id)).link.preparer
        # What setup had installed went with the caches.
        if preparer and session.preparation != before.preparation and not session.is_busy:
            preparer.begin(caller, ask=False)
            with contextlib.suppress(DeckError):  # its failure is the session's to tell
                await preparer.wait()

    async def _is_in_use(self, session: Session, worktree: Worktree) -> bool:
        own = {session.id, *(former.id for former in self._archive.left_behind(session))}
        others = [other for other in self._sessions.all() if other.id not in own and not other.archived]
        conversation = await self._sessions.open(session.id)
        return (
            session.pinned
            or bool(conversation.record.controls.queue.prompts)
            or any(terminal.session == session.id for terminal in self._terminals.all())
            or any(o.worktree and worktree.branch in (o.worktree.branch, o.worktree.target) for o in others)
            or await asyncio.to_thread(_is_someones_folder, Path(worktree.root))
        )

    async def _remove(self, id: str, worktree: Worktree, caller: CallerEnv) -> bool:
        """With history off nothing would remember an archive, so only a worktree with nothing unlanded can go."""
        async with self._archive.holding(id) as session:
            self._archive.require_no_tenant(session, archived_too=True)
            shelf = await self._archive.shelf(session, worktree, caller)
            if not await self._storage.is_done([session], caller):
                return False
            if any(loss.what != CACHES for loss in (await losses_of(shelf)).goes):
                return False
            for user in (*self._archive.left_behind(session), session):
                await self._archive.close(user, moving=False)
            tip = await shelf.git.at(shelf.root).text("rev-parse", "HEAD")
            await shelf.discard()
            if self._core.data.run:
                await shelf.git.attempt("update-ref", "-d", f"refs/heads/{worktree.branch}", tip)
            await self._sessions.records[id].update(archived=Archived(now(), tidied=True))
            return True


def _is_someones_folder(root: Path) -> bool:
    """As of a shell or an editor. Our own children, such as an idle agent, end with the session."""
    ours = {child.pid for child in psutil.Process().children(recursive=True)}
    folders = (process.info["cwd"] for process in psutil.process_iter(["cwd"]) if process.pid not in ours)
    return any(folder and Path(folder).is_relative_to(root) for folder in folders)
