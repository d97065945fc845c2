"""One `apply`: take a turn, fit the work to the branch as it is by then, and land what was verified."""

from typing import NamedTuple

from msgspec.structs import replace

from splashdeck.api.commands.landing import Apply
from splashdeck.git.diffs import tree_changes
from splashdeck.git.landing.commits import describe
from splashdeck.git.landing.merging import with_markers
from splashdeck.git.landing.target import Loose, Target
from splashdeck.git.repository import resolve
from splashdeck.model import landing_rules as rules
from splashdeck.model.base import now
from splashdeck.model.checks import Verification
from splashdeck.model.commit_messages import landing_message, proposal
from splashdeck.model.github.items import not_applied
from splashdeck.model.github.outside import own_words
from splashdeck.model.landings import Landed, Merged, Refused, Undone
from splashdeck.model.loan_rules import require_not_lent
from splashdeck.model.permissions import Policy
from splashdeck.model.problems import DeckError, refused
from splashdeck.model.repair import repair_prompt
from splashdeck.model.sessions import Session
from splashdeck.model.task_rules import seen_as
from splashdeck.model.tasks import Task
from splashdeck.services.core import Core
from splashdeck.services.landing.jobs import Job
from splashdeck.services.landing.outcomes import Outcomes
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.tasks.tasks import Tasks
from splashdeck.services.workspace import Workspace
from splashdeck.system.display import plain

MOST_CHECKS = 3
"""In one turn. Only commits from outside the queue can call for more than one."""
MOST_RESOLVES = 2


class SendBack(NamedTuple):
    prompt: str


class Applying:
    def __init__(
        self,
        core: Core,
        sessions: Sessions,
        tasks: Tasks,
        outcomes: Outcomes,
        job: Job,
        command: Apply,
        accepted: Verification | None,
    ) -> None:
        self._core = core
        self._sessions = sessions
        self._tasks = tasks
        self._outcomes = outcomes
        self._job = job
        self._command = command
        self._branch = job.worktree.target or ""
        self._resolves = MOST_RESOLVES if command.resolve else 0
        self._accepted = accepted
        """What the person had before them when they accepted it, however long the wait that follows."""

    @property
    def _task(self) -> Task:
        return self._tasks.book[self._job.id]

    @property
    def _session(self) -> Session:
        return self._sessions.find(self._task.session)

    async def run(self) -> None:
        if (pull := self._job.worktree.pull) and not self._branch:
            raise refused(not_applied(pull), "Commit it and push it to the pull request, in the session's review.")
        while True:
            async with self._job.turn(), self._tasks.guard(self._session.folder):
                back = await self._in_turn()
            if back is None:
                return
            # Others may land while the agent works.
            await self._send_back(back.prompt)

    async def _in_turn(self) -> SendBack | None:
        checks = 0
        while not self._task.landing:
            workspace, tree = await self._look()
            if marked := await self._markers(workspace, tree):
                return self._back(
                    rules.conflict_prompt(self._branch, marked, ""), rules.markers_left(self._task, marked)
                )
            task = self._task
            if not await self._is_owed_checks(workspace, tree):
                if task.verification and rules.fails_in_combination(task):
                    repair = repair_prompt(task.verification)
                    prompt = repair and rules.combination_prompt(self._branch, repair)
                    return self._back(prompt, rules.red_combination(task, self._branch))
                evidence = rules.evidence_to_land(
                    task, accept_suspect=await self._is_accepted(workspace), joins=self._job.worktree.joins
                )
                if await self._land(workspace, evidence):
                    return None
            if (checks := checks + 1) > MOST_CHECKS:
                message = f"{self._branch} moved on each of the {MOST_CHECKS} times that this work was checked with it."
                raise Refused("other", message, "Apply again when it is quieter.")
            if back := await self._fit(workspace):
                return back
        return None

    async def _look(self) -> tuple[Workspace, str]:
        session = self._session
        if session.task != self._job.id:
            hint = f"Run: splashdeck status {session.task}"
            raise refused(f"This work has since been given other checks, as task {session.task}.", hint)
        rules.require_not_running(self._task)
        await self._tasks.contracts.of(self._task)
        rules.require_no_winner(self._task, self._tasks.book.in_race(self._task.race))
        self._require_quiet()
        workspace = await Workspace.of(self._core, session, self._job.caller)
        await self._tasks.book.observe(self._job.id, tree := await workspace.snapshot())
        return workspace, tree

    def _require_quiet(self) -> None:
        self._sessions.require_quiet_folder(self._session.id)
        for other in self._sessions.all():
            if (other.is_busy or other.lent) and other.worktree and other.worktree.branch == self._branch:
                require_not_lent(other, f"The session on {self._branch}")
                hint = f"Wait for it, or run: splashdeck cancel {other.id}"
                raise refused(f"An agent is at work on {self._branch}.", hint)

    async def _markers(self, workspace: Workspace, tree: str) -> tuple[str, ...]:
        sharing = {session.id for session in self._sessions.all() if session.folder == self._session.folder}
        ids = [task.id for task in self._tasks.book.where(lambda one: one.session in sharing and not one.landed)]
        merges = [piece for id in ids for piece in await self._core.store.evidence(id) if isinstance(piece, Merged)]
        handed = [(path, (merged.work, merged.commit)) for merged in merges for path in merged.conflicts]
        return tuple(await with_markers(workspace.git, await workspace.base() or tree, tree, handed))

    async def _is_owed_checks(self, workspace: Workspace, tree: str) -> bool:
        """Files that we made ourselves have no verdict yet, or one that a later commit of the branch may mend."""
        task = self._task
        if task.verification and not task.stale:
            return rules.fails_in_combination(task) and await workspace.tip_ahead() is not None
        evidence = await self._core.store.evidence(task.id)
        made = (p for p in evidence if isinstance(p, Undone) or (isinstance(p, Merged) and not p.conflicts))
        return any(piece.tree == tree for piece in made)

    async def _is_accepted(self, workspace: Workspace) -> bool:
        """A person's word holds for the same changes to the same files, found suspect for the same reasons."""
        seen, now = self._accepted, self._task.verification
        if seen is None or now is None or (seen.reason, seen.findings) != (now.reason, now.findings):
            return False
        before = await tree_changes(workspace.git, seen.base, seen.tree)
        return before == await tree_changes(workspace.git, now.base, now.tree)

    async def _target(self) -> Target:
        return await Target.find(self._job.git, self._branch, aside=self._job.worktree.aside)

    async def _fit(self, workspace: Workspace) -> SendBack | None:
        """Merge the branch, and check the two together."""
        job, book, last = self._job, self._tasks.book, self._task.verification
        tip, base = await (await self._target()).tip(), await workspace.base()
        if ahead := await workspace.tip_ahead():
            await job.show("merging")
            with job.protected():
                work, merged = await workspace.catch_up(ahead, with_markers=self._resolves > 0)
                evidence = Merged(now(), self._branch, ahead, work, merged.tree, merged.names)
                await book.write(seen_as(self._task, merged.tree), evidence)
            job.end_if_stopped()
            if merged.conflicts:
                return SendBack(rules.conflict_prompt(self._branch, merged.names, merged.told))
        elif not base or await workspace.footing(base) != tip:
            message = f"{self._branch} no longer holds the commit that this work began at."
            raise refused(message, rules.by_hand(last) if last else "")
        await job.show("verifying")
        if (task := await self._tasks.again.recheck(job.id, job.caller)).problem:
            raise rules.not_resolved(task)
        return None

    def _back(self, prompt: str | None, otherwise: Refused) -> SendBack:
        if not (prompt and self._resolves):
            raise otherwise
        return SendBack(prompt)

    async def _send_back(self, prompt: str) -> None:
        job, contract = self._job, self._task.contract
        self._resolves -= 1
        await job.show("resolving")
        # A command that lands answers no questions. A browser can.
        policy = replace(contract.policy if contract.limits.passes else Policy("edit"), ask=job.caller is None)
        async with self._tasks.guard(self._session.folder):
            await self._tasks.again.go_on(job.id, prompt, job.caller, policy)
        await self._tasks.wait(job.id)
        if self._task.problem:
            raise rules.not_resolved(self._task)
        if self._task.verdict == "failed":
            # It has had all its passes.
            raise rules.red_combination(self._task, self._branch)

    async def _land(self, workspace: Workspace, evidence: Verification) -> bool:
        """False if the branch is not where the work was verified."""
        job, tree = self._job, evidence.tree
        if not self._branch:
            message = "This work began on a detached HEAD, a tag or a remote's branch, so it has no branch to land on."
            raise refused(message, rules.by_hand(evidence))
        target, footing = await self._target(), await workspace.footing(evidence.base)
        if (tip := await target.tip()) != footing:
            # It may be there already: landed from a session that shares the worktree, or by hand.
            is_there = tip and [await resolve(job.git, f"{tip}{part}") for part in ("^", "^{tree}")] == [footing, tree]
            if tip and is_there:
                await self._outcomes.record(job.id, await self._landed(tip, tree), job.caller)
            return bool(is_there)
        if tree == await resolve(job.git, f"{footing}^{{tree}}"):
            raise refused(f"{self._branch} already has exactly these files.", "There is nothing to land.")
        await job.show("committing")
        included = footing != evidence.base
        # An undo gives the user's changes back to the checkout, though a revert leaves them in the work too.
        given_back = job.worktree.included if self._task.undone else None
        loose = Loose(evidence.base if included else given_back, job.id)
        committer = await self._outcomes.committer(job, target)
        try:
            if committer.takes_time:
                await target.require_room(footing, tree, loose)
            message = self._message(included=included)
            made = await committer.commit(tree, footing, message, no_verify=self._command.no_verify)
            landed = await self._landed(made.commit, tree)
            landed = replace(landed, signed=made.signed, hooks=made.hooks, skipped_hooks=made.skipped)
            self._require_quiet()
            target = await self._target() if committer.takes_time else target
            await self._outcomes.move(job, target, footing, landed, loose, committer)
        except DeckError:
            if await target.tip() == footing or (self._task.queued and self._task.queued.intent):
                raise
            return False
        return True

    async def _landed(self, commit: str, tree: str) -> Landed:
        author, subject = await describe(self._job.git, commit)
        return Landed(now(), self._branch, commit, tree, author, self._task.verdict == "suspect", subject)

    def _message(self, *, included: bool) -> str:
        session, task = self._session, self._task
        text = self._command.message or proposed_message(self._core, session, task)
        parts = self._tasks.book.parts_of(task.id)
        agents = ", ".join(dict.fromkeys(self._sessions.find(one.session).agent_name for one in parts))
        message = landing_message(text.replace("\r\n", "\n"), task, agents or session.agent_name, included=included)
        return plain(self._core.redactor.text(message))


def proposed_message(core: Core, session: Session, task: Task) -> str:
    # With history off, the prompt must not reach the disk as a commit's message.
    request = own_words(task.contract.request)
    return proposal(request) if core.keeps_history else f"Apply work by {session.agent_name}"
