"""Archiving a session and restoring it. Neither discards anything but caches."""

import asyncio
import contextlib
import logging
import os
from collections.abc import AsyncIterator, Iterator
from pathlib import Path

from msgspec.structs import replace

from splashdeck.git.diffs import shown_path
from splashdeck.git.registrations import held_branch, through
from splashdeck.model.archive import Archived
from splashdeck.model.base import now
from splashdeck.model.changes import Noted
from splashdeck.model.loan_rules import require_not_lent
from splashdeck.model.problems import DeckError, Problem, refused
from splashdeck.model.sessions import Project, Session, Worktree
from splashdeck.model.words import some_of
from splashdeck.services.archive.mending import mend
from splashdeck.services.archive.shelf import Shelf
from splashdeck.services.core import Core
from splashdeck.services.projects.projects import Projects
from splashdeck.services.sessions.conversation import Conversation
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.tasks.tasks import Tasks
from splashdeck.services.terminals.terminals import Terminals
from splashdeck.services.workspace import damage_of, git_for
from splashdeck.store.database import saved_later
from splashdeck.system.space import problem_of

_log = logging.getLogger(__name__)


class Archive:
    def __init__(self, core: Core, projects: Projects, sessions: Sessions, tasks: Tasks, terminals: Terminals) -> None:
        self._core = core
        self._projects = projects
        self._sessions = sessions
        self._tasks = tasks
        self._terminals = terminals

    @contextlib.asynccontextmanager
    async def holding(self, id: str) -> AsyncIterator[Session]:
        """Nothing else archives, commits, verifies or lands in the session's folder meanwhile."""
        session = self._sessions.find(id)
        await self._sessions.open(session.id)
        async with self._tasks.guard(session.folder):
            with _explained():
                yield self._sessions.find(session.id)

    async def put(self, id: str, caller: CallerEnv, *, tidied: bool = False) -> Session:
        if not self._core.keeps_history:
            raise refused("With history off, nothing would remember an archive.", "Keep the session, or delete it.")
        session = await self._put(id, caller, tidied=tidied)
        # They hold no work of their own, and would keep the worktree in place.
        for former in self.left_behind(session):
            with contextlib.suppress(DeckError):
                await self._put(former.id, caller, tidied=tidied)
        return session

    def left_behind(self, session: Session) -> list[Session]:
        """The sessions of its task's former workers, unless the user has taken one up."""
        in_use = {terminal.session for terminal in self._terminals.all()}
        return [former for former in self._tasks.book.left_behind(session) if former.id not in in_use]

    async def _put(self, id: str, caller: CallerEnv, *, tidied: bool) -> Session:
        async with self.holding(id) as session:
            if session.archived:
                return session
            if session.worktree and all(other.archived for other in self.sharers(session)):
                self.require_no_tenant(session, archived_too=False)
            try:
                await self.close(session, moving=True)
                await self.shelve(session, caller)
            except (DeckError, OSError):
                if self._sessions.find(session.id).archived:
                    await self._restore(session.id, caller, mending=False)
                raise
            await self._sessions.records[session.id].update(archived=Archived(now(), tidied=tidied))
            self._tasks.book.abridge_old()
            return self._sessions.find(session.id)

    async def restore(self, id: str, caller: CallerEnv) -> Session:
        async with self.holding(id) as session:
            if session.archived or damage_of(session):
                if not session.archived:
                    # Its agent and shells may be in a folder that no longer exists.
                    await self.close(session, moving=True)
                await self._restore(session.id, caller, mending=True, was_archived=session.archived is not None)
            return self._sessions.find(session.id)

    async def remove_project(self, name: str, caller: CallerEnv) -> Project:
        """Archive its sessions and take it off the lists. Adding it again, or restoring one of them, brings it back."""
        id = self._projects.find(name).id

        def in_use() -> list[Session]:
            return [session for session in self._sessions.all() if session.project == id and not session.archived]

        while sessions := in_use():
            for session in sessions:
                called = f"the session “{session.title}”" if session.title else f"session {session.id}"
                self._require_rest(await self._sessions.open(session.id), called)
                if session.worktree:
                    self.require_no_tenant(session, archived_too=False)
            for session in sessions:
                await self.put(session.id, caller)
        return await self._projects.mark(id, removed=True)

    async def recover(self) -> None:
        """Bring back the worktrees that were on the move when a daemon died."""
        for session in self._sessions.all():
            if session.archived and session.archived.moving:
                try:
                    await self.restore(session.id, None)
                except DeckError as error:
                    _log.warning("Session %s stays archived: %s", session.id, error)

    async def close(self, session: Session, *, moving: bool) -> None:
        """Mark an idle session as archived, which refuses all new work, and end its agent and shells."""
        conversation = await self._sessions.open(session.id)
        self._require_rest(conversation, "this session")
        # Nothing yields between the checks and the mark.
        saved = conversation.record.update(archived=Archived(now(), moving))
        conversation.queue.hold("The session was archived.")
        await saved
        await asyncio.gather(conversation.disconnect(), self._terminals.end_all(session.id))

    async def shelve(self, session: Session, caller: CallerEnv) -> None:
        """Put the worktree away, unless another session still uses it. Without its repository, it stays as it is."""
        if session.worktree and all(other.archived for other in self.sharers(session)):
            shelf = await self.shelf(session, session.worktree, caller)
            if shelf.has_repository:
                await shelf.put_away(session.base)
                if session.is_design and session.base:
                    # Only if it has gained no commit. Restoring the session makes it again.
                    await shelf.git.attempt("update-ref", "-d", f"refs/heads/{session.worktree.branch}", session.base)

    async def shelf(self, session: Session, worktree: Worktree, caller: CallerEnv) -> Shelf:
        around = await self._core.environments.of(caller, session.id, session.project)
        git = around.git(worktree.repository)
        git = await git_for(worktree, git) if git.folder.is_dir() else git
        return Shelf(git, Path(worktree.root), self._core.data.root / "archives")

    def sharers(self, session: Session) -> list[Session]:
        """The other sessions of its worktree."""
        root = session.worktree.root if session.worktree else None
        return [s for s in self._sessions.all() if s.worktree and s.worktree.root == root and s.id != session.id]

    def require_no_tenant(self, session: Session, *, archived_too: bool) -> None:
        """The worktree may have been opened as a project of its own."""
        for other in self._sessions.all() if session.worktree else ():
            home = Path(other.worktree.repository if other.worktree else other.folder)
            if session.worktree and home.is_relative_to(session.worktree.root) and (archived_too or not other.archived):
                verb = "Delete" if archived_too else "Archive"
                raise refused(f"Session {other.id} was started in this worktree.", f"{verb} that session first.")

    def _require_rest(self, conversation: Conversation, name: str) -> None:
        session = conversation.record.session
        require_not_lent(session, name[0].upper() + name[1:])
        stop = f"Wait for it, or run: splashdeck cancel {session.id}"
        if session.task and self._tasks.book[session.task].is_running:
            raise refused(f"A task is running in {name}.", stop)
        if session.task and self._tasks.book[session.task].queued:
            raise refused(f"A landing is under way in {name}.", stop)
        if conversation.in_turn or session.is_busy:
            raise refused(f"Setup or the agent is at work in {name}.", stop)
        if programs := self._terminals.programs_in(session.id):
            raise refused(f"A terminal of {name} is running {some_of(programs)}.", "End that first.")

    async def _restore(self, id: str, caller: CallerEnv, *, mending: bool, was_archived: bool = True) -> None:
        record = self._sessions.records[id]
        before = record.session.archived or Archived(now())
        try:
            with contextlib.nullcontext() if mending else saved_later():
                await record.update(archived=replace(before, moving=True))
            if worktree := record.session.worktree:
                await self._bring_back(record.session, worktree, caller, mending)
        except (DeckError, OSError):
            record.update(archived=replace(before, moving=False) if was_archived else None)
            raise
        if not was_archived and record.session.state == "failed":
            record.update(state="idle", problem=None)
        await self._tasks.book.recall_all(self._tasks.book.of(id))
        with saved_later():
            await record.update(archived=None)
        await self._projects.mark(record.session.project, removed=False)

    async def _bring_back(self, session: Session, worktree: Worktree, caller: CallerEnv, mending: bool) -> None:
        shelf, conversation = await self.shelf(session, worktree, caller), await self._sessions.open(session.id)
        manifest, vanished = await shelf.bring_back(), not shelf.root.exists()
        mended = await mend(shelf.git, shelf.root, worktree.branch, session.base or "HEAD") if mending else None
        if mended:
            conversation.changed(Noted("warning", mended))
        had = next((held.branch for held in manifest.held if held.own), worktree.branch if mended else None)
        for registration, own in (await shelf.registered()).items() if had else ():
            if own and (branch := await held_branch(through(shelf.git, registration))) and branch != had:
                text = f"{had} has moved, or is in use elsewhere, so this work goes on in {branch}."
                conversation.changed(Noted("warning", text))
                if had == worktree.branch:
                    await self._rebranch(session, branch)
        dropped = tuple(shown_path(path) for path in manifest.caches if not (shelf.root / os.fsdecode(path)).exists())
        if dropped:
            conversation.changed(Noted("info", f"Restored, without these caches: {some_of(dropped)}."))
        if vanished or any(not path.endswith(("__pycache__", "_cache")) for path in dropped):
            await self._offer_setup(session)
        with saved_later():
            await conversation.transcript.save()
        await shelf.clear()

    async def _rebranch(self, session: Session, branch: str) -> None:
        for user in (session, *self.sharers(session)):
            if user.worktree:
                await self._sessions.records[user.id].update(worktree=replace(user.worktree, branch=branch))

    async def _offer_setup(self, session: Session) -> None:
        for user in (session, *self.sharers(session)):
            if user.preparation and user.preparation.state == "done":
                note = Problem("blocked", "What setup had installed is no longer in this worktree.")
                again = replace(user.preparation, state="skipped", problem=note)
                await self._sessions.records[user.id].update(preparation=again)


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DeckError(problem_of(error)) from None
