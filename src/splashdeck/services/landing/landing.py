"""Landing a task's verified tree, one at a time per repository."""

import asyncio
from collections import defaultdict

from msgspec.structs import replace

from splashdeck.api.commands.landing import Apply, Undo
from splashdeck.git.landing import BranchMoved, author_of, land
from splashdeck.git.repository import is_ancestor
from splashdeck.model.base import now
from splashdeck.model.changes import Noted
from splashdeck.model.diffs import exact_diff_command
from splashdeck.model.landing_rules import commit_message, evidence_to_land
from splashdeck.model.landings import Landed
from splashdeck.model.problems import DeckError, refused
from splashdeck.model.sessions import Session
from splashdeck.model.tasks import Task
from splashdeck.services.core import Core
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.tasks.tasks import Tasks, require_own_work
from splashdeck.services.workspace import Workspace
from splashdeck.system.display import plain


class Landing:
    def __init__(self, core: Core, sessions: Sessions, tasks: Tasks) -> None:
        self._core = core
        self._sessions = sessions
        self._tasks = tasks
        self._book = tasks.book
        self._followers: dict[str, asyncio.Task[None]] = {}
        self._repositories: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    def apply_when_passed(self, id: str, caller: CallerEnv) -> None:
        async def follow() -> None:
            await self._tasks.wait(id)
            if (self._book[id].state, self._book[id].verdict) == ("finished", "passed"):
                try:
                    await self.apply(Apply(id), caller)
                except DeckError as error:
                    await self._book.write(replace(self._book[id], problem=error.problem))

        self._followers[id] = self._core.background.start(follow())

    async def wait(self, id: str) -> Task:
        """The task, once its loop is over and any landing that was asked for has been tried."""
        id = self._book.require(id)[1].id
        if follower := self._followers.get(id):
            await asyncio.wait([follower])
        await self._tasks.wait(id)
        return self._book[id]

    async def apply(self, command: Apply, caller: CallerEnv) -> Task:
        session, task = self._book.find(command.id)
        require_own_work(session)
        if session.worktree is None:
            raise refused(
                "This session works in place, so its changes are already in your checkout.", "Commit them there."
            )
        if task is None:
            raise refused("This work has not been checked.", f"Run: splashdeck verify {session.id} --verify CMD")
        async with self._repositories[session.worktree.repository], self._tasks.guard(session.folder):
            branch, session = session.worktree.target, self._sessions.find(session.id)
            try:
                return await self._land(session, task.id, branch, caller, command.accept_suspect)
            except DeckError as error:
                if error.problem.kind != "blocked":
                    raise
                raise DeckError(replace(error.problem, kind="refused")) from None

    async def _land(
        self, session: Session, id: str, branch: str | None, caller: CallerEnv, accept_suspect: bool
    ) -> Task:
        if self._book[id].landing:
            return self._book[id]
        if session.task != id:
            hint = f"Run: splashdeck status {session.task}"
            raise refused(f"This work has since been given other checks, as task {session.task}.", hint)
        self._sessions.require_quiet_folder(session.id)
        workspace = await Workspace.of(self._core, session, caller)
        task = await self._book.observe(id, await workspace.snapshot())
        evidence = evidence_to_land(task, accept_suspect=accept_suspect)
        by_hand = f"To take the changes, run: {exact_diff_command(evidence.base, evidence.tree)} | git apply"
        if branch is None:
            raise refused(
                "This work began on a detached HEAD, a tag or a remote's branch, so it has no branch to land on.",
                by_hand,
            )
        for other in self._sessions.all():
            if other.is_busy and other.worktree and other.worktree.branch == branch:
                raise refused(f"An agent is at work on {branch}.", f"Wait for it, or run: splashdeck cancel {other.id}")
        aside = session.worktree is not None and session.worktree.aside
        # With history off, the prompt must not reach the disk as a commit's message.
        unworded = replace(task, contract=replace(task.contract, request=f"Apply work by {session.agent_name}"))
        message = plain(commit_message(task if self._core.store.database.path else unworded, session.agent_name))
        try:
            commit = await land(workspace.original, branch, evidence.base, evidence.tree, message, aside=aside)
        except BranchMoved:
            tip = await workspace.target_tip()
            if tip and await is_ancestor(workspace.git, evidence.base, tip):
                hint = f"To merge it and check the two together, run: splashdeck verify {id}"
                raise refused(f"{branch} has moved on since this work was checked.", hint) from None
            raise refused(f"{branch} no longer holds the commit that this work began at.", by_hand) from None
        author = await author_of(workspace.git, commit)
        landed = Landed(now(), branch, commit, evidence.tree, author, task.verdict == "suspect")
        task = await self._book.write(replace(task, state="applied", landing=landed, problem=None), landed)
        # Each session of the worktree can go on from here, and land again.
        for record in self._sessions.records.values():
            if record.session.folder == session.folder and record.session.worktree:
                record.update(opening=None)
        try:
            await workspace.rest_on(commit)
        except DeckError as error:
            text = f"The work has landed, but the worktree's branch could not follow. {error.problem.detail}"
            (await self._sessions.open(session.id)).changed(Noted("warning", text))
        return task

    def proposed_message(self, id: str) -> str:
        session, task = self._book.require(id)
        return commit_message(task, session.agent_name).rpartition("\n\n")[0]

    async def undo(self, command: Undo, caller: CallerEnv) -> Task:
        _, task = self._book.require(command.id)
        if task.landing is None:
            raise refused("This work has not landed, so there is nothing to take back.")
        raise refused("This landing must be taken back with git.", f"Run: git revert {task.landing.commit}")
