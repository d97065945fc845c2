"""Brings some paths of a checkout from one state to another, and touches no other.

New files are first written elsewhere, and then renamed into place. So at any moment each is whole, and either as it
was or as it is to be.
"""

import contextlib
import errno
import os
import shutil
import stat
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from splashdeck.git.command import Git, listed
from splashdeck.git.indexes import OPTIONS, own_index
from splashdeck.git.landing.entries import (
    UNMERGED,
    Entry,
    Index,
    as_file,
    hashed,
    index_of,
    is_submodule,
    parents_of,
    set_entries,
)
from splashdeck.git.layout import own_folder
from splashdeck.system.files import has_link_at, replace_file
from splashdeck.system.spellings import git_bytes

PARTIAL = ".splashdeck-partial"

Stamp = tuple[int, ...] | None


class State(NamedTuple):
    file: Entry
    staged: Entry


class Step(NamedTuple):
    path: bytes
    before: State
    after: State

    @property
    def changes_file(self) -> bool:
        return as_file(self.before.file) != as_file(self.after.file)

    def backwards(self) -> "Step":
        return Step(self.path, self.after, self.before)


@dataclass(frozen=True)
class Seen:
    """A checkout's index, and some of its files."""

    top: Path
    index: Index
    files: dict[bytes, str]
    stamps: dict[bytes, Stamp]
    """Taken before the files were read. Whatever the user saves later has another."""

    def state(self, path: bytes) -> State:
        staged = self.index.entries.get(path)
        is_left_out = path in self.index.skipped and not self.stamps[path]
        return State(staged if is_left_out else self.files.get(path), staged)

    def holds(self, path: bytes, file: Entry) -> bool:
        return as_file(self.state(path).file) == as_file(file)

    def to_write(self, steps: Iterable[Step]) -> list[Step]:
        """Those whose file must change, and has not been edited."""
        due = (step for step in steps if step.changes_file and self.holds(step.path, step.before.file))
        return [step for step in due if self.stamps[step.path] or step.path not in self.index.skipped]


async def look(git: Git, paths: Mapping[bytes, Entry], like: str) -> Seen:
    """`paths` come with the entries that they are expected to have."""
    stamps = {path: _stamp(git.folder, path) for path in paths}
    # Where case does not count, the new name of a file finds the old one.
    old = {(path.lower(), stamps[path]) for path, entry in paths.items() if entry and stamps[path]}
    stamps |= {path: None for path, entry in paths.items() if not entry and (path.lower(), stamps[path]) in old}
    files = await hashed(git, {path: entry for path, entry in paths.items() if stamps[path]}, like)
    return Seen(git.folder, await index_of(git), files, stamps)


async def has_changed(git: Git, seen: Seen) -> bool:
    edited = any(stamp and _stamp(seen.top, path) != stamp for path, stamp in seen.stamps.items())
    return edited or await index_of(git) != seen.index


def obstacles(seen: Seen, steps: Sequence[Step]) -> dict[bytes, str]:
    """What of the user's the steps would overwrite or could not get past, and why."""
    found: dict[bytes, str] = {}
    leaving = {step.path for step in steps if step.before.file and not as_file(step.after.file)}
    new = {step.path for step in steps if step.after.staged and not step.before.staged}
    for path, before, after in steps:
        if (staged := seen.index.entries.get(path)) != before.staged:
            found[path] = "has a conflict" if staged == UNMERGED else "has staged changes"
        elif not seen.holds(path, before.file):
            edited = "has uncommitted changes" if seen.stamps[path] else "has been deleted"
            found[path] = edited if before.file else "is not tracked"
        elif after.file:
            found |= dict.fromkeys(_in_the_way(seen.top, path, after.file, leaving), "is not tracked")
    for step in seen.to_write(steps):
        folder = next(folder for folder in (seen.top / os.fsdecode(step.path)).parents if folder.is_dir())
        if not os.access(folder, os.W_OK | os.X_OK):
            found.setdefault(step.path, "is in a folder that cannot be written to")
    # An index cannot hold a file and a folder of one name.
    above, touched = {parent for path in new for parent in parents_of(path)}, {step.path for step in steps}
    for path in seen.index.entries.keys() - touched if new else ():
        if path in above or not new.isdisjoint(parents_of(path)):
            found[path] = "has staged changes"
    return dict(sorted(found.items()))


async def stage(git: Git, steps: Sequence[Step], into: Path, like: str) -> None:
    """Write the steps' files below another folder, with their filters and line ends."""
    files = {step.path: step.after.file for step in steps if as_file(step.after.file)}
    if not files:
        return
    into.mkdir()
    with own_index(git) as (scratch, _):
        await scratch.raw(*OPTIONS, "read-tree", like)
        await set_entries(scratch, files, like)
        if any(step.path.rpartition(b"/")[2] == b".gitattributes" for step in steps):
            # The checkout's own attributes are the old ones, and git would prefer them to the index's.
            scratch = elsewhere(scratch, str(await own_folder(git)), into)
        await scratch.raw(*OPTIONS, "checkout-index", f"--prefix={into}/", "-z", "--stdin", stdin=listed(files))


def elsewhere(git: Git, git_folder: str, files: Path) -> Git:
    return git.at(files).setting(GIT_DIR=git_folder, GIT_WORK_TREE=str(files))


def swap(seen: Seen, steps: Sequence[Step], staged: Path) -> list[bytes]:
    """Put staged files in place, and remove those that go. Gives the paths at which something else had appeared."""
    left = []
    for path, _, after in sorted(steps, key=lambda step: as_file(step.after.file) is not None):
        place = seen.top / os.fsdecode(path)
        if _stamp(seen.top, path) != seen.stamps[path]:
            left.append(path)
        elif not as_file(after.file):
            place.unlink()
        elif _in_the_way(seen.top, path, after.file, set()):
            left.append(path)
        else:
            for folder, _, _ in os.walk(place, topdown=False) if not has_link_at(place) else ():
                Path(folder).rmdir()
            place.parent.mkdir(parents=True, exist_ok=True)
            _rename(staged / os.fsdecode(path), place)
    return left


def mend_folders(top: Path, steps: Sequence[Step]) -> None:
    """As git does: a submodule has a folder, and one that has been emptied goes."""
    for path, before, after in steps:
        with contextlib.suppress(OSError):
            if is_submodule(after.file) and not is_submodule(before.file):
                (top / os.fsdecode(path)).mkdir(parents=True)
            elif before.file and not after.file:
                for folder in reversed([*parents_of(path), *([path] if is_submodule(before.file) else [])]):
                    with contextlib.suppress(FileNotFoundError):
                        (top / os.fsdecode(folder)).rmdir()


async def restage(scratch: Git, index: Index, steps: Sequence[Step], like: str) -> None:
    """Change a copy of the index, where it is as the steps expect. Marks stay."""
    due = {path: after.staged for path, before, after in steps if index.entries.get(path) == before.staged}
    await set_entries(scratch, due, like)
    for flag, marked in (("--skip-worktree", index.skipped), ("--assume-unchanged", index.assumed)):
        if paths := [path for path in marked if due.get(path)]:
            await scratch.raw(*OPTIONS, "update-index", flag, "-z", "--stdin", stdin=listed(paths))
    await scratch.ask(*OPTIONS, "update-index", "-q", "--unmerged", "--ignore-submodules", "--refresh")


def _stamp(top: Path, path: bytes) -> Stamp:
    """None for a folder, and for whatever lies beyond a link."""
    try:
        facts = (top / os.fsdecode(path)).lstat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    if stat.S_ISDIR(facts.st_mode) or any(has_link_at(top / os.fsdecode(parent)) for parent in parents_of(path)):
        return None
    return facts.st_ino, facts.st_mode, facts.st_size, facts.st_mtime_ns


def _in_the_way(top: Path, path: bytes, entry: Entry, leaving: set[bytes]) -> list[bytes]:
    """A file where a folder must be, or the files of a folder where a file must be."""
    for parent in parents_of(path):
        if has_link_at(place := top / os.fsdecode(parent)) or not place.is_dir():
            return [parent] if os.path.lexists(place) and parent not in leaving else []
    if has_link_at(place := top / os.fsdecode(path)) or not place.is_dir() or is_submodule(entry):
        return []
    inside = (git_bytes(file.relative_to(top)) for file in place.rglob("*") if has_link_at(file) or not file.is_dir())
    return [file for file in inside if file not in leaving]


def _rename(source: Path, place: Path) -> None:
    try:
        replace_file(source, place)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        # A linked checkout may be on another disk than its repository.
        (partial := place.with_name(PARTIAL)).unlink(missing_ok=True)
        shutil.copy2(source, partial, follow_symlinks=False)
        replace_file(partial, place)
