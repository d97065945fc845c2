"""Deleting a session: the one thing that discards work, and then only what its user was shown."""

import asyncio
import contextlib
import hashlib
from pathlib import Path

from splashdeck.git.branches import checkouts_on, is_being_rewritten
from splashdeck.git.command import Git
from splashdeck.git.registrations import drop_refs
from splashdeck.git.repository import is_ancestor, resolve
from splashdeck.model.archive import Archived, Deletion, Loss
from splashdeck.model.base import now
from splashdeck.model.history_rules import conversations_of
from splashdeck.model.problems import DeckError, refused
from splashdeck.model.sessions import Session, Worktree
from splashdeck.services.archive.archive import Archive
from splashdeck.services.archive.losses import Losses, losses_of, size_of
from splashdeck.services.core import Core
from splashdeck.services.rewind.checkpoints import Checkpoints
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.swaps.records import swaps_folder
from splashdeck.services.tasks.tasks import Tasks
from splashdeck.store.removal import remove_session, stored_size
from splashdeck.system.files import remove_tree


class Deleting:
    def __init__(self, core: Core, sessions: Sessions, tasks: Tasks, archive: Archive) -> None:
        self._core = core
        self._sessions = sessions
        self._tasks = tasks
        self._archive = archive

    async def plan(self, id: str, caller: CallerEnv) -> Deletion:
        async with self._archive.holding(id) as session:
            return await self._plan(session, caller)

    async def delete(self, id: str, confirmed: str, caller: CallerEnv) -> None:
        async with self._archive.holding(id) as session:
            record, sharers = self._sessions.records[session.id], self._archive.sharers(session)
            await self._require_unchanged(session, confirmed, caller)
            if not session.archived:
                await self._archive.close(session, moving=True)
                try:
                    # An agent or a shell may have written something on its way out.
                    await self._require_unchanged(session, confirmed, caller)
                except (DeckError, OSError):
                    record.update(archived=None)
                    raise
            # With no last turn, a late snapshot has nothing to write to the record.
            await record.update(archived=Archived(now()), last_turn=None)
            if session.worktree and not sharers:
                shelf = await self._archive.shelf(session, session.worktree, caller)
                await shelf.discard()
                with contextlib.suppress(DeckError):
                    if tip := await self._landed_tip(shelf.git, session.worktree):
                        await shelf.git.raw("update-ref", "-d", f"refs/heads/{session.worktree.branch}", tip)
            await self._forget(session, caller)
        for other in self._sessions.all():
            if other.reviews == session.id and other.id in self._sessions.records:
                await self._sessions.records[other.id].update(reviews=None)
        if sharers and all(other.archived for other in sharers):
            # Where that fails the worktree stays in place, which loses nothing.
            with contextlib.suppress(DeckError):
                async with self._archive.holding(sharers[0].id) as heir:
                    if heir.archived:
                        self._archive.require_no_tenant(heir, archived_too=False)
                        await self._archive.shelve(heir, caller)

    async def _forget(self, session: Session, caller: CallerEnv) -> None:
        around = await self._core.environments.of(caller, session.id, session.project)
        git = around.git(session.worktree.repository if session.worktree else session.folder)
        tasks = [task.id for task in self._tasks.book.of(session.id)]
        with contextlib.suppress(DeckError):
            await drop_refs(git, *(f"refs/splashdeck/{task}" for task in (*tasks, f"included/{session.id}")))
        await Checkpoints(self._core, session.id).discard(git)
        await asyncio.to_thread(remove_tree, self._reverts(session))
        await (await self._sessions.open(session.id)).transcript.rest()
        self._tasks.forget(session.id)
        self._sessions.forget(session.id)
        await remove_session(self._core.store.database, session.id)

    async def _require_unchanged(self, session: Session, confirmed: str, caller: CallerEnv) -> None:
        if (await self._plan(session, caller)).id != confirmed:
            message = "The session has changed since its deletion was listed, so nothing was deleted."
            raise refused(message, "Look at what would go now, and confirm again.")

    async def _plan(self, session: Session, caller: CallerEnv) -> Deletion:
        await (await self._sessions.open(session.id)).transcript.save()
        entries, size = await stored_size(self._core.store.database, session.id)
        losses, stays = Losses(), []
        losses.goes.append(Loss(f"The transcript, of {entries:,} {'entry' if entries == 1 else 'entries'}", size))
        losses.add("Tasks and their evidence", [task.title for task in self._tasks.book.of(session.id)])
        losses.goes += await Checkpoints(self._core, session.id).losses()
        if reverted := await asyncio.to_thread(size_of, self._reverts(session)):
            losses.goes.append(Loss("The copies that would undo its reverts and rewinds", reverted))
        if not (worktree := session.worktree):
            stays.append(f"Nothing in {session.folder} is touched.")
        elif sharers := self._archive.sharers(session):
            stays.append(f"The worktree and its branch stay, since session {sharers[0].id} shares them.")
        else:
            self._archive.require_no_tenant(session, archived_too=True)
            shelf = await self._archive.shelf(session, worktree, caller)
            whole = await asyncio.to_thread(size_of, shelf.root, shelf.files)
            inner = await losses_of(shelf)
            losses.goes += [Loss("The archived worktree" if shelf.files.exists() else "The worktree", whole)]
            losses.goes += inner.goes
            losses.facts += inner.facts
            with contextlib.suppress(DeckError):
                if await self._landed_tip(shelf.git, worktree):
                    losses.add(f"Its branch, all of which is in {worktree.target}", [worktree.branch])
                elif await resolve(shelf.git, f"refs/heads/{worktree.branch}"):
                    stays.append(f"The branch {worktree.branch} stays, with its commits.")
        if parts := [part for own in self._tasks.book.of(session.id) for part in self._tasks.book.parts_of(own.id)]:
            stays.append(f"The sessions of the plan's tasks stay: {', '.join(task.session for task in parts)}.")
        if conversations_of(session):
            stays.append(f"{session.agent_name} keeps its own history of the conversation.")
        digest = await asyncio.to_thread(lambda: hashlib.sha256(ascii((entries, reverted, losses.facts)).encode()))
        plan = Deletion(session.id, session.title, tuple(losses.goes), tuple(stays), digest.hexdigest())
        return self._core.redactor.record(plan)

    def _reverts(self, session: Session) -> Path:
        return swaps_folder(self._core.data, session.id)

    async def _landed_tip(self, git: Git, worktree: Worktree) -> str | None:
        """The tip of the worktree's branch, if its target holds all of that and nothing else uses it."""
        if any(other.worktree and other.worktree.target == worktree.branch for other in self._sessions.all()):
            return None
        tip = await resolve(git, f"refs/heads/{worktree.branch}")
        target = worktree.target and await resolve(git, f"refs/heads/{worktree.target}")
        if not (tip and target and await is_ancestor(git, tip, target)):
            return None
        elsewhere = set(await checkouts_on(git, worktree.branch)) - {Path(worktree.root)}
        return None if elsewhere or await is_being_rewritten(git, worktree.branch) else tip
