"""Snapshots: git trees of a folder's content, made without touching the user's index."""

import asyncio
import contextlib
import os
import re
import stat
from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass
from pathlib import Path

from splashdeck.git.command import Git, listed
from splashdeck.git.diffs import TreeChange, shown_path, tree_changes
from splashdeck.git.indexes import OPTIONS, copy_of_index, own_index
from splashdeck.git.layout import top_folder
from splashdeck.git.modes import SUBMODULE
from splashdeck.git.stand_ins import large_files, size_stood_for, stand_in
from splashdeck.git.survey import Survey, survey
from splashdeck.system.spellings import slashed

_TRIES = 8
_MARKED = re.compile(rb"\0([hsS]) ([^\0]+)")


@dataclass(frozen=True)
class Glance:
    tree: asyncio.Task[str]
    """It is written while other work on the glance begins."""
    found: Survey
    large: tuple[bytes, ...]
    """The files that have stand-ins."""
    scratch: Git
    """In the folder that was looked at, with an index that holds its files."""


async def snapshot(git: Git, never: Path, *, capped: bool = False) -> str:
    """The tree of the folder's tracked and untracked files, ignored ones aside. `never` is our own data folder.

    A `capped` one has stand-ins for large files, so it is only for looking: never to check out, commit or verify.
    """
    if capped:
        async with glancing(git, await top_folder(git), never) as glance:
            return await glance.tree
    async with copy_of_index(git) as scratch:
        await _unhide(scratch)
        await _add_all(scratch, never)
        return await scratch.text(*OPTIONS, "write-tree")


@contextlib.asynccontextmanager
async def glancing(git: Git, top: Path, never: Path) -> AsyncIterator[Glance]:
    """Take a capped snapshot. Git passes over the folder once, and is then told which files to read."""
    async with copy_of_index(git) as scratch:
        await _unhide(scratch)
        ours = bytes(never.relative_to(top)) + b"/" if never.is_relative_to(top) else None
        found = await survey(scratch, without=ours)
        paths = [*found.edited, *found.untracked]
        facts = await asyncio.to_thread(facts_of, top, paths)
        if large := large_files(facts, set(found.untracked)):
            await stand_in(scratch.at(top), large)
        # What to make of a folder, which may be another repository, is left to `git add`.
        are_files = not any(stat.S_ISDIR(one.st_mode) for one in facts.values())
        if not (are_files and await _add(scratch.at(top), [path for path in paths if path not in large])):
            passed = listed(large)
            await scratch.at(top).raw(*OPTIONS, "update-index", "--assume-unchanged", "-z", "--stdin", stdin=passed)
            await _add_all(scratch, never)
        tree = asyncio.create_task(scratch.text(*OPTIONS, "write-tree"))
        try:
            yield Glance(tree, found, tuple(large), scratch)
        finally:
            await asyncio.gather(tree, return_exceptions=True)


def facts_of(top: Path, paths: Iterable[bytes]) -> dict[bytes, os.stat_result]:
    """Of those that exist."""
    facts, start = {}, bytes(top) + b"/"
    for path in paths:
        try:
            facts[path] = os.lstat(start + path)
        except OSError:
            continue
    return facts


async def beyond_snapshots(git: Git, *, nested: bool) -> list[str]:
    """Folders whose work a snapshot cannot hold: edited submodules and, with `nested`, other repositories."""
    found = await nested_repositories(git) if nested else []
    if (git.folder / ".gitmodules").exists():
        listing = await git.raw("status", "--porcelain=v2", "-z", "--no-renames", "--ignore-submodules=none")
        changes = [line.split(b" ", 8) for line in listing.split(b"\0") if line.startswith(b"1 ")]
        # The third field is S for a submodule, then C for a new commit, M for edits and U for new files.
        found += [change[8] for change in changes if change[2].startswith(b"S") and change[2][2:] != b".."]
    return [shown_path(path) for path in found]


async def dangling_pointers(git: Git, tree: str, changes: Iterable[TreeChange]) -> list[str]:
    """New pointers in `tree` to repositories that are no submodules, which nobody could check out."""
    pointers = {c.path for c in changes if c.mode == SUBMODULE != c.old_mode and not c.is_left_out}
    if not pointers:
        return []
    named = await git.attempt("config", "-z", f"--blob={tree}:.gitmodules", "--get-regexp", r"\.path$")
    return sorted(pointers - {shown_path(item.partition(b"\n")[2]) for item in named.output.split(b"\0")})


async def with_reverted(git: Git, tree: str, changes: Iterable[TreeChange]) -> str:
    """`tree` with those changes undone. `git` is at the top of a checkout."""
    lines = b"".join(f"{change.old_mode} {change.old_id}\t".encode() + change.raw_path + b"\0" for change in changes)
    with own_index(git) as (scratch, _):
        await scratch.raw("read-tree", tree)
        await scratch.raw("update-index", "--replace", "-z", "--index-info", stdin=lines)
        return await scratch.text("write-tree")


async def stands_for(git: Git, capped: str, whole: str) -> bool:
    """Whether the folder that gave a capped snapshot would give `whole`. It stores nothing. `git` is at the top."""
    changes = await tree_changes(git, whole, capped)
    if any(change.is_new or size_stood_for(change.id) is None for change in changes):
        return False
    for change in changes:
        if await _is_surely_resized(git, change):
            return False
    with own_index(git) as (scratch, _):
        await scratch.raw(*OPTIONS, "read-tree", whole)
        paths = listed(change.raw_path for change in changes)
        hashed = await scratch.attempt(*OPTIONS, "update-index", "--info-only", "-z", "--stdin", stdin=paths)
        return not hashed.code and not await scratch.raw("diff-index", "--cached", "--raw", whole)


async def check_out(git: Git, tree: str, paths: Iterable[bytes], into: Path) -> None:
    """Write files of a tree below another folder, as a checkout would, with its filters and line ends."""
    with own_index(git) as (scratch, _):
        await scratch.raw(*OPTIONS, "read-tree", tree)
        await scratch.raw("checkout-index", f"--prefix={into}/", "-z", "--stdin", stdin=listed(paths))


async def _is_surely_resized(git: Git, change: TreeChange) -> bool:
    """Spares reading a growing log. Sizes say nothing where git converts a file as it stores it."""
    stored = await git.attempt("cat-file", "-s", change.old_id)
    if not stored.code and int(stored.output) == size_stood_for(change.id):
        return False
    attributes = await git.raw("check-attr", "--all", "--", os.fsdecode(change.raw_path))
    return not attributes and await git.ask("config", "core.autocrlf") in (None, "false")


async def _add(scratch: Git, paths: list[bytes]) -> bool:
    command = (*OPTIONS, "update-index", "--add", "--remove", "--replace", "-z", "--stdin")
    return not (paths and (await scratch.attempt(*command, stdin=listed(paths))).code)


async def _add_all(scratch: Git, never: Path) -> None:
    """Git gives up at a file that shrinks or goes while it is read, and at a nested repository with no commit."""
    left_out = []
    if never.is_relative_to(scratch.folder) and await scratch.ask("check-ignore", "--quiet", str(never)) is None:
        left_out.append(slashed(never.relative_to(scratch.folder)))
    command = (*OPTIONS, "add", "--all", "--sparse", "--", ".")
    for attempt in range(_TRIES):
        reply = await scratch.attempt(*command, *(f":(exclude,literal){path}" for path in left_out))
        if not reply.code:
            return
        left_out = list({*left_out, *map(os.fsdecode, await nested_repositories(scratch))})
        await asyncio.sleep(0.02 * attempt)
    raise scratch.error(command, reply)


async def nested_repositories(git: Git) -> list[bytes]:
    untracked = await git.raw("ls-files", "-z", "--others", "--exclude-standard")
    return [path.removesuffix(b"/") for path in untracked.split(b"\0") if path.endswith(b"/")]


async def _unhide(scratch: Git) -> None:
    """Clear the marks that tell git not to look at a file. One that a sparse checkout leaves out stays marked."""
    marked = _MARKED.findall(b"\0" + await scratch.raw("ls-files", "-v", "-z"))
    assumed = [path for mark, path in marked if mark != b"S"]
    skipped = [path for mark, path in marked if mark != b"h" and os.path.lexists(scratch.folder / os.fsdecode(path))]
    for flag, paths in (("--no-assume-unchanged", assumed), ("--no-skip-worktree", skipped)):
        if paths:
            await scratch.raw(*OPTIONS, "update-index", flag, "-z", "--stdin", stdin=listed(paths))
