"""Keeps a session's worktree in step with the branch that it lands on."""

import shutil

from splashdeck.git.command import Git
from splashdeck.git.indexes import OPTIONS, copy_of_index
from splashdeck.git.landing.checkout import State
from splashdeck.git.landing.entries import entries_of, tree_with
from splashdeck.git.landing.merging import Merge
from splashdeck.git.landing.target import Loose, Target
from splashdeck.git.layout import own_folder
from splashdeck.git.repository import commit_tree, current_branch, is_ancestor, pin, resolve
from splashdeck.model.problems import failed, refused
from splashdeck.system.files import replace_file


async def rest_on(worktree: Git, own_branch: str, commit: str) -> str:
    """Move a worktree's HEAD to `commit` and leave its files alone. Gives the ref that HEAD then is.

    Commits that it had stay under a ref of ours.
    """
    index = await own_folder(worktree) / "index"
    if (lock := index.with_name("index.lock")).exists():
        raise failed(f"Another git command holds {lock}.", "If no git is running there, delete the file.")
    if (head := await resolve(worktree, "HEAD")) and not await is_ancestor(worktree, head, commit):
        await pin(worktree, f"superseded/{head}", head)
    if not (is_own := await current_branch(worktree) == own_branch):
        # The agent has switched, perhaps to a branch of the user's, which must not move.
        await worktree.raw("update-ref", "--no-deref", "HEAD", commit)
    # On a copy, so that a git that is killed leaves no lock.
    async with copy_of_index(worktree) as scratch:
        await scratch.raw(*OPTIONS, "reset", "--quiet", "--mixed", commit, "--")
        shutil.copy2(scratch.env["GIT_INDEX_FILE"], partial := index.with_name("index.splashdeck"))
        replace_file(partial, index)
    return f"refs/heads/{own_branch}" if is_own else "HEAD"


async def take_in(worktree: Git, own_branch: str, tree: str, tip: str, merged: Merge) -> None:
    """Commit the worktree's snapshot `tree` there, and then its merge with `tip`.

    No marker is committed. Files that conflict are left as uncommitted changes to those of `tip`, so that editing
    them is all there is to do.
    """
    if await resolve(worktree, "MERGE_HEAD"):
        raise refused(f"A merge is under way in {worktree.folder}.", "Commit or abort it there, then try again.")
    head = await worktree.text("rev-parse", "HEAD")
    if await resolve(worktree, "HEAD^{tree}") != tree:
        head = await commit_tree(worktree, tree, head, "Save the work before a merge\n")
    ref = await rest_on(worktree, own_branch, head)
    committed, left = merged.tree, {}
    if merged.conflicts:
        theirs, marked = await entries_of(worktree, tip), await entries_of(worktree, merged.tree)
        committed = await tree_with(worktree, merged.tree, {path: theirs.get(path) for path in merged.conflicts})
        staged = await entries_of(worktree, committed)
        left = {path: State(marked.get(path), staged.get(path)) for path in marked.keys() | staged.keys()}
        left = {path: state for path, state in left.items() if state.file != state.staged}
    if await is_ancestor(worktree, head, tip) and committed == await resolve(worktree, f"{tip}^{{tree}}"):
        new = tip
    else:
        new = await commit_tree(worktree, committed, head, f"Merge commit {tip[:10]}\n", merged=tip)
    await Target(worktree, ref).move(head, new, "merge", Loose(left=left))
