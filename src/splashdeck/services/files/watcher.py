"""Watches one folder's tree, and the state of its repository, for as long as anyone listens."""

import asyncio
import contextlib
import os
from collections.abc import Awaitable, Callable, Iterable
from pathlib import Path

from splashdeck.git.command import Git
from splashdeck.git.layout import git_folders
from splashdeck.git.listing import is_heap
from splashdeck.git.repository import top_of
from splashdeck.model.problems import DeckError, Problem
from splashdeck.services.files.ignoring import ignored_among
from splashdeck.services.files.notifiers import Notifier, notifier_for
from splashdeck.system.files import has_link_at, is_linked
from splashdeck.system.spellings import slashed

MOST_FOLDERS = 20_000
_MOST_PATHS = 100
_REMEMBERED_PATHS = 5000
_QUIET_SECONDS = 0.1
_LONGEST_BURST = 10
"""In spells of `_QUIET_SECONDS`."""
_HINT = "The view is still refreshed after each of the agent's tools, and when you return to this window."

Listener = Callable[[tuple[Path, ...]], None]
"""Takes what changed. With no paths, anything may have."""


class Watcher:
    def __init__(self, root: Path, never: Path, git: Callable[[Path], Awaitable[Git]]) -> None:
        """`never` is our own data folder, whose writes would set it off."""
        self.listeners: set[Listener] = set()
        self.blind_spot: Problem | None = None
        self.ready = asyncio.Event()
        self._root, self._never = root, never
        self._folders: set[Path] = set()
        self._git_files: set[Path] = set()
        self._git_refs: list[Path] = []
        self._by_git = True
        """False where an outer repository ignores the whole folder, and so tells nothing about its parts."""
        self._changed: dict[Path, bool] = {}
        self._lost = False
        self._stirred = asyncio.Event()
        self._task = asyncio.create_task(self._run(git))

    def close(self) -> None:
        self._task.cancel()
        self.ready.set()

    async def _run(self, git_at: Callable[[Path], Awaitable[Git]]) -> None:
        try:
            git = await git_at(self._root)
            while self._root.is_dir():
                await self._watch(git)
            self._fall_short("it is gone")
        except OSError as error:
            self._fall_short(error.strerror or str(error))
        except DeckError as error:
            self._fall_short(error.problem.message.removesuffix("."))
        self._announce()

    async def _watch(self, git: Git) -> None:
        """Returns when it must start afresh."""
        self._folders, self._changed, self._lost, self.blind_spot = set(), {}, False, None
        await self._find_repository(git)
        git_folders = {path.parent for path in self._git_files}
        with contextlib.closing(notifier_for([self._root, *git_folders], self._hear)) as notifier:
            # A folder in which a process still stands does not report its own removal, but its parent does.
            await asyncio.to_thread(self._add, notifier, [*git_folders, self._root.parent])
            await self._cover(notifier, git, [*self._git_refs, self._root])
            self._announce()
            while True:
                changed = await self._next_burst()
                if self._lost or changed.get(self._root) or any(map(self._moves_the_bounds, changed)):
                    return
                await self._take_in(notifier, git, changed)

    async def _find_repository(self, git: Git) -> None:
        self._git_files, self._git_refs = set(), []
        with contextlib.suppress(DeckError):
            if top := await top_of(git):
                place = [] if top == self._root else [slashed(os.path.relpath(self._root, top))]
                self._by_git = not await ignored_among(git.at(top), place)
                # A worktree has its own HEAD and index, and shares the branches.
                own, shared = await git_folders(git)
                self._git_files = {own / "HEAD", own / "index", shared / "packed-refs", shared / "refs/remotes"}
                self._git_refs = [shared / "refs/heads", shared / "refs/remotes"]

    def _moves_the_bounds(self, path: Path) -> bool:
        return path.name == ".gitignore" or (path == self._root / ".git" and not self._git_files)

    def _is_ref(self, path: Path) -> bool:
        return any(path.is_relative_to(refs) for refs in self._git_refs)

    def _hear(self, path: Path | None, came_or_went: bool) -> None:
        if path is None or len(self._changed) >= _REMEMBERED_PATHS:
            self._lost = True
        elif self._matters(path):
            self._changed[path] = came_or_went or self._changed.get(path, False)
        else:
            return
        self._stirred.set()

    def _matters(self, path: Path) -> bool:
        if path in self._git_files:
            return True
        if self._is_ref(path):
            return path.suffix != ".lock"
        if not path.is_relative_to(self._root):
            return False
        if self._moves_the_bounds(path):
            return True
        in_git = path.name == ".git" or any(path.parent == file.parent for file in self._git_files)
        return not in_git and path != self._never and not path.name.startswith("splashdeck-index-")

    async def _next_burst(self) -> dict[Path, bool]:
        await self._stirred.wait()
        for _ in range(_LONGEST_BURST):
            self._stirred.clear()
            await asyncio.sleep(_QUIET_SECONDS)
            if not self._stirred.is_set():
                break
        changed, self._changed = self._changed, {}
        return changed

    async def _take_in(self, notifier: Notifier, git: Git, changed: dict[Path, bool]) -> None:
        moved, before = {path for path, came_or_went in changed.items() if came_or_went}, self.blind_spot
        came = await asyncio.to_thread(self._drop, notifier, moved)
        await self._cover(notifier, git, await self._unignored(git, came))
        in_git = any(path in self._git_files or self._is_ref(path) for path in changed)
        if in_git or len(changed) > _MOST_PATHS or self.blind_spot != before:
            self._tell(())
        # An ignored file shows in the tree, but a log that is written all day must not keep everything refreshing.
        elif paths := (*moved, *await self._unignored(git, changed.keys() - moved)):
            self._tell(tuple(sorted(paths)))

    async def _cover(self, notifier: Notifier, git: Git, level: list[Path]) -> None:
        """A folder is watched before it is listed, so nothing can appear unseen in between."""
        while level:
            if len(level) > (room := MOST_FOLDERS - len(self._folders)):
                self._fall_short(f"it holds more than {MOST_FOLDERS:,} folders")
            level = await self._unignored(git, await asyncio.to_thread(self._add, notifier, level[: max(room, 0)]))

    def _add(self, notifier: Notifier, folders: Iterable[Path]) -> list[Path]:
        """Returns the folders inside them."""
        inside = []
        for folder in folders:
            try:
                notifier.add(folder)
                self._folders.add(folder)
                with os.scandir(folder) as entries:
                    inside += [Path(entry) for entry in entries if not is_linked(entry) and entry.is_dir()]
            except (FileNotFoundError, NotADirectoryError, PermissionError):
                continue
            except OSError as error:
                self._fall_short(error.strerror or str(error))
                return []
        return [path for path in inside if path.name != ".git" and self._matters(path)]

    def _drop(self, notifier: Notifier, moved: set[Path]) -> list[Path]:
        """Let go of whatever was at these paths. Returns the folders that are there now."""
        if gone := tuple(f"{path}{os.sep}" for path in moved & self._folders):
            for folder in [folder for folder in self._folders if f"{folder}{os.sep}".startswith(gone)]:
                notifier.drop(folder)
                self._folders.remove(folder)
        return [path for path in moved if os.path.isdir(path) and not has_link_at(path)]  # noqa: PTH112 - never raises

    async def _unignored(self, git: Git, paths: Iterable[Path]) -> list[Path]:
        prefix, refs = os.path.join(self._root, ""), tuple(map(str, self._git_refs))  # noqa: PTH118 - ends in one /
        names = {path: "" if str(path).startswith(refs) else slashed(str(path).removeprefix(prefix)) for path in paths}
        asked = list(filter(None, names.values()))
        ignored = await ignored_among(git, asked) if self._by_git else set(filter(is_heap, asked))
        return [path for path, name in names.items() if name not in ignored]

    def _fall_short(self, reason: str) -> None:
        self.blind_spot = Problem("blocked", f"Changes in {self._root} may go unnoticed: {reason}.", _HINT)

    def _announce(self) -> None:
        if self.ready.is_set():
            self._tell(())
        self.ready.set()

    def _tell(self, paths: tuple[Path, ...]) -> None:
        for listener in tuple(self.listeners):
            listener(paths)
