"""Moves a branch to a verified tree, and keeps a worktree in step with the branch that it lands on."""

from splashdeck.git.branches import checkouts_on, is_being_rewritten
from splashdeck.git.command import Git
from splashdeck.git.repository import (
    commit_tree,
    current_branch,
    is_ancestor,
    pin,
    require_no_merge,
    resolve,
    with_identity,
)
from splashdeck.model.problems import DeckError, refused


class BranchMoved(Exception):
    pass


async def land(git: Git, branch: str, base: str, tree: str, message: str, *, aside: bool = False) -> str:
    """Put one commit of exactly `tree` on `branch`, which must still be at `base`.

    Only with `aside` may the branch be checked out elsewhere, or nowhere.
    """
    checkout = await _checkout_of(git, branch, aside=aside)
    tip = await resolve(git, f"refs/heads/{branch}")
    if tip != base:
        # An earlier try may have been cut off after the branch moved.
        if tip and await resolve(git, f"{tip}^") == base and await resolve(git, f"{tip}^{{tree}}") == tree:
            return tip
        raise BranchMoved
    if checkout:
        await require_no_merge(checkout)
    sign = await git.ask("config", "--type=bool", "commit.gpgSign") == "true"
    try:
        commit = await commit_tree(git, tree, base, message, sign=sign)
    except DeckError as error:
        raise refused("git could not make the commit.", "Check your signing key.", error.problem.detail) from None
    if checkout is None:
        # Given the old value, git moves the branch only if nobody else has.
        moved = await git.attempt("update-ref", "-m", "splashdeck: land", f"refs/heads/{branch}", commit, base)
        if moved.code:
            raise refused(f"git could not move {branch}, so nothing was changed.", "Apply again.", moved.errors)
        return commit
    # A fast-forward checks every file before it writes one, and fails if the branch has gone on meanwhile.
    reply = await _merge(checkout, branch, "--ff-only", commit)
    if reply is not None:
        hint = "Commit, stash or move what git names, then apply again."
        raise refused(f"Your checkout at {checkout.folder} is in the way, so nothing was changed.", hint, reply)
    return commit


async def _checkout_of(git: Git, branch: str, *, aside: bool) -> Git | None:
    """The checkout whose files must move with the branch."""
    if (current := await current_branch(git)) == branch:
        return git
    if not aside:
        where = f"on {current}" if current else "on no branch"
        raise refused(
            f"{git.folder} is {where}, but this work is for {branch}.", f"Switch to {branch}, then apply again."
        )
    if await is_being_rewritten(git, branch):
        raise refused(f"A rebase or bisection of {branch} is under way.", "Finish or abort it first.")
    folders = await checkouts_on(git, branch)
    if folders[1:]:
        raise refused(f"{branch} is checked out in both {folders[0]} and {folders[1]}.", "Switch one of them away.")
    if folders and not (folders[0] / ".git").exists():
        hint = "Put that folder back or, if it is gone for good, run: git worktree prune"
        raise refused(f"{branch} is checked out in {folders[0]}, which is missing.", hint)
    return git.at(folders[0]) if folders else None


async def author_of(git: Git, commit: str) -> str:
    return await git.text("log", "-1", "--no-show-signature", "--format=%an <%ae>", commit)


async def rest_on(worktree: Git, own_branch: str, commit: str) -> None:
    """Move a worktree's HEAD to `commit` and leave its files alone. Commits that it had stay under a ref of ours."""
    if (head := await resolve(worktree, "HEAD")) and not await is_ancestor(worktree, head, commit):
        await pin(worktree, f"superseded/{head}", head)
    if await current_branch(worktree) != own_branch:
        # The agent has switched, perhaps to a branch of the user's, which must not move.
        await worktree.raw("update-ref", "--no-deref", "HEAD", commit)
    await worktree.raw("reset", "--quiet", "--mixed", commit, "--")


async def merge_into(worktree: Git, own_branch: str, tree: str, tip: str, branch: str) -> None:
    """Commit the worktree's snapshot `tree` there, and merge `tip`, the head of `branch`. A conflict is undone."""
    head = await worktree.text("rev-parse", "HEAD")
    if await resolve(worktree, "MERGE_HEAD"):
        raise refused(f"A merge is under way in {worktree.folder}.", "Commit or abort it there, then verify again.")
    if await resolve(worktree, "HEAD^{tree}") != tree:
        head = await commit_tree(worktree, tree, head, f"Save the work before merging {branch}\n")
    await rest_on(worktree, own_branch, head)
    options = ("--ff", "--no-edit", "--no-gpg-sign", "-m", f"Merge {branch}")
    if (errors := await _merge(await with_identity(worktree), own_branch, *options, tip)) is not None:
        await worktree.attempt("merge", "--abort")
        conflicts = "\n".join(line for line in errors.split("\n") if line.startswith("CONFLICT"))
        hint = f"Run `git merge {branch}` in {worktree.folder} and resolve it, or ask the agent to. Then verify again."
        raise refused(
            f"{branch} has moved on, and conflicts with this work. Nothing was merged.", hint, conflicts or errors
        )


async def _merge(git: Git, branch: str, *args: str) -> str | None:
    """What git said if it failed. The user's merge settings must not turn this into something else."""
    settings = ("-c", f"branch.{branch}.mergeOptions=", "-c", "merge.verifySignatures=false")
    reply = await git.attempt(*settings, "merge", "--quiet", "--no-autostash", "--no-overwrite-ignore", *args)
    return f"{reply.output.decode(errors='replace')}{reply.errors}".strip() if reply.code else None
