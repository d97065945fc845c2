"""Merges that touch no checkout, and the search for conflict markers."""

import os
import re
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from splashdeck.git.command import Git, listed
from splashdeck.git.diffs import shown_path, tree_changes
from splashdeck.git.indexes import OPTIONS, own_index
from splashdeck.git.landing.checkout import elsewhere
from splashdeck.git.landing.entries import Entry, entries_of, parents_of, set_entries, tree_with
from splashdeck.git.layout import own_folder
from splashdeck.git.repository import commit_tree, resolve

_OURS, _THEIRS = "this work (to be landed)", "the branch (moved on)"
_OWN_MARKERS = r"^(<{7,} this work \(to be landed\)|>{7,} the branch \(moved on\))"
_MARKERS = re.compile(rb"^(?=(.*\n(?:(?:<{7,}|>{7,}|\|{7,})(?: .*)?|={7}))\r?$)", re.MULTILINE)
"""Each with the line before it, which tells the underline of a heading."""
_WHOLE = (*OPTIONS, "-c", "core.sparseCheckout=false", "-c", "merge.verbosity=2")


class Merge(NamedTuple):
    tree: str
    """With markers in the files that conflict."""
    conflicts: tuple[bytes, ...]
    told: str
    """What git said of those."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(map(shown_path, self.conflicts))


async def merge(git: Git, base: str, ours: str, theirs: str) -> Merge:
    """Of trees or commits. Git writes just the files that change, to an empty folder."""
    git_folder = str(await own_folder(git))
    with own_index(git) as (own, _), tempfile.TemporaryDirectory(prefix="splashdeck-merge-") as folder:
        labels = {f"GITHEAD_{ours}": _OURS, f"GITHEAD_{theirs}": _THEIRS}
        scratch = elsewhere(own, git_folder, Path(folder)).setting(**labels)
        await scratch.raw(*_WHOLE, "read-tree", ours)
        reply = await scratch.attempt(*(merging := (*_WHOLE, "merge-recursive", base, "--", ours, theirs)))
        conflicts = await _take_in_conflicts(scratch, ours) if reply.code == 1 else ()
        if reply.code and not conflicts:
            raise scratch.error(merging, reply)
        told = [line for line in reply.output.decode(errors="replace").split("\n") if line.startswith("CONFLICT")]
        return Merge(await scratch.text(*_WHOLE, "write-tree"), conflicts, "\n".join(told))


async def carried(git: Git, parent: str, commit: str, tip: str) -> str:
    """`commit`, made again on `tip`, which wins where they conflict. If nothing is left of it, `tip` itself."""
    merged, theirs = await merge(git, parent, commit, tip), await entries_of(git, tip)
    tree = await tree_with(git, merged.tree, {path: theirs.get(path) for path in merged.conflicts})
    if tree == await resolve(git, f"{tip}^{{tree}}"):
        return tip
    return await commit_tree(git, tree, tip, "Uncommitted changes that the work began with\n")


async def with_markers(git: Git, base: str, tree: str, handed: Iterable[tuple[str, Sequence[str]]]) -> list[str]:
    """Files of `tree` with markers of ours. `handed` are those that conflicted, each with the trees that were merged.

    In these any marker counts, beyond what those trees had: a project may well hold markers on purpose.
    """
    found = set()
    for change in await tree_changes(git, base, tree, "--text", f"-G{_OWN_MARKERS}"):
        if re.search(_OWN_MARKERS.encode(), await _text(git, tree, os.fsdecode(change.raw_path)), re.MULTILINE):
            found.add(change.path)
    for path, sides in handed:
        own, *others = [_MARKERS.findall(b"\n" + await _text(git, one, path)) for one in (tree, base, *sides)]
        if len(own) > max(map(len, others)) and set(own).difference(*others):
            found.add(path)
    return sorted(found)


async def _text(git: Git, tree: str, path: str) -> bytes:
    reply = await git.attempt(*(asked := ("cat-file", "blob", f"{tree}:{path}")))
    if reply.code not in (0, 128):
        raise git.error(asked, reply)
    return reply.output


async def _take_in_conflicts(scratch: Git, like: str) -> tuple[bytes, ...]:
    """Give each conflicting path what git wrote for it, or else the version of the side that has one."""
    sides: dict[bytes, Entry] = {}
    folders = set()
    for line in (await scratch.raw(*_WHOLE, "ls-files", "--stage", "-z")).split(b"\0")[:-1]:
        facts, _, path = line.partition(b"\t")
        entry, _, stage = facts.decode().rpartition(" ")
        folders.update(parents_of(path))
        if stage != "0":
            sides[path] = sides.get(path) or (None if stage == "1" else entry)
    await set_entries(scratch, {path: None if path in folders else entry for path, entry in sides.items()}, like)
    # A file that meets a folder is put aside under another name.
    aside = (await scratch.raw(*_WHOLE, "ls-files", "--others", "-z")).split(b"\0")[:-1]
    written = [path for path in sides if (scratch.folder / os.fsdecode(path)).is_file()]
    await scratch.raw(*_WHOLE, "update-index", "--add", "--replace", "-z", "--stdin", stdin=listed([*written, *aside]))
    return tuple(sorted({*sides, *aside}))
