"""Differences between trees. Names come only from NUL-separated output, never from git's quoted form."""

from collections.abc import Iterator
from dataclasses import dataclass

from splashdeck.git.command import Git
from splashdeck.model.base import new_id
from splashdeck.model.diffs import FileDiff, FileStatus

LARGEST_TEXT = "8m"
"""A larger file is listed as binary."""

_NO_MODE = "000000"
_STATUSES: dict[str, FileStatus] = {"A": "added", "D": "deleted", "R": "renamed"}


@dataclass(frozen=True)
class TreeChange:
    letter: str
    raw_path: bytes
    raw_old_path: bytes
    old_mode: str
    mode: str
    old_id: str

    @property
    def path(self) -> str:
        return shown_path(self.raw_path)

    @property
    def is_new(self) -> bool:
        return self.letter == "A"


def shown_path(path: bytes) -> str:
    return path.decode(errors="backslashreplace")


async def tree_changes(git: Git, old: str, new: str, *options: str) -> list[TreeChange]:
    output = await git.raw("diff-tree", "-r", "-z", "--raw", "--ignore-submodules=none", *options, old, new)
    return list(_parse_raw(iter(output.split(b"\0")[:-1])))


async def file_diffs(git: Git, old: str, new: str) -> list[FileDiff]:
    # Given an index, git reads the working files in place of blobs, and an agent may be rewriting them.
    git = git.setting(GIT_INDEX_FILE=str(git.folder / f"no-index-{new_id()}"))
    changes = await tree_changes(git, old, new, "--find-renames")
    output = await git.raw(
        *("-c", f"core.bigFileThreshold={LARGEST_TEXT}", "-c", "diff.suppressBlankEmpty=false"),
        *("diff-tree", "-r", "--patch", "--ignore-submodules=none", "--find-renames", old, new),
    )
    # Every line of content has a prefix, so only a header can begin like this. Patches come in the list's order.
    patches = iter((b"\n" + output.removesuffix(b"\n")).split(b"\ndiff --git ")[1:])
    # A change of type, as from a file to a link, is printed as a removal and an addition.
    return [_file_diff(change, [next(patches) for _ in range(2 if change.letter == "T" else 1)]) for change in changes]


def _parse_raw(fields: Iterator[bytes]) -> Iterator[TreeChange]:
    for header in fields:
        old_mode, mode, old_id, _, status = header.decode().removeprefix(":").split()
        old_path = next(fields)
        yield TreeChange(status[0], next(fields) if status[0] == "R" else old_path, old_path, old_mode, mode, old_id)


def _file_diff(change: TreeChange, patches: list[bytes]) -> FileDiff:
    parts = [patch.partition(b"\n@@") for patch in patches]
    hunks = b"".join(b"@@" + body + b"\n" for _, found, body in parts if found).decode(errors="replace")
    return FileDiff(
        path=change.path,
        status=_STATUSES.get(change.letter, "modified"),
        patch=hunks,
        added=hunks.count("\n+"),
        removed=hunks.count("\n-"),
        old_path=shown_path(change.raw_old_path) if change.letter == "R" else None,
        old_mode=None if change.old_mode == _NO_MODE else change.old_mode,
        mode=None if change.mode == _NO_MODE else change.mode,
        binary=any(b"\nBinary files " in header for header, _, _ in parts),
    )
