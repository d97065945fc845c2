"""Linked checkouts: made whole, with their submodules, or not at all."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from splashdeck.git.command import (
    Git,
    Reply,
    missing_tool,
    past_half_worktrees,
)
from splashdeck.git.kept import kept
from splashdeck.git.modes import SUBMODULE
from splashdeck.git.strangers import is_for_stranger
from splashdeck.model.problems import DeckError, blocked
from splashdeck.system.files import remove_tree
from splashdeck.system.processes import Finished, Supervisor

CHECKOUT_SECONDS = 1800
_NAMES_AT_ONCE = 1000
_READ_TREE = ("read-tree", "--reset", "--no-recurse-submodules")


class Uncommitted(NamedTuple):
    """Work on top of a commit, as two trees."""

    files: str
    staged: str


async def add_worktree(
    git: Git, supervisor: Supervisor, folder: Path, commit: str, branch: str | None, work: Uncommitted | None = None
) -> None:
    """Check `commit` out in `folder`, on a new branch or detached. `git` is at the top of a checkout."""
    how = ("--no-track", "-b", branch) if branch else ("--detach",)
    # Checks must see the whole tree, even where the user's own checkout is sparse.
    whole = () if branch else ("-c", "core.sparseCheckout=false")

    async def add() -> Reply:
        finished = await _in_time(git, supervisor, *whole, "worktree", "add", "--quiet", *how, str(folder), commit)
        if finished.code:
            await _undo_adding(git, folder, commit, branch)
        return Reply(finished.code, b"", finished.output)

    try:
        if (added := await past_half_worktrees(add)).code:
            raise _setup_error(added.errors)
        inside = git.at(folder)
        if work:
            finished = await _in_time(inside, supervisor, *_READ_TREE, "-u", work.files)
            if finished.code:
                raise _setup_error(finished.output)
        await add_submodules(inside, supervisor, git.folder)
        if work:
            await inside.raw(*_READ_TREE, work.staged)
    except BaseException:
        await _undo_adding(git, folder, commit, branch)
        raise


async def _undo_adding(git: Git, folder: Path, commit: str, branch: str | None) -> None:
    await remove_worktree(git, folder)
    if branch:
        await git.attempt("update-ref", "-d", f"refs/heads/{branch}", commit)


async def take_back(git: Git, folder: Path, branch: str) -> None:
    """Undo `add_worktree`, before anything has worked there."""
    await remove_worktree(git, folder)
    await git.attempt("update-ref", "-d", f"refs/heads/{branch}")


async def remove_worktree(git: Git, folder: Path) -> None:
    """Discard a checkout whose content is held elsewhere. Never for one that an agent has worked in."""
    await asyncio.to_thread(remove_tree, folder)
    # This forgets that one entry, where `prune` would also forget the user's own on an unmounted disk.
    await git.attempt("worktree", "remove", "--force", "--force", str(folder))


async def write_files(git: Git, supervisor: Supervisor, names: Sequence[str]) -> None:
    """From the index, with filters and line ends."""
    for start in range(0, len(names), _NAMES_AT_ONCE):
        finished = await _in_time(git, supervisor, "checkout-index", "--force", "--", *names[start:][:_NAMES_AT_ONCE])
        if finished.code:
            raise _setup_error(finished.output)


def _setup_error(errors: str) -> DeckError:
    hint = "Fix what git reports, then try again."
    return missing_tool(errors) or blocked("Setup failed: git could not make a checkout.", hint, errors)


async def add_submodules(git: Git, supervisor: Supervisor, original: Path) -> None:
    if not (git.folder / ".gitmodules").is_file():
        return
    listing = await git.ask("config", "-z", "--file", ".gitmodules", "--get-regexp", r"^submodule\..*\.path$") or ""
    for item in filter(None, listing.split("\0")):
        key, _, path = item.partition("\n")
        if not (await git.text("--literal-pathspecs", "ls-files", "--stage", "--", path)).startswith(SUBMODULE):
            continue
        # Copying from the user's own checkout needs no network, and finds commits that were never pushed.
        copied = (original / path / ".git").exists() and await _copy_submodule(git, key, path, original / path)
        # A stranger could name any address, to be fetched with the user's credentials.
        if not copied and not is_for_stranger(git):
            await _fetch_submodule(git, supervisor, path)
        if (git.folder / path / ".git").exists():
            await add_submodules(git.at(git.folder / path), supervisor, original / path)


async def _copy_submodule(git: Git, key: str, path: str, source: Path) -> bool:
    section = key.removesuffix(".path")
    options = ("-c", "protocol.file.allow=always", "-c", f"{section}.url={source}", "-c", f"{section}.active=true")
    reply = await git.attempt(*options, "--literal-pathspecs", "submodule", "update", "--checkout", "--", path)
    if (git.folder / path / ".git").exists() and (url := await git.at(source).ask("config", "remote.origin.url")):
        await git.at(git.folder / path).raw("config", "remote.origin.url", url)
    return not reply.code


async def _fetch_submodule(git: Git, supervisor: Supervisor, path: str) -> None:
    finished = await _in_time(git, supervisor, "--literal-pathspecs", "submodule", "update", "--init", "--", path)
    if finished.code:
        hint = "Run `git submodule update --init --recursive` in the project, then try again."
        raise blocked(f"Setup failed: the submodule {path} could not be checked out.", hint, finished.output)


async def _in_time(git: Git, supervisor: Supervisor, *args: str) -> Finished:
    if (finished := await kept(git, supervisor, *args, seconds=CHECKOUT_SECONDS)).timed_out:
        hint = "Check that its submodules and filters, such as LFS, can reach their servers."
        raise blocked(f"Setup failed: a checkout took more than {CHECKOUT_SECONDS} s.", hint)
    return finished
