"""A worktree's registration: the folder in its repository that holds its HEAD, index, submodules and any rebase."""

import asyncio
import contextlib
import itertools
import os
import re
from collections.abc import Iterable
from pathlib import Path

from splashdeck.git.branches import REBASED_BRANCH, checkouts_on, is_being_rewritten
from splashdeck.git.command import Git
from splashdeck.git.repository import current_branch, resolve
from splashdeck.system.files import replace_file
from splashdeck.system.spellings import git_bytes

_OBJECT_ID = re.compile(rb"\b(?:[0-9a-f]{64}|[0-9a-f]{40})\b")


def through(git: Git, registration: Path) -> Git:
    """Git with a worktree's HEAD and index, wherever its files are. Not for commands that look at those."""
    return git.at(registration).setting(GIT_DIR=str(registration), GIT_NO_REPLACE_OBJECTS="1")


def is_registered(root: Path) -> bool:
    try:
        return (_pointed_to(root) / "HEAD").exists()
    except OSError:
        return (root / ".git").is_dir()


def registrations_within(common: Path, root: Path) -> dict[Path, Path]:
    """By the top of each worktree: that at `root`, and any that an agent has made inside it."""
    found = {}
    for pointer in common.glob("worktrees/*/gitdir"):
        top = Path(os.path.normpath(pointer.parent / _named_in(pointer))).parent
        if top.is_relative_to(root):
            found[top] = pointer.parent
    # One that has lost only its way back to the folder still holds the index.
    with contextlib.suppress(OSError):
        if (own := _pointed_to(root)).parent == common / "worktrees" and own.is_dir() and not (own / "gitdir").exists():
            found[root] = own
    return found


def submodule_stores(registration: Path) -> list[Path]:
    """A worktree's submodules keep their commits here, and nowhere else."""
    found = []
    for parent, folders, names in os.walk(registration / "modules"):
        if "HEAD" in names and "objects" in folders:
            found.append(Path(parent))
            folders[:] = [name for name in folders if name == "modules"]
    return sorted(found)


def connect(root: Path, registration: Path) -> None:
    (registration / "gitdir").write_bytes(git_bytes(root / ".git") + b"\n")
    # Git hides this file on Windows, where a hidden file can be opened but not made anew.
    with os.fdopen(os.open(root / ".git", os.O_WRONLY | os.O_CREAT, 0o666), "wb") as file:
        file.write(b"gitdir: " + git_bytes(registration) + b"\n")
        file.truncate()


async def needed_objects(git: Git, more: Iterable[str] = ()) -> dict[str, str]:
    """All that a registration refers to, with the kind of each. `git` is `through` it."""
    indexed = ("--objects", "--no-object-names", "--missing=allow-any", "--single-worktree", "--indexed-objects")
    names = {*(await git.text("rev-list", *indexed)).split(), *await asyncio.to_thread(_ids_in, git.folder), *more}
    asked = "".join(f"{name}\n" for name in ("HEAD", *names)).encode()
    listing = await git.text("cat-file", "--batch-check=%(objectname) %(objecttype)", stdin=asked)
    return {id: kind for id, kind in map(str.split, listing.split("\n")) if kind != "missing"}


async def keep_objects(git: Git, prefix: str, objects: dict[str, str]) -> None:
    """Put them out of reach of garbage collection, under refs that begin with `prefix`."""
    modes = {"blob": "100644", "tree": "040000"}
    entries = "".join(f"{modes[kind]} {kind} {id}\t{id}\n" for id, kind in objects.items() if kind in modes)
    kept = [await git.text("mktree", stdin=entries.encode()), *(id for id, kind in objects.items() if kind == "tag")]
    commits = [id for id, kind in objects.items() if kind == "commit"]
    for start in range(0, len(commits), 1000):
        kept += (await git.text("merge-base", "--independent", *commits[start : start + 1000])).split()
    await git.raw("update-ref", "--stdin", stdin="".join(f"update {prefix}/{id} {id}\n" for id in kept).encode())


async def drop_refs(git: Git, *prefixes: str) -> None:
    if prefixes and (orders := await git.raw("for-each-ref", "--format=delete %(refname)", *prefixes)):
        await git.raw("update-ref", "--stdin", stdin=orders)


async def held_branch(git: Git) -> str | None:
    """The branch that is checked out, or that a rebase will come back to. `git` is `through` a registration."""
    for file in (git.folder / name for name in REBASED_BRANCH):
        with contextlib.suppress(FileNotFoundError):
            name = _named_in(file)
            return name.removeprefix("refs/heads/") if name.startswith("refs/heads/") else None
    return await current_branch(git)


async def hold_branch(git: Git, branch: str) -> None:
    """Change what `held_branch` gives, and nothing else."""
    for file in (git.folder / name for name in REBASED_BRANCH):
        if file.exists():
            partial = file.with_suffix(".new")
            partial.write_bytes(os.fsencode(f"refs/heads/{branch}\n"))
            replace_file(partial, file)
            return
    await git.raw("symbolic-ref", "HEAD", f"refs/heads/{branch}")


async def _is_in_use(git: Git, branch: str) -> bool:
    return bool(await checkouts_on(git, branch)) or await is_being_rewritten(git, branch)


async def free_branch(git: Git, wanted: str, tip: str | None) -> str:
    """A branch at `tip` that no checkout uses: `wanted` if that can be had without moving it, or else a new one."""
    others = (f"{wanted}-restored" + (f"-{number}" if number > 1 else "") for number in range(1, 100))
    for name in itertools.chain([wanted], others):
        found = await resolve(git, f"refs/heads/{name}")
        if found not in (None, tip) or await _is_in_use(git, name):
            continue
        if found == tip or not (await git.attempt("update-ref", f"refs/heads/{name}", tip or "", "")).code:
            return name
    # Each may be in the way of another branch's name. Should this one fail too, git says why.
    name = f"restored-{os.urandom(4).hex()}"
    await git.raw("update-ref", f"refs/heads/{name}", tip or "", "")
    return name


def _pointed_to(root: Path) -> Path:
    return (root / _named_in(root / ".git").removeprefix("gitdir: ")).resolve()


def _named_in(file: Path) -> str:
    return os.fsdecode(file.read_bytes()).rstrip("\r\n")


def _ids_in(registration: Path) -> set[str]:
    """From the reflog, and from whatever a merge, rebase or bisection has noted. Submodules hold their own objects."""
    found = set()
    for parent, folders, names in os.walk(registration):
        folders[:] = [name for name in folders if Path(parent, name) != registration / "modules"]
        for name in names:
            if not name.startswith(("index", "sharedindex.")) and (file := Path(parent, name)).is_file():
                found |= {id.decode() for id in _OBJECT_ID.findall(file.read_bytes())}
    return found
