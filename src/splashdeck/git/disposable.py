"""A checkout for code that is not trusted. Whatever runs in it, git never reads anything there again.

Changes are found by each file's status, files come back by way of a folder of our own, and what runs there gets a
repository of its own to ask, with none of the user's settings.
"""

import contextlib
import filecmp
import os
import shutil
import stat
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from splashdeck.git.command import Git
from splashdeck.git.diffs import shown_path, tree_changes
from splashdeck.git.layout import git_folders
from splashdeck.git.modes import SUBMODULE
from splashdeck.git.worktrees import add_worktree, remove_worktree, write_files
from splashdeck.system.files import changed_ns, has_link_at, remove_tree
from splashdeck.system.processes import Supervisor
from splashdeck.system.spellings import GIT_CORE, git_bytes
from splashdeck.system.threads import whole

_CHECKOUT, _OWNER, _STAGING = "checkout", "repository", "staging"
_BEARING_ON_OTHERS = {".gitattributes", ".gitmodules", ".lfsconfig"}
_COARSEST_CLOCK = 2

_Stamp = tuple[int, int, int, int, int]


@dataclass
class _Part:
    """The repository, or one of its submodules."""

    prefix: str
    git: Git
    own: Path
    common: Path
    head: str
    files: list[str]
    pointers: list[str]


class Disposable:
    def __init__(self, git: Git, supervisor: Supervisor, area: Path) -> None:
        """`git` is at the top of the user's checkout. All of `area` is ours, and `discard` removes it."""
        self.git = git
        self._supervisor = supervisor
        self.area = area
        self.root = area / _CHECKOUT
        self.files: set[str] = set()
        self.folders: set[str] = set()
        self._parts: list[_Part] = []
        self._stamps: dict[str, _Stamp | None] = {}
        self._folder_mode = 0

    @property
    def repository(self) -> Path:
        """The user's `.git` folder."""
        return self._parts[0].common

    @property
    def inside(self) -> Git:
        """Only for use before anything has run here."""
        return self._parts[0].git.at(self.root).setting(GIT_WORK_TREE=str(self.root))

    async def make(self, commit: str) -> None:
        self.area.mkdir(mode=0o700)
        (self.area / _OWNER).write_bytes(bytes(self.git.folder))
        await add_worktree(self.git, self._supervisor, self.root, commit, None)
        await self._add_part("")
        self._folder_mode = self.root.stat().st_mode
        self._take_stock()
        await whole(self._stamp, self.files)

    async def move_to(self, commit: str) -> bool:
        """Become as a new checkout of `commit`, with nothing left of what ran here. False if only a new one will do."""
        top = self._parts[0]
        changes = await tree_changes(self.git, top.head, commit)
        if any(SUBMODULE in (c.mode, c.old_mode) or Path(c.path).name in _BEARING_ON_OTHERS for c in changes):
            return False
        if changes:
            await top.git.raw("-c", "core.sparseCheckout=false", "read-tree", "--reset", commit)
            top.files, top.pointers = await _listing(top.git)
            self._take_stock()
        top.head = commit
        for change in changes:
            self._stamps.pop(os.fsdecode(change.raw_path), None)
        if not await whole(self._remove_strays):
            return False
        await self.undo_rewrites()
        return True

    async def undo_rewrites(self) -> tuple[str, ...]:
        """The tree's files that now differ. They are put back."""
        if not (touched := await whole(self._touched)):
            return ()
        for part in self._parts:
            if names := [name for name in part.files if part.prefix + name in touched]:
                (staging := self.area / _STAGING / part.prefix).mkdir(parents=True, exist_ok=True)
                await write_files(part.git.at(staging).setting(GIT_WORK_TREE=str(staging)), self._supervisor, names)
        return tuple(shown_path(os.fsencode(name)) for name in sorted(await whole(self._put_back, touched)))

    async def give_repository(self, seen_at: Callable[[Path], Path], ignored: Iterable[str]) -> None:
        """Let git work inside, with history, branches and tags. `seen_at` says where a folder can be read there."""
        for part in self._parts:
            kinds = ("refs/heads", "refs/remotes", "refs/tags")
            refs = (await part.git.raw("for-each-ref", "--format=%(objectname) %(refname)", *kinds)).splitlines(True)
            shown = b"".join(line for line in refs if b" refs/heads/splashdeck/" not in line)
            folder = self.root / part.prefix / ".git"
            remove(folder)
            _write_repository(folder, part, shown, seen_at(part.common / "objects"), () if part.prefix else ignored)

    async def _add_part(self, prefix: str) -> None:
        inside = self.git.at(self.root / prefix)
        own, common = await git_folders(inside)
        git = self.git.at(self.area).setting(GIT_DIR=str(own), GIT_WORK_TREE=str(self.area))
        part = _Part(prefix, git, own, common, await git.text("rev-parse", "HEAD"), *await _listing(git))
        self._parts.append(part)
        for pointer in part.pointers:
            if (self.root / prefix / pointer / ".git").exists():
                await self._add_part(f"{prefix}{pointer}/")

    def _take_stock(self) -> None:
        self.files = {part.prefix + name for part in self._parts for name in part.files}
        self.folders = {"", *(part.prefix + name for part in self._parts for name in part.pointers)}
        for name in (*self.files, *self.folders):
            while (name := name.rpartition("/")[0]) not in self.folders:
                self.folders.add(name)

    def _stamp(self, names: Iterable[str]) -> None:
        stamps = {name: _stamp_of(f"{self.root}/{name}") for name in names}
        self._stamps |= stamps
        # Where the file system counts whole seconds, a change in this same second would leave no mark.
        if (newest := max((stamp[0] for stamp in stamps.values() if stamp), default=1)) % 10**9 == 0:
            time.sleep(min(max(newest / 10**9 + _COARSEST_CLOCK - time.time(), 0), _COARSEST_CLOCK))

    def _mend_folders(self) -> None:
        """Parents come first, so that no later step passes through a link."""
        for name in sorted(self.folders):
            folder, mode = self.root / name, 0
            with contextlib.suppress(FileNotFoundError):
                mode = folder.lstat().st_mode
            if not stat.S_ISDIR(mode):
                folder.unlink(missing_ok=True)
                folder.mkdir()
            if mode != self._folder_mode:
                folder.chmod(stat.S_IMODE(self._folder_mode))

    def _touched(self) -> set[str]:
        self._mend_folders()
        root, stamps = str(self.root), self._stamps
        return {name for name in self.files if name not in stamps or stamps[name] != _stamp_of(f"{root}/{name}")}

    def _put_back(self, names: set[str]) -> list[str]:
        staging, differing = self.area / _STAGING, []
        # Links go last: where case is ignored, one may take the place of a folder.
        for name in sorted(names, key=lambda name: has_link_at(staging / name)):
            if not _is_same(staging / name, self.root / name):
                differing.append(name)
            remove(self.root / name)
            with contextlib.suppress(FileNotFoundError):
                (staging / name).rename(self.root / name)
        remove_tree(staging)
        self._stamp(names)
        return differing

    def _remove_strays(self) -> bool:
        self._mend_folders()
        known = self.files | self.folders
        for folder in self.folders:
            for name in os.listdir(f"{self.root}/{folder}"):  # noqa: PTH208 - thousands of paths cost time
                if (f"{folder}/{name}" if folder else name) not in known:
                    remove(stray := self.root / folder / name)
                    if os.path.lexists(stray):
                        return False
        return True


async def discard(area: Path, git: Git) -> None:
    """Remove a `Disposable`, also one that a killed daemon left. Only the environment of `git` matters."""
    with contextlib.suppress(OSError):
        await remove_worktree(git.at(os.fsdecode((area / _OWNER).read_bytes())), area / _CHECKOUT)
    await whole(remove_tree, area)


def remove(path: Path) -> None:
    """Whatever it is, following no link."""
    if has_link_at(path) or not path.is_dir():
        path.unlink(missing_ok=True)
    else:
        remove_tree(path)


async def _listing(git: Git) -> tuple[list[str], list[str]]:
    """The files in the index, and the submodules."""
    lines = (await git.text("ls-files", "--stage", "-z")).split("\0")[:-1]
    files, pointers = list[str](), list[str]()
    for line in lines:
        (pointers if line.startswith(SUBMODULE) else files).append(line.partition("\t")[2])
    return files, pointers


def _stamp_of(path: str) -> _Stamp | None:
    """No program can set the time of change back."""
    try:
        facts = os.lstat(path)
    except OSError:
        return None
    return changed_ns(path, facts), facts.st_mtime_ns, facts.st_ino, facts.st_size, facts.st_mode


def _is_same(wanted: Path, found: Path) -> bool:
    try:
        modes = wanted.lstat().st_mode, found.lstat().st_mode
        if stat.S_IFMT(modes[0]) != stat.S_IFMT(modes[1]):
            return False
        if stat.S_ISLNK(modes[0]):
            return wanted.readlink() == found.readlink()
        return not (modes[0] ^ modes[1]) & stat.S_IXUSR and filecmp.cmp(wanted, found, shallow=False)
    except OSError:
        return False


def _write_repository(folder: Path, part: _Part, refs: bytes, objects: Path, ignored: Iterable[str]) -> None:
    for name in ("objects/info", "refs", "info"):
        (folder / name).mkdir(parents=True)
    long_ids = "repositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n" if len(part.head) == 64 else ""
    (folder / "config").write_bytes(f"[core]\nbare = false\n{GIT_CORE}{long_ids}".encode())
    (folder / "HEAD").write_bytes(f"{part.head}\n".encode())
    (folder / "packed-refs").write_bytes(refs)
    (folder / "objects/info/alternates").write_bytes(git_bytes(objects) + b"\n")
    copied = {name: part.common / name for name in ("shallow", "info/exclude")}
    for name, source in (copied | {index.name: index for index in part.own.glob("*index*")}).items():
        if source.is_file():
            shutil.copyfile(source, folder / name)
    with (folder / "info/exclude").open("ab") as exclude:
        exclude.writelines(os.fsencode(f"\n/{name}") for name in ignored)
