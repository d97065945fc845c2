"""What a task's worker may delegate. That is part of its own task: in its folder, its limits and its queue place."""

from pathlib import Path

from msgspec.structs import replace

from splashdeck.model.delegation_rules import left_for_another
from splashdeck.model.problems import blocked
from splashdeck.model.spending import since, together
from splashdeck.model.tasks import Limits, Spent
from splashdeck.services.delegation.book import DelegationBook
from splashdeck.services.projects.projects import Projects
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.tasks.loop import TaskRun
from splashdeck.services.tasks.tasks import Tasks
from splashdeck.services.workers.tokens import Holder

_YOURSELF = "Do the work yourself."


class Offspring:
    def __init__(self, book: DelegationBook, projects: Projects, sessions: Sessions, tasks: Tasks) -> None:
        self._book = book
        self._projects = projects
        self._sessions = sessions
        self._tasks = tasks
        self._charged = {one.id: self._spent_by(one.id) for one in book.all() if one.parent}

    def folder_for(self, worker: Holder, named: Path) -> str:
        """Always its project's. Git must never run unconfined in a repository that the worker may have made."""
        session = self._sessions.find(worker.session)
        tree, folder = session.worktree, self._projects[session.project].folder
        if session.in_place:
            raise blocked("A worker in the user's own folder cannot delegate.", _YOURSELF)
        if not (tree and (named.is_relative_to(tree.root) or named in (Path(tree.repository), Path(folder)))):
            raise blocked("A task's worker can delegate only in its own folder.", f"Name {session.folder}.")
        return folder

    async def require_allowed(self, worker: Holder, max_depth: int) -> None:
        if self._sessions.find(worker.session).is_read_only:
            raise blocked("This session is read-only, so it cannot delegate.", "Say what you would have done.")
        link = (await self._sessions.open(worker.session)).link
        parent = self._book.parent_for(worker)
        attempts, depth, above = self._run_of(parent).attempts, 0, parent
        while above:
            depth, above = depth + 1, self._book[above].parent if above in self._book else None
        if depth >= max_depth:
            hint = f"{_YOURSELF} Only the user can raise max_depth under [routing] in config.toml."
            raise blocked(f"This worker is at depth {depth}, which is the limit, so it cannot delegate.", hint)
        if not attempts or attempts.policy.for_process(confined=link.is_confined).allow != "all":
            raise blocked("This worker may not run commands unasked, so it cannot have another run them.", _YOURSELF)
        if (tree := self._sessions.find(worker.session).worktree) and tree.unseen:
            raise blocked("This task has files that are hidden from its worker, so it cannot delegate.", _YOURSELF)

    def share_of(self, parent: str | None, asked: Limits) -> Limits:
        """Nothing may yield between this and the start of the delegation that gets it."""
        run = self._run_of(parent)
        assert parent
        if running := self.running_for(parent):
            raise blocked(f"A worker has one delegation at a time, and {running[0]} is running.", "Wait for its end.")
        return left_for_another(asked, self._tasks.book[parent].contract.limits, run.spent)

    def running_for(self, parent: str) -> list[str]:
        own = (one.id for one in self._book.all() if one.parent == parent)
        return [id for id in own if self._book.view(id).delegation.is_running]

    def charge(self, id: str) -> None:
        """Add what it has used since the last time to its parent's task."""
        parent = self._book[id].parent
        if parent is None or (task := self._book.task_of(parent)) is None:
            return
        more = since(self._charged.get(id, Spent()), total := self._spent_by(id))
        self._charged[id] = total
        if task.is_running and (run := self._tasks.run_of(parent)):
            run.charge(more)
        elif more.tokens or more.counted_cost:
            self._tasks.book.put(replace(task, spent=together(task.spent, more, seconds=task.spent.seconds)))

    def _spent_by(self, id: str) -> Spent:
        return (self._book.task_of(id) or self._book[id]).spent

    def _run_of(self, parent: str | None) -> TaskRun:
        if parent is None or (run := self._tasks.run_of(parent)) is None:
            raise blocked("An agent in this worktree can delegate only during a pass of its task.", _YOURSELF)
        return run
