"""What would go with a worktree. Files are compared byte for byte, so no setting of git's can hide one."""

import asyncio
import os
from collections.abc import Sequence
from pathlib import Path

from splashdeck.git.command import Git
from splashdeck.git.diffs import shown_path
from splashdeck.git.registrations import is_registered, needed_objects, submodule_stores, through
from splashdeck.git.repository import current_branch, empty_tree, resolve
from splashdeck.model.archive import Loss
from splashdeck.model.problems import DeckError
from splashdeck.services.archive.caches import caches_in
from splashdeck.services.archive.committed import blobs_of, holds_blob, walk
from splashdeck.services.archive.shelf import Shelf

CACHES = "Caches"
_NAMED = 12
_LOG = ("log", "--no-show-signature", "--no-notes", "--no-color", "--encoding=UTF-8", "--format=%h %s")


class Losses:
    def __init__(self) -> None:
        self.goes: list[Loss] = []
        self.facts: list[object] = []
        """These differ whenever there is anything else to lose."""

    def add(self, what: str, items: Sequence[str], size: int | None = None) -> None:
        if items:
            self.goes.append(Loss(what, size, tuple(items[:_NAMED]), len(items[_NAMED:])))
            self.facts.append((what, items))


async def losses_of(shelf: Shelf) -> Losses:
    in_git, losses = Losses(), Losses()
    blobs: dict[bytes, str] = {}
    files = "Uncommitted and ignored files"
    try:
        tips = {held.name: held.tip for held in (await shelf.manifest()).held}
        for registration, own in (await shelf.registered()).items():
            git, tip = through(shelf.git, registration), tips.get(registration.name)
            # An archive's branch may have been moved or deleted since.
            head = tip if tip and await current_branch(git) else await resolve(git, "HEAD")
            blobs |= await blobs_of(git, head) if own else {}
            await _add_from_git(in_git, git, head or await empty_tree(git), tip)
    except DeckError as error:
        files, blobs = "Files, any of which may be unsaved", {}
        in_git.add("Any staged work, and commits on no branch, which git could not list", [error.problem.message])
    caches = await caches_in(shelf.git.at(shelf.root)) if is_registered(shelf.root) else []
    for top in (shelf.root, shelf.files):
        found = await asyncio.to_thread(_unsaved, top, blobs, caches if top == shelf.root else [])
        losses.facts.append(found)
        losses.add(files, _names(found), sum(size for _, size, _ in found))
    losses.add(CACHES, [shown_path(os.fsencode(cache)) for cache in caches])
    losses.goes += in_git.goes
    losses.facts += in_git.facts
    return losses


def size_of(*folders: Path) -> int:
    return sum(facts.st_size for folder in folders for _, facts in walk(folder))


async def _add_from_git(losses: Losses, git: Git, head: str, tip: str | None) -> None:
    staged = (await git.raw("diff-index", "--cached", "--raw", "-z", "--ignore-submodules=none", head)).split(b"\0")
    losses.add("Staged changes", [shown_path(path) for path in staged[1::2]])
    losses.facts.append(staged)
    objects = await needed_objects(git, [tip] if tip else [])
    commits = "".join(f"{id}\n" for id, kind in objects.items() if kind == "commit")
    elsewhere = ("--not", "--branches", "--tags", "--remotes", "--glob=refs/splashdeck/superseded")
    if commits:
        losses.add("Commits on no branch", _lines(await git.raw(*_LOG, "--stdin", *elsewhere, stdin=commits.encode())))
    for store in await asyncio.to_thread(submodule_stores, git.folder):
        # Its own setting names a folder that may not be there.
        inner = through(git, store).setting(GIT_WORK_TREE=str(store))
        own = await inner.raw(*_LOG, "--all", "--reflog", "--not", "--remotes")
        losses.add(f"Unpushed commits of the submodule {shown_path(os.fsencode(store.name))}", _lines(own))


def _lines(output: bytes) -> list[str]:
    return output.decode(errors="replace").split("\n")[:-1]


def _unsaved(top: Path, blobs: dict[bytes, str], caches: list[str]) -> list[tuple[bytes, int, int]]:
    return sorted(
        (path, facts.st_size, facts.st_mtime_ns)
        for path, facts in walk(top, caches)
        if path != b".git" and not holds_blob(top / os.fsdecode(path), facts, blobs.get(path))
    )


def _names(files: list[tuple[bytes, int, int]]) -> list[str]:
    """A repository inside is named once. What is near the top comes first, so no large folder hides the rest."""
    paths = [path for path, _, _ in files]
    nested = sorted({path.partition(b"/.git/")[0] + b"/" for path in (p + b"/" for p in paths) if b"/.git/" in path})
    plain = sorted((path for path in paths if not path.startswith(tuple(nested))), key=lambda path: path.count(b"/"))
    return [*(f"{shown_path(path)} (a repository, with all its files)" for path in nested), *map(shown_path, plain)]
