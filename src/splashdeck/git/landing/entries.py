"""What a tree, an index or a folder holds at each path, in one form that can be compared."""

from collections.abc import Mapping
from typing import NamedTuple

from splashdeck.git.blobs import tree_files
from splashdeck.git.command import Git, listed
from splashdeck.git.indexes import OPTIONS, own_index
from splashdeck.git.modes import NO_MODE, SUBMODULE

Entry = str | None
"""A mode and an id, with a space between. None where there is nothing."""

UNMERGED = "unmerged"


class Index(NamedTuple):
    entries: dict[bytes, str]
    skipped: set[bytes]
    """Marked skip-worktree, as by a sparse checkout."""
    assumed: set[bytes]


def is_submodule(entry: Entry) -> bool:
    return entry is not None and entry.startswith(SUBMODULE)


def as_file(entry: Entry) -> Entry:
    """A submodule has no file."""
    return None if is_submodule(entry) else entry


def parents_of(path: bytes) -> list[bytes]:
    """From the top down."""
    parts = path.split(b"/")
    return [b"/".join(parts[:count]) for count in range(1, len(parts))]


async def entries_of(git: Git, tree: str) -> dict[bytes, str]:
    return {path: f"{mode} {id}" for path, (mode, id) in await tree_files(git, tree)}


def differing(one: Mapping[bytes, str], other: Mapping[bytes, str]) -> set[bytes]:
    return {path for path, _ in one.items() ^ other.items()}


async def index_of(git: Git) -> Index:
    index = Index({}, set(), set())
    for line in (await git.raw(*OPTIONS, "ls-files", "--stage", "-v", "-z")).split(b"\0")[:-1]:
        facts, _, path = line.partition(b"\t")
        mark, mode, id, stage = facts.decode().split()
        index.entries[path] = f"{mode} {id}" if stage == "0" else UNMERGED
        if mark in "Ss":
            index.skipped.add(path)
        if mark.islower():
            index.assumed.add(path)
    return index


async def set_entries(git: Git, entries: Mapping[bytes, Entry], like: str) -> None:
    """Write them to git's index, in place of any conflict there. `like` is an id, for its length."""
    gone = f"{NO_MODE} {'0' * len(like)}"
    lines = [(gone, path) for path in entries] + [(entry, path) for path, entry in entries.items() if entry]
    if lines:
        info = listed(f"{entry}\t".encode() + path for entry, path in lines)
        await git.raw(*OPTIONS, "update-index", "--add", "--replace", "-z", "--index-info", stdin=info)


async def tree_with(git: Git, tree: str, entries: Mapping[bytes, Entry]) -> str:
    with own_index(git) as (scratch, _):
        await scratch.raw(*OPTIONS, "read-tree", tree)
        await set_entries(scratch, entries, tree)
        return await scratch.text(*OPTIONS, "write-tree")


async def hashed(git: Git, files: Mapping[bytes, Entry], like: str) -> dict[bytes, str]:
    """The entries that `git add` would make of files, given what they had. It trusts no mark and stores nothing."""
    if not files:
        return {}
    with own_index(git) as (scratch, _):
        await set_entries(scratch, {path: entry for path, entry in files.items() if as_file(entry)}, like)
        adding = ("update-index", "--add", "--remove", "--replace", "--info-only", "-z", "--stdin")
        await scratch.raw(*OPTIONS, *adding, stdin=listed(files))
        return (await index_of(scratch)).entries
