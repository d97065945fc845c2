"""Differences between trees. Names come only from NUL-separated output, never from git's quoted form."""

import itertools
import os
from collections.abc import Iterator
from dataclasses import dataclass

from splashdeck.git.command import Git
from splashdeck.git.modes import NO_MODE
from splashdeck.git.stand_ins import size_stood_for
from splashdeck.model.base import new_id
from splashdeck.model.diffs import FileDiff, FileStatus

LARGEST_TEXT = "8m"
"""A larger file is listed as binary."""


_COMPARE = (
    *("-c", f"core.bigFileThreshold={LARGEST_TEXT}", "-c", "diff.suppressBlankEmpty=false"),
    *("diff-tree", "-r", "--ignore-submodules=none", "--find-renames"),
)
_STATUSES: dict[str, FileStatus] = {"A": "added", "D": "deleted", "R": "renamed"}


@dataclass(frozen=True)
class TreeChange:
    letter: str
    raw_path: bytes
    raw_old_path: bytes
    old_mode: str
    mode: str
    old_id: str
    id: str

    @property
    def path(self) -> str:
        return shown_path(self.raw_path)

    @property
    def is_new(self) -> bool:
        return self.letter == "A"

    @property
    def is_left_out(self) -> bool:
        return any(size_stood_for(id) is not None for id in (self.old_id, self.id))


def shown_path(path: bytes) -> str:
    return path.decode(errors="backslashreplace")


async def tree_changes(git: Git, old: str, new: str, *options: str) -> list[TreeChange]:
    output = await git.raw("diff-tree", "-r", "-z", "--raw", "--ignore-submodules=none", *options, old, new)
    return list(_parse_raw(iter(output.split(b"\0")[:-1])))


async def file_counts(git: Git, old: str, new: str) -> list[FileDiff]:
    """Like `file_diffs`, with no patches."""
    fields = (await _without_index(git).raw(*_COMPARE, "-z", "--raw", "--numstat", old, new)).split(b"\0")[:-1]
    changes = list(_parse_raw(iter(fields)))
    counts = itertools.islice(fields, sum(3 if change.letter == "R" else 2 for change in changes), None)
    files = []
    for change in changes:
        added, removed, name = next(counts).split(b"\t", 2)
        if not name:
            next(counts), next(counts)  # the two names of a rename
        binary = added == b"-"
        files.append(_file_diff(change, "", *((0, 0) if binary else (int(added), int(removed))), binary=binary))
    return files


async def file_diffs(git: Git, old: str, new: str, *paths: bytes) -> list[FileDiff]:
    """Of all files, or of those at and below `paths`."""
    git = _without_index(git).setting(GIT_LITERAL_PATHSPECS="1")
    ends = (old, new, "--", *map(os.fsdecode, paths))
    changes = _parse_raw(iter((await git.raw(*_COMPARE, "-z", "--raw", *ends)).split(b"\0")[:-1]))
    output = await git.raw(*_COMPARE, "--patch", *ends)
    # Every line of content has a prefix, so only a header can begin like this. Patches come in the list's order.
    patches = iter((b"\n" + output.removesuffix(b"\n")).split(b"\ndiff --git ")[1:])
    # A change of type, as from a file to a link, is printed as a removal and an addition.
    return [_patched(change, [next(patches) for _ in range(2 if change.letter == "T" else 1)]) for change in changes]


def _without_index(git: Git) -> Git:
    # Given an index, git reads the working files in place of blobs, and an agent may be rewriting them.
    return git.setting(GIT_INDEX_FILE=str(git.folder / f"no-index-{new_id()}"))


def _parse_raw(fields: Iterator[bytes]) -> Iterator[TreeChange]:
    for header in itertools.takewhile(lambda field: field.startswith(b":"), fields):
        old_mode, mode, old_id, id, status = header.decode().removeprefix(":").split()
        old_path = next(fields)
        path = next(fields) if status[0] == "R" else old_path
        yield TreeChange(status[0], path, old_path, old_mode, mode, old_id, id)


def _patched(change: TreeChange, patches: list[bytes]) -> FileDiff:
    parts = [patch.partition(b"\n@@") for patch in patches]
    hunks = b"".join(b"@@" + body + b"\n" for _, found, body in parts if found).decode(errors="replace")
    binary = any(b"\nBinary files " in header for header, _, _ in parts)
    return _file_diff(change, hunks, hunks.count("\n+"), hunks.count("\n-"), binary=binary)


def _file_diff(change: TreeChange, patch: str, added: int, removed: int, *, binary: bool) -> FileDiff:
    status = _STATUSES.get(change.letter, "modified")
    id = f"{change.old_mode}{change.old_id[-16:]}{change.mode}{change.id[-16:]}"
    if change.is_left_out:
        return FileDiff(change.path, status, "", left_out=True, id=id)
    return FileDiff(
        path=change.path,
        status=status,
        patch=patch,
        added=added,
        removed=removed,
        old_path=shown_path(change.raw_old_path) if change.letter == "R" else None,
        old_mode=None if change.old_mode == NO_MODE else change.old_mode,
        mode=None if change.mode == NO_MODE else change.mode,
        binary=binary,
        id=id,
    )
