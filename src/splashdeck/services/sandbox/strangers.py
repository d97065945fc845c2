"""Which worktrees hold a stranger's code, and what an agent there must not find."""

import os
from collections.abc import Iterable
from pathlib import Path

from splashdeck.git.blobs import TreeFile, tree_files
from splashdeck.git.command import Git
from splashdeck.git.repository import resolve
from splashdeck.model.github.items import PullHead
from splashdeck.model.github.strangers import is_instructions, settings_among
from splashdeck.model.sessions import Session, Worktree
from splashdeck.services.surroundings import Surroundings
from splashdeck.system.sandbox.confinement import Mount


async def inherited_head(git: Git, commit: str, base: str | None, sessions: Iterable[Session]) -> PullHead | None:
    """For further work that begins at a commit on top of a stranger's.

    One that the user has taken into the checkout, or into the branch that they named as `base`, is theirs now.
    """

    async def holds(tip: str, head: PullHead) -> bool:
        return not (await git.attempt("merge-base", "--is-ancestor", head.commit, tip)).code

    trees = (session.worktree for session in sessions if session.worktree and session.is_strangers)
    for head in {tree.pull for tree in trees if tree.pull and git.folder.is_relative_to(tree.repository)}:
        if await holds(commit, head) and not await holds("HEAD", head):
            named = await git.attempt("rev-parse", "--symbolic-full-name", base) if base else None
            if not (named and named.output.startswith(b"refs/") and b"/splashdeck" not in named.output):
                return head
    return None


async def settings_in(tree: Worktree, around: Surroundings) -> list[Path]:
    """Agents' settings, whoever wrote them, as a hook of the user's would run the stranger's scripts too.

    And instructions that are not those of the user's own commit.
    """
    assert tree.pull
    git = around.git(tree.repository)

    async def files(commit: str) -> dict[str, TreeFile]:
        return {os.fsdecode(path): file for path, file in await tree_files(git, commit)}

    own, found = await files("HEAD"), set[str]()
    # More of their commits may have been merged in since.
    for commit in {tree.pull.commit, await resolve(git, f"refs/heads/{tree.branch}") or tree.pull.commit}:
        theirs = await files(commit)
        found |= settings_among(theirs)
        found |= {path for path, what in theirs.items() if is_instructions(path) and own.get(path) != what}
    return [Path(tree.root, path) for path in sorted(found)]


def blank_folders(settings: Iterable[Path], private: Path) -> list[Mount]:
    """Empty ones that can be written, since OpenCode does not start otherwise. What it puts there is thrown away."""
    folders = (path for path in settings if path.is_dir() and path.resolve() == path)
    mounts = [Mount(private / f"blank-{number}", folder, writable=True) for number, folder in enumerate(folders)]
    for mount in mounts:
        mount.source.mkdir(parents=True)
    return mounts
