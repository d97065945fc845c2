"""Making a new session's worktree: from a commit, or as a copy of another session's folder."""

import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from splashdeck.git import repository
from splashdeck.git.branches import starting_point
from splashdeck.git.command import Git
from splashdeck.git.diffs import tree_changes
from splashdeck.git.indexes import copy_of_index
from splashdeck.git.snapshots import beyond_snapshots, snapshot
from splashdeck.git.worktrees import Uncommitted, add_worktree, take_back
from splashdeck.model.github.items import PullHead
from splashdeck.model.problems import usage
from splashdeck.model.sessions import Session, Worktree
from splashdeck.services.core import Core
from splashdeck.services.workspace import Workspace, git_for

_SLUG_CHARS = 32
_IN_PLACE = "or work in place, as `splashdeck exec` does."


async def in_new_worktree(
    core: Core, session: Session, git: Git, base: str | None, at: str | None = None, pull: PullHead | None = None
) -> Session:
    """Move a new session from its project's folder to a worktree of `base`, or of the present commit.

    `at` is a commit, fixed earlier, to start from in its place. `pull` is the pull request whose commits it holds.
    """
    top = await repository.top_of(git)
    if top is None:
        raise usage(
            f"{git.folder} is not in a git repository, so it can have no worktree.",
            f"Run `git init` and commit, {_IN_PLACE}",
        )
    target = current = await repository.current_branch(git)
    if base is not None and base != "HEAD":
        commit, target = await starting_point(git, base)
        session = replace(session, base=commit)
    session = replace(session, base=at or session.base)
    if session.base is None:
        hint = f"Make a first commit (git add -A && git commit -m Start), {_IN_PLACE}"
        raise usage(f"{top} has no commit yet, so there is nothing to make a worktree from.", hint)
    subfolder = git.folder.relative_to(top)
    if subfolder.parts and not await repository.resolve(git, f"{session.base}:{subfolder.as_posix()}"):
        raise usage(f"{git.folder} holds nothing that is committed in {top}.", f"Commit it first, {_IN_PLACE}")
    root, branch = await _new_place(core, session, git.at(top))
    worktree = Worktree(str(root), branch, str(top), target, aside=target != current)
    if pull:
        # On a branch of the user's, the pull request's commits would land with the work.
        target = target if target != current and target and target.startswith("splashdeck") else None
        worktree = replace(worktree, target=target, aside=True, pull=pull, sandboxed=pull.stranger)
    await add_worktree(await git_for(worktree, git.at(top)), core.supervisor, root, session.base, branch)
    return replace(session, folder=str(root / subfolder), worktree=worktree)


class Copied(NamedTuple):
    uncommitted: bool
    missing: tuple[str, ...]
    """Paths whose work is not in the copy."""


async def in_copied_worktree(core: Core, session: Session, source: Workspace) -> tuple[Session, Copied]:
    """Move a new session from another's folder to a worktree with the same commit, staged work and files."""
    git, old = source.git, session.worktree
    if (head := await repository.resolve(git, "HEAD")) is None:
        hint = "Make a first commit, or fork in the same folder."
        raise usage(f"{git.folder} has no commit yet, so there is nothing to make a worktree from.", hint)
    await repository.require_no_merge(git)
    root, branch = await _new_place(core, session, source.original)
    if old:
        worktree, base = replace(old, root=str(root), branch=branch, port=None), session.base
    else:
        # In place, what has been committed is on the target branch already.
        worktree, base = Worktree(str(root), branch, str(git.folder), await repository.current_branch(git)), head
    tree, missing = await source.snapshot(), await beyond_snapshots(git, nested=True)
    async with copy_of_index(git) as scratch:
        # An index with conflicts gives no tree.
        staged = (await scratch.attempt("write-tree")).output.decode().strip() or head
    await add_worktree(git, core.supervisor, root, head, branch, Uncommitted(tree, staged))
    try:
        (root / source.subfolder).mkdir(parents=True, exist_ok=True)
        # A sparse checkout, for one, does not write all that it is given.
        lost = await tree_changes(git, tree, await snapshot(git.at(root), core.data.root))
        uncommitted = tree != await repository.resolve(git, f"{head}^{{tree}}")
    except BaseException:
        await take_back(git, root, branch)
        raise
    copied = Copied(uncommitted, tuple(dict.fromkeys((*missing, *(change.path for change in lost)))))
    return replace(session, folder=str(root / source.subfolder), worktree=worktree, base=base), copied


async def _new_place(core: Core, session: Session, git: Git) -> tuple[Path, str]:
    """The folder and the branch of a new worktree. `git` is at the top of the user's checkout."""
    if core.data.root.is_relative_to(git.folder):
        hint = "Set SPLASHDECK_DATA_DIR to a folder outside it."
        raise usage(f"Worktrees go in the data folder, {core.data.root}, which is inside the repository.", hint)
    # A branch named splashdeck leaves git no room for any below it.
    prefix = "splashdeck-" if await repository.resolve(git, "refs/heads/splashdeck") else "splashdeck/"
    words = _slug(session.title) if core.keeps_history else ""
    return core.data.subfolder("worktrees") / session.id, prefix + "-".join(filter(None, [words, session.id]))


def _slug(title: str) -> str:
    letters = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall("[a-z0-9]+", letters))[:_SLUG_CHARS].strip("-")
