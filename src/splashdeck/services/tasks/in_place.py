"""A task in the user's own folder: keeping other tasks out, and telling the user's changes from the agent's."""

import os
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from splashdeck.api.commands.tasks import CreateTask
from splashdeck.git import repository
from splashdeck.git.command import Git
from splashdeck.git.landing.entries import entries_of, tree_with
from splashdeck.git.landing.merging import merge
from splashdeck.git.snapshots import snapshot
from splashdeck.model.problems import DeckError, blocked, usage
from splashdeck.model.sessions import InPlace, Session
from splashdeck.model.tasks import Contract, Task
from splashdeck.services.core import Core
from splashdeck.services.sessions.record import SessionRecord
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.workspace import Workspace
from splashdeck.system.locks import try_lock_folder
from splashdeck.system.paths import home_of

_USERS_WORK = "What the user had written, and not committed\n"
_OR_WORKTREE = "leave out --in-place, so that it gets a worktree."


async def require_fit(command: CreateTask, git: Git, head: str) -> None:
    """`git` is in the folder, and `head` is empty where there is no commit."""
    if command.apply:
        raise _nothing_to_land()
    if command.base not in (None, "HEAD"):
        raise usage("Work in place is on what is checked out.", f"Leave out --base, or {_OR_WORKTREE}")
    if not head:
        hint = "Run `git init` and commit, or work with no checks, as `splashdeck exec` does."
        raise usage(f"A task needs a git repository with a commit, and {git.folder} is not in one.", hint)
    if home_of(git.env).resolve().is_relative_to(git.folder):
        hint = f"Name a folder below it, or {_OR_WORKTREE}"
        raise usage(f"{git.folder} holds your home folder, so no sandbox could confine a worker there.", hint)
    if await git.raw("ls-files", "--unmerged"):
        raise usage(f"{git.folder} has conflicts from an unfinished merge.", "Resolve them, or abort it.")


async def commit_of_folder(git: Git, head: str, data: Path) -> str | None:
    """A commit on `head` of the checkout as it is, with its untracked files. None if that is `head` again."""
    tree = await snapshot(git, data)
    is_clean = tree == await repository.resolve(git, f"{head}^{{tree}}")
    return None if is_clean else await repository.commit_tree(git, tree, head, _USERS_WORK)


async def free_place(
    core: Core, folder: str, contract: Contract, sessions: Iterable[Session], caller: CallerEnv
) -> InPlace | None:
    """Raises if the checkout is in use. None for a task that gets a worktree."""
    if not contract.in_place:
        return None
    git = (await core.environments.of(caller)).git(folder)
    root, start = str(await repository.top_of(git)), contract.included or contract.base
    left = await repository.resolve(git, f"{start}^{{tree}}")
    Tenancy(root, sessions).end()
    return InPlace(root, left=left)


def require_landable(task: Task) -> None:
    if task.contract.in_place:
        raise _nothing_to_land()


def _nothing_to_land() -> DeckError:
    return usage("Work in place is in your folder already, so it has nothing to land.", "Leave out --apply.")


class Tenancy:
    """One run's hold on a checkout. The lock is the system's, so it binds other daemons too, and ends with this one."""

    def __init__(self, root: str, sessions: Iterable[Session]) -> None:
        self._lock = try_lock_folder(Path(root))
        if self._lock is None:
            hint = f"Wait for it, or {_OR_WORKTREE} To see it, run: splashdeck status"
            raise blocked(f"Another task is working in place in {root}.", hint)
        for other in sessions:
            if (other.is_busy or other.lent) and not other.worktree and Path(other.folder).is_relative_to(root):
                self.end()
                hint = f"Wait for it, or run: splashdeck cancel {other.id}"
                raise blocked(f"The agent of session {other.id} is at work in {root}.", hint)

    async def take_up(self, task: str, record: SessionRecord, workspace: Workspace) -> None:
        """What has changed since the task left joins its base. A file where both changed one place is the user's."""
        git, base, place = workspace.git, record.session.base, record.session.in_place
        assert base
        assert place
        if place.left and (present := await workspace.snapshot()) != place.left:
            merged, users = await merge(git, place.left, base, present), await entries_of(git, present)
            tree = await tree_with(git, merged.tree, {path: users.get(path) for path in merged.conflicts})
            base = await repository.commit_tree(git, tree, base, _USERS_WORK)
        await repository.pin(git, f"{task}/yours", base)
        await record.update(base=base, in_place=replace(place, left=None))
        workspace.follow(record.session)

    async def hand_back(self, task: str, record: SessionRecord, workspace: Workspace) -> None:
        # One that was stopped before it took the folder up has changed nothing.
        if (place := record.session.in_place) and place.left is None:
            await repository.pin(workspace.git, f"{task}/{(left := await workspace.snapshot())}", left)
            await record.update(in_place=replace(place, left=left))
        self.end()

    def end(self) -> None:
        if self._lock is not None:
            os.close(self._lock)
            self._lock = None
