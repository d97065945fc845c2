"""The door to the landing queue: who may land or undo what, and what is kept of a refusal or a crash."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable
from typing import Any

from msgspec.structs import replace

from splashdeck.api.commands import Command, changes, forks, handoff, prompts, review, rewind, sessions, terminals
from splashdeck.api.commands.landing import Apply, Undo
from splashdeck.api.commands.tasks import Verify
from splashdeck.git.landing.commits import HOOKS_PREFIX
from splashdeck.model.base import now
from splashdeck.model.landing_rules import is_read_from_evidence, require_no_winner, require_not_running, rivals_of
from splashdeck.model.landings import Refusal, Refused
from splashdeck.model.problems import DeckError, refused, usage
from splashdeck.model.sessions import Session
from splashdeck.model.task_rules import why_incomplete
from splashdeck.model.tasks import Task
from splashdeck.services.core import Core
from splashdeck.services.landing.applying import Applying, proposed_message
from splashdeck.services.landing.jobs import Job
from splashdeck.services.landing.outcomes import Outcomes
from splashdeck.services.landing.tidying import Tidying
from splashdeck.services.landing.undoing import take_back
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import CallerEnv, require_person
from splashdeck.services.tasks.runs import require_own_work
from splashdeck.services.tasks.tasks import Tasks
from splashdeck.services.workspace import git_for, require_active
from splashdeck.system.files import remove_tree
from splashdeck.system.space import problem_of

_MESSAGE_CHARS = 100_000
_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 1, 10
_IN_THE_WORKTREE = (
    prompts.SendPrompt
    | prompts.RunTurn
    | changes.SendComments
    | sessions.Connect
    | sessions.Prepare
    | sessions.SetOption
    | forks.ForkSession
    | handoff.HandOff
    | handoff.OpenHandoff
    | review.AskForReview
    | rewind.PreviewRewind
)

_log = logging.getLogger(__name__)


class Landing:
    def __init__(self, core: Core, sessions: Sessions, tasks: Tasks, tidying: Tidying) -> None:
        self._core = core
        self._sessions = sessions
        self._tasks = tasks
        self._book = tasks.book
        self.tidying = tidying
        self._outcomes = Outcomes(core, sessions, tasks.book)
        self._followers: dict[str, asyncio.Task[None]] = {}
        self._jobs: set[Job] = set()
        self._unsettled: dict[str, asyncio.Task[None]] = {}
        self._closing = False

    @property
    def is_busy(self) -> bool:
        return bool(self._jobs)

    def as_asked(self, task: Task, caller: CallerEnv) -> None:
        """For a task whose run has just begun."""
        if task.on_pass != "wait":
            self.apply_when_passed(task.id, caller, keep=task.on_pass == "land_and_keep")

    def apply_when_passed(self, id: str, caller: CallerEnv, *, keep: bool = False) -> None:
        async def follow() -> None:
            await self._tasks.wait(id)
            if (self._book[id].state, self._book[id].verdict) == ("finished", "passed"):
                try:
                    await self.apply(Apply(id, keep=keep), caller)
                except DeckError as error:
                    await self._book.conclude(replace(self._book[id], problem=error.problem))

        self._followers[id] = self._core.background.start(follow())

    async def wait(self, id: str) -> Task:
        """The task, once its loop is over and any landing that was asked for has been tried."""
        id = self._book.require(id)[1].id
        if follower := self._followers.get(id):
            await asyncio.wait([follower])
        if works := self._works_of(id):
            await asyncio.wait(works)
        await self._tasks.wait(id)
        return await self._book.recall(id)

    def proposed_message(self, id: str) -> str:
        return proposed_message(self._core, *self._book.require(id))

    async def apply(self, command: Apply, caller: CallerEnv) -> Task:
        session, task = self._book.find(command.id)
        require_own_work(session)
        if task is None:
            self._book.require_not_gone(session.id)
        if session.worktree is None:
            raise refused(
                "This session works in place, so its changes are already in your checkout.", "Commit them there."
            )
        if task is None:
            raise refused("This work has not been checked.", f"Run: splashdeck verify {session.id} --verify CMD")
        if task.incomplete:
            raise refused(*why_incomplete(task))
        if command.message is not None and not 0 < len(command.message.strip()) <= _MESSAGE_CHARS:
            hint = "Leave it out to have one made from the request."
            raise usage(f"A commit message has from 1 to {_MESSAGE_CHARS:,} characters.", hint)
        require_person(caller, "accept a suspect verdict", asked=command.accept_suspect)
        require_person(caller, "leave out your hooks", asked=command.no_verify)
        if not (task.landing or task.queued):
            require_not_running(task)
        if command.tree and task.verification and command.tree != task.verification.tree and not task.landing:
            raise refused("The work has been changed and checked again since you saw it.", "Look at it again.")
        job = await self._job(session, task, caller)
        accepted = task.verification if command.accept_suspect and task.verdict == "suspect" else None
        applying = Applying(self._core, self._sessions, self._tasks, self._outcomes, job, command, accepted)

        async def land() -> None:
            if not self._book[task.id].landing:
                require_no_winner(task, self._book.in_race(task.race))
                await self.tidying.wake(session.id, caller)
                await applying.run()
                # A session that a person works in keeps its worktree.
                if (task.contract.limits.passes or task.plan) and not command.keep:
                    with job.protected():
                        await self._tidy(task, caller)

        return await self._carry_out(job, land, lambda task: task.landing is not None)

    async def undo(self, command: Undo, caller: CallerEnv) -> Task:
        session, task = self._book.require(command.id)
        require_person(caller, "leave out your hooks", asked=command.no_verify)
        never = refused("This work has not landed, so there is nothing to take back.")
        if session.in_place:
            root, left = session.in_place.root, session.in_place.left
            hint = (
                f"To take only the agent's changes back, run in {root}:\n"
                f"git diff-tree -p --binary {left} {session.base} | git apply"
                if left
                else f"To go back to before a prompt, run: splashdeck sessions rewind {session.id}"
            )
            raise refused("This task worked in your own folder, so it has no landing to take back.", hint)
        if session.worktree is None:
            raise never
        if session.worktree.joins:
            hint = f"To take back all of a plan that has landed, run: splashdeck undo {session.worktree.plan}"
            raise refused("This is one task of a plan, and others may build on it.", hint)
        job = await self._job(session, task, caller)

        async def undo() -> None:
            if not (landed := self._book[task.id].landing):
                if self._book[task.id].undone:
                    return
                raise never
            await self.tidying.wake(session.id, caller)
            async with job.turn(), self._tasks.guard(session.folder):
                require_active(present := self._sessions.find(session.id))
                require_not_running(self._book[present.task or task.id])
                self._sessions.require_quiet_folder(session.id)
                await take_back(job, self._outcomes, landed, no_verify=command.no_verify)

        return await self._carry_out(job, undo, lambda task: task.undone is not None and task.landing is None)

    async def wake_for(self, command: Command[Any], caller: CallerEnv) -> None:
        """Before a command that cannot do without a session's worktree. What a task landed can be read without."""
        match command:
            case terminals.OpenTerminal():
                await self._wake(command.session, caller)
            case Verify():
                await self._wake(self._book.find(command.id)[0].id, caller)
            case changes.GetChanges(whole=True):
                session, task = self._book.find(command.id)
                if not (task and is_read_from_evidence(session, task, self._book.complete(command.id))):
                    await self._wake(session.id, caller)
            case _ if isinstance(command, _IN_THE_WORKTREE):
                await self._wake(command.id, caller)

    async def _wake(self, id: str, caller: CallerEnv) -> None:
        """A task reads as applied before its worktree is put away, and only then can that be brought back."""
        session = self._sessions.find(id)
        if session.task and self._book[session.task].landing and (works := self._works_of(session.task)):
            await asyncio.wait(works)
        await self.tidying.wake(session.id, caller)

    async def cancel(self, id: str) -> bool:
        """Take a task out of the queue. A branch that has begun to move is let finish."""
        works = self._works_of(id)
        for job in self._jobs:
            if job.id == id:
                job.stop()
        if works:
            await asyncio.wait(works)
        return any(work.cancelled() for work in works)

    def close(self) -> None:
        self._closing = True
        for settling in self._unsettled.values():
            settling.cancel()
        for job in self._jobs:
            job.stop()

    async def recover(self) -> None:
        """Conclude what a daemon left in the queue when it died."""
        for folder in self._core.data.subfolder("checkouts").glob(f"{HOOKS_PREFIX}*"):
            await asyncio.to_thread(remove_tree, folder)
        for task in self._book.active():
            if task.queued:
                try:
                    job = await self._job(self._sessions.find(task.session), task, None)
                    await self._outcomes.conclude(task.id, job.git, None)
                except (DeckError, OSError) as error:
                    _log.warning("The landing of task %s is not settled yet: %s", task.id, error)
                await self._leave_queue(task.id)

    async def _tidy(self, landed: Task, caller: CallerEnv) -> None:
        """The other entrants of its race can no longer land, so they go too."""
        await self.tidying.after_landing(landed.session, caller)
        for rival in rivals_of(landed, self._book.in_race(landed.race)):
            with contextlib.suppress(DeckError):
                await self._tasks.cancel(rival.id)
                await self.tidying.put_away(rival.session, caller)

    def _works_of(self, id: str) -> list[asyncio.Task[None]]:
        return [job.work for job in self._jobs if job.id == id and job.work]

    async def _job(self, session: Session, task: Task, caller: CallerEnv) -> Job:
        assert session.worktree
        around = await self._core.environments.of(caller, session.id, session.project)
        git = await git_for(session.worktree, around.git(session.worktree.repository))
        return Job(self._book, task.id, session.worktree, git, caller)

    async def _carry_out(self, job: Job, work: Callable[[], Awaitable[None]], is_done: Callable[[Task], bool]) -> Task:
        """It goes on if its caller goes away."""

        async def alone() -> None:
            async with self._tasks.guard(f"landing {job.worktree.root}"):
                try:
                    await self._outcomes.conclude(job.id, job.git, job.caller)
                    await work()
                except Refused as error:
                    raise await self._noted(job.id, error) from None
                except OSError as error:
                    raise DeckError(replace(problem_of(error), kind="refused")) from None
                except DeckError as error:
                    kind = "refused" if error.problem.kind == "blocked" else error.problem.kind
                    raise DeckError(replace(error.problem, kind=kind)) from None
                finally:
                    await self._leave_queue(job.id)

        if self._closing:
            raise refused("The daemon is stopping, so nothing was changed.", f"Run: splashdeck apply {job.id}")
        self._jobs.add(job)
        job.work = self._core.background.start(alone())
        job.work.add_done_callback(lambda _: self._jobs.discard(job))
        await asyncio.wait([job.work])
        if not job.work.cancelled():
            job.work.result()
        elif not is_done(self._book[job.id]):
            raise refused(f"It was stopped before {job.worktree.target} moved.", "The work is kept. Try again.")
        return await self._book.recall(job.id)

    async def _noted(self, id: str, error: Refused) -> DeckError:
        task, problem = self._book[id], self._sessions.projects.explained(error.problem)
        if error.cause == "hook" and "prepare-commit-msg" not in problem.message:
            verb = "undo" if task.landing else "apply"
            way = f"To leave out pre-commit and commit-msg, run: splashdeck {verb} {id} --no-verify"
            problem = replace(problem, hint=f"{problem.hint} Nothing was changed.\n{way}", remedy="skip_hooks")
        if not task.landing:
            refusal = self._core.redactor.record(Refusal(now(), error.cause, problem, error.files))
            is_repeat = task.refusal is not None and task.refusal.problem == refusal.problem
            await self._book.conclude(replace(task, refusal=refusal), None if is_repeat else refusal)
        return DeckError(problem)

    async def _leave_queue(self, id: str) -> None:
        """An intent stays until it is known what came of it."""
        if not ((task := self._book.get(id)) and task.queued):
            return
        if not task.queued.intent:
            await self._book.conclude(replace(task, queued=None))
        elif id not in self._unsettled and not self._closing:
            self._unsettled[id] = self._core.background.start(self._settle_later(id))

    async def _settle_later(self, id: str) -> None:
        """A move that was cut off, as by a full disk, holds the user's index until it is finished or taken back."""
        pause = _FIRST_PAUSE_SECONDS
        try:
            while (task := self._book.get(id)) and task.queued and task.queued.intent:
                await asyncio.sleep(pause)
                pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)
                with contextlib.suppress(DeckError, OSError, KeyError):  # the last, once its session is deleted
                    job = await self._job(self._sessions.find(task.session), task, None)
                    await self._carry_out(job, lambda: asyncio.sleep(0), lambda task: True)
        finally:
            del self._unsettled[id]
