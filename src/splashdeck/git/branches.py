"""The branches that work can start from, and where each is in use."""

import os
import re
from pathlib import Path

from splashdeck.git.command import Git
from splashdeck.git.layout import common_folder
from splashdeck.model.places import Branch
from splashdeck.model.problems import usage

_LOCAL, _REMOTE = "refs/heads/", "refs/remotes/"
REBASED_BRANCH = ("rebase-merge/head-name", "rebase-apply/head-name")
"""The files in which a rebase notes its branch."""
_HOLDS = (*REBASED_BRANCH, "BISECT_START")


async def branches(git: Git) -> list[Branch]:
    """The one that is checked out, then local and remote ones, each with the latest commit first."""
    fields = "--format=%(HEAD)%00%(symref)%00%(refname)"
    listing = await git.raw("for-each-ref", "--sort=-committerdate", fields, _LOCAL, _REMOTE)
    found = [
        Branch(ref.split("/", 2)[2], remote=ref.startswith(_REMOTE), checked_out=head == "*")
        for head, alias, ref in (line.split("\0") for line in listing.decode(errors="replace").split("\n") if line)
        if not alias
    ]
    return sorted(found, key=lambda branch: (not branch.checked_out, branch.remote))


async def starting_point(git: Git, name: str) -> tuple[str, str | None]:
    """The commit that a user's name means, and the local branch if it is one. A branch wins over a tag."""
    if "\0" not in name:
        branch = name.removeprefix(_LOCAL)
        # Unlike rev-parse, this does not take `main~1` for a branch.
        local = await git.attempt("show-ref", "--verify", "--hash", _LOCAL + branch)
        if not local.code:
            return local.output.decode().strip(), branch
        other = await git.attempt("rev-parse", "--quiet", "--verify", "--end-of-options", f"{name}^{{commit}}")
        if not other.code and re.fullmatch(rb"[0-9a-f]+\n", other.output):
            return other.output.decode().strip(), None
    raise usage(f"{git.folder} has no branch, tag or commit named {name!r}.", "To see its branches, run: git branch -a")


async def checkouts_on(git: Git, branch: str) -> list[Path]:
    listing = await git.text("worktree", "list", "--porcelain")
    blocks = (block.partition("\nHEAD ") for block in listing.split("\n\n"))
    wanted = f"branch {_LOCAL}{branch}"
    return [Path(first.removeprefix("worktree ")) for first, _, rest in blocks if wanted in rest.split("\n")]


async def is_being_rewritten(git: Git, branch: str) -> bool:
    """A rebase or bisection detaches HEAD, but will come back to its branch."""
    common = await common_folder(git)
    files = (folder / name for folder in (common, *common.glob("worktrees/*")) for name in _HOLDS)
    return any(os.fsdecode(file.read_bytes()).strip().removeprefix(_LOCAL) == branch for file in files if file.exists())
