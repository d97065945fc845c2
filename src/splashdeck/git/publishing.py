"""The user's own commits and pushes. Unlike our other git commands, these run their hooks."""

from collections.abc import Sequence

from splashdeck.git.command import Git, listed
from splashdeck.git.diffs import TreeChange, tree_changes
from splashdeck.git.indexes import copy_of_index
from splashdeck.git.kept import kept
from splashdeck.git.modes import NO_MODE
from splashdeck.git.repository import current_branch, require_no_merge, resolve, with_identity
from splashdeck.model.problems import failed
from splashdeck.model.review import LocalBranch
from splashdeck.system.display import without_colours
from splashdeck.system.files import passing_file
from splashdeck.system.processes import Finished, Supervisor

SECONDS = 600
_FROM_INPUT = ("--pathspec-from-file=-", "--pathspec-file-nul")


async def branch_of(git: Git) -> LocalBranch | None:
    name, commit = await current_branch(git), await resolve(git, "HEAD")
    if name is None or commit is None:
        return None
    if (remote := await _push_remote(git, name)) is None:
        return LocalBranch(name, commit, None, 0, published=False)
    theirs = await resolve(git, f"refs/remotes/{remote}/{name}")
    count = await git.text("rev-list", "--count", commit, "--not", theirs or f"--remotes={remote}")
    return LocalBranch(name, commit, remote, int(count), published=theirs is not None)


async def commit_changes(
    git: Git, supervisor: Supervisor, head: str, changes: Sequence[TreeChange], message: str
) -> str:
    """Commit these changes to `head`. Whatever else is staged stays staged, and stays out.

    `git commit --only` would read the files anew, and so commit the content of one that the diff shows as removed.
    """
    await require_no_merge(git)
    # The real index must follow afterwards, so a lock on it is better met now.
    if (writable := await git.attempt("update-index", "--force-write-index")).code:
        raise failed("Nothing was committed: git cannot write its index.", "Fix what git reports.", writable.errors)
    async with copy_of_index(git) as scratch:
        await _stage(scratch, head, changes)
        author = await with_identity(scratch)
        # On top of another commit, this index would undo that one.
        if await resolve(git, "HEAD") not in (head, None):
            raise failed("Nothing was committed: the branch has just moved.", "Look, then try again.")
        with passing_file(message.encode()) as words:
            # With another clean-up setting, a line that begins with # would be dropped.
            options = ("--cleanup=whitespace", f"--file={words}")
            done = await kept(author, supervisor, "commit", *options, seconds=SECONDS, hooks=True)
    if done.code:
        hint = "Fix what git or its hook reports, then try again."
        raise failed(f"Nothing was committed{_why(done)}.", hint, without_colours(done.output))
    commit = await git.text("rev-parse", "HEAD")
    # A hook may have added to the commit.
    touched = (*changes, *await tree_changes(git, head, commit))
    paths = b"\0".join({path for change in touched for path in (change.raw_old_path, change.raw_path)})
    await git.raw("--literal-pathspecs", "reset", "--quiet", *_FROM_INPUT, stdin=paths)
    return commit


async def _stage(scratch: Git, head: str, changes: Sequence[TreeChange]) -> None:
    await scratch.raw("read-tree", "--reset", "-i", head)
    removed = [(NO_MODE, change.old_id, change.raw_old_path) for change in changes if change.letter == "R"]
    recorded = [(change.mode, change.id, change.raw_path) for change in changes if not change.is_left_out]
    lines = b"".join(f"{mode} {id}\t".encode() + path + b"\0" for mode, id, path in (*removed, *recorded))
    await scratch.raw("update-index", "--replace", "-z", "--index-info", stdin=lines)
    # The snapshot has only stand-ins for these.
    if large := listed(change.raw_path for change in changes if change.is_left_out):
        await scratch.raw("update-index", "--add", "--replace", "-z", "--stdin", stdin=large)


async def push(git: Git, supervisor: Supervisor, branch: str, remote: str, commit: str | None = None) -> None:
    """With a `commit`, that is sent in place of the local branch."""
    # Spelled out, so that no setting can widen it, force it, or send it to the branch that this one tracks.
    refspec = f"{commit or f'refs/heads/{branch}'}:refs/heads/{branch}"
    upstream = () if commit or await git.ask("config", f"branch.{branch}.remote") else ("--set-upstream",)
    command = ("push", "--no-follow-tags", *upstream, "--", remote, refspec)
    done = await kept(git, supervisor, *command, seconds=SECONDS, hooks=True)
    if done.code:
        behind = "[rejected]" in done.output
        hint = "Pull or rebase in the terminal first." if behind else "If it needs a password, push from the terminal."
        message = f"{remote} has commits on {branch} that are not here" if behind else f"The push failed{_why(done)}"
        raise failed(f"{message}.", hint, without_colours(done.output))


async def _push_remote(git: Git, branch: str) -> str | None:
    remotes = (await git.text("remote")).split()
    for key in (f"branch.{branch}.pushRemote", "remote.pushDefault", f"branch.{branch}.remote"):
        if (name := await git.ask("config", key)) in remotes:
            return name
    return "origin" if "origin" in remotes else remotes[0] if len(remotes) == 1 else None


def _why(done: Finished) -> str:
    return f": git did not finish within {SECONDS} s" if done.timed_out else ""
