"""Moves the branch for a landing or an undo, and records what came of it, at once or after a crash."""

from msgspec.structs import replace

from splashdeck.git.command import Git
from splashdeck.git.landing.commits import Committer
from splashdeck.git.landing.journal import has_moved, settle_all
from splashdeck.git.landing.merging import merge
from splashdeck.git.landing.target import Loose, Target
from splashdeck.git.landing.worktree import take_in
from splashdeck.git.repository import is_ancestor, resolve
from splashdeck.model.changes import Noted
from splashdeck.model.landings import Landed, Undone
from splashdeck.model.problems import DeckError, failed
from splashdeck.model.sessions import Session
from splashdeck.model.task_rules import seen_as
from splashdeck.model.tasks import Task
from splashdeck.model.words import some_of
from splashdeck.services.core import Core
from splashdeck.services.landing.confined_hooks import confinement_for
from splashdeck.services.landing.jobs import Job
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.tasks.book import TaskBook
from splashdeck.services.workspace import Workspace


class Outcomes:
    def __init__(self, core: Core, sessions: Sessions, book: TaskBook) -> None:
        self._core = core
        self._sessions = sessions
        self._book = book

    async def committer(self, job: Job, target: Target) -> Committer:
        core, settings = self._core, self._core.environments.config(job.caller).settings.landing
        checkouts, confine = core.data.subfolder("checkouts"), await confinement_for(core, job)
        committer = await Committer.of(target, job.git, core.supervisor, settings, checkouts, confine)
        # A hook may run an agent's code as the user, who has not yet chosen to land any of a plan.
        return committer.plain() if job.worktree.joins else committer

    async def move(
        self, job: Job, target: Target, old: str, intent: Landed | Undone, loose: Loose, committer: Committer | None
    ) -> None:
        """With a `committer`, it is to a new commit."""
        is_landing = isinstance(intent, Landed)
        new = (await _ends(job.git, intent))[1]
        with job.protected():
            await job.show("committing" if is_landing else "undoing", intent=intent)
            try:
                left = await target.move(old, new, "land" if is_landing else "undo", loose)
            except (DeckError, OSError):
                if await self.conclude(job.id, job.git, job.caller):
                    return
                raise
            notes = [f"You edited {some_of(left)} just then, so your version is still there."] if left else []
            notes += await committer.after(old, new) if committer else ()
            await self.record(job.id, replace(intent, notes=tuple(notes)), job.caller)

    async def conclude(self, id: str, git: Git, caller: CallerEnv) -> bool:
        """After a move that may have been cut off. Gives whether it was made."""
        if queued := self._book[id].queued:
            await settle_all(git)
        if not (queued and (intent := queued.intent)):
            return False
        tip = await resolve(git, f"refs/heads/{intent.branch}")
        exists = await resolve(git, f"{_newest(intent)}^{{commit}}")
        if tip and exists and await has_moved(git, *await _ends(git, intent), tip):
            await self.record(id, replace(intent, recovered=True) if isinstance(intent, Landed) else intent, caller)
            return True
        await self._book.conclude(replace(self._book[id], queued=replace(queued, intent=None)))
        return False

    async def record(self, id: str, fact: Landed | Undone, caller: CallerEnv) -> None:
        """The worktree follows first, which can be done twice. The evidence is written last."""
        session, task = self._book.require(id)
        try:
            workspace = await Workspace.of(self._core, session, caller)
            if isinstance(fact, Landed):
                await workspace.rest_on(fact.commit)
            else:
                fact = replace(fact, tree=await self._take_back(workspace, session, task, fact))
        except (DeckError, OSError) as error:
            cause = f"{error.problem.message} {error.problem.detail}" if isinstance(error, DeckError) else str(error)
            note = f"{fact.branch} has moved, but the worktree could not follow. {cause}".strip()
            fact = replace(fact, notes=(*fact.notes, note))
        for note in fact.notes:
            (await self._sessions.open(session.id)).changed(Noted("warning", note))
        await (self._landed(session, id, fact) if isinstance(fact, Landed) else self._undone(session, id, fact))

    async def _landed(self, session: Session, id: str, landed: Landed) -> None:
        # Each session of the worktree can go on from here, and land again.
        for record in self._sessions.records.values():
            if record.session.folder == session.folder and record.session.worktree and not record.session.is_busy:
                record.update(opening=None)
        task = replace(seen_as(self._book[id], landed.tree), problem=None, refusal=None, undone=None, queued=None)
        await self._book.conclude(replace(task, state="applied", landing=landed), landed)

    async def _undone(self, session: Session, id: str, undone: Undone) -> None:
        if session.task and self._book[session.task].landing:
            self._sessions.records[session.id].update(task=id)
        # Sessions that share a worktree share its landing.
        sharing = [task.id for task in self._book.where(lambda one: one.landed == undone.commit)]
        for other in sorted(sharing, key=lambda other: other == id):
            task = replace(self._book[other], state="finished", landing=None, undone=undone, queued=None, refusal=None)
            await self._book.conclude(seen_as(task, undone.tree or ""), undone)

    async def _take_back(self, workspace: Workspace, session: Session, task: Task, undone: Undone) -> str | None:
        """Make the work uncommitted again, on top of the branch. Gives the worktree's tree, if it has nothing newer."""
        assert session.worktree
        assert task.verification
        git, tree = workspace.git, await workspace.snapshot()
        if undone.revert is None:
            await workspace.rest_on(task.verification.base)
            return tree if tree == task.verification.tree else None
        before, base = await git.text("rev-parse", f"{undone.revert}^"), await workspace.base() or undone.commit
        # Merging the revert would take the work out of the worktree too. So it gets all that came before that.
        if not await is_ancestor(git, before, base):
            merged = await merge(git, base, tree, before)
            if merged.conflicts:
                told = f"Its newer work conflicts in {some_of(merged.names)}."
                raise failed(f"{told} To have the work back, run: git cherry-pick {undone.commit}")
            await take_in(git, session.worktree.branch, tree, before, merged)
            tree = merged.tree
        await workspace.rest_on(undone.revert)
        return tree if tree == await resolve(git, f"{before}^{{tree}}") else None


def _newest(intent: Landed | Undone) -> str:
    return intent.revert or intent.commit if isinstance(intent, Undone) else intent.commit


async def _ends(git: Git, intent: Landed | Undone) -> tuple[str, str]:
    """Where the branch goes from, and to."""
    commit = _newest(intent)
    parent = await git.text("rev-parse", f"{commit}^")
    return (commit, parent) if isinstance(intent, Undone) and not intent.revert else (parent, commit)
