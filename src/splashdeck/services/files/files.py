"""Browsing, reading and watching the files of sessions."""

import asyncio
import contextlib
import functools
import itertools
import os
import stat
from collections.abc import Callable
from pathlib import Path

from splashdeck.api.commands.files import FileContent, FolderEntry, Listing
from splashdeck.api.events import FilesChanged
from splashdeck.git.command import Git
from splashdeck.git.listing import paths_in
from splashdeck.model.problems import DeckError, Problem
from splashdeck.model.sessions import Session
from splashdeck.services.core import Core
from splashdeck.services.files.confinement import confined, opened, roots_of, scanned, shown
from splashdeck.services.files.finding import ranked
from splashdeck.services.files.ignoring import ignored_among
from splashdeck.services.files.reading import LISTED_ENTRIES, content_of, entries_of, image_address, order_of
from splashdeck.services.files.watcher import Watcher
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.workspace import require_active

_MOST_FOUND = 500
_INDEX_SECONDS = 5
"""One list of a session's files serves the keystrokes of this long."""


class Files:
    def __init__(self, core: Core, sessions: Sessions) -> None:
        self._core = core
        self._sessions = sessions
        self._indexes: dict[str, asyncio.Task[list[str]]] = {}
        self._watchers: dict[Path, Watcher] = {}

    async def listing(self, id: str, path: str, caller: CallerEnv) -> Listing:
        session = self._active(id)

        def scan() -> tuple[Path, list[tuple[str, bool, bool]]]:
            with scanned(session, self._core.data, path) as entries:
                return confined(session, self._core.data, path), entries_of(entries)

        def describe(name: str, is_folder: bool, link: bool) -> FolderEntry:
            is_folder = is_folder or (link and stat.S_ISDIR(self._mode(session, str(folder / name))))
            return FolderEntry(self._shown(name), is_folder, link, name in ignored)

        folder, found = await asyncio.to_thread(scan)
        ignored = await ignored_among(await self._git(session, caller, folder), [name for name, _, _ in found])
        described = itertools.starmap(describe, found[:LISTED_ENTRIES])
        entries = await asyncio.to_thread(lambda: sorted(described, key=lambda one: order_of(one.name, one.folder)))
        return Listing(tuple(entries), clipped=len(found) > LISTED_ENTRIES)

    async def read(self, id: str, path: str) -> FileContent:
        def read(session: Session) -> FileContent:
            with opened(session, self._core.data, path) as descriptor:
                return content_of(descriptor, self._core.redactor)

        return await asyncio.to_thread(read, self._active(id))

    async def image(self, id: str, path: str) -> str:
        def read(session: Session) -> str:
            with opened(session, self._core.data, path) as descriptor:
                return image_address(descriptor, path)

        return await asyncio.to_thread(read, self._active(id))

    async def find(self, id: str, query: str, limit: int, caller: CallerEnv) -> tuple[str, ...]:
        session = self._active(id)
        if session.id not in self._indexes:
            self._indexes[session.id] = self._core.background.start(self._index(session, caller))
        paths = await asyncio.shield(self._indexes[session.id])
        readable = (self._shown(path) for path in ranked(paths, query) if stat.S_ISREG(self._mode(session, path)))
        return await asyncio.to_thread(tuple, itertools.islice(readable, min(max(limit, 0), _MOST_FOUND)))

    def watch(self, id: str, send: Callable[[FilesChanged], None], caller: CallerEnv) -> Callable[[], None]:
        """Until the returned function is called. All who watch a folder share one watcher."""
        session = self._active(id)
        roots = set(roots_of(session))

        def tell(paths: tuple[Path, ...]) -> None:
            self._indexes.pop(session.id, None)
            names = (
                path.relative_to(session.folder) if path.is_relative_to(session.folder) else path for path in paths
            )
            send(FilesChanged(session.id, tuple(map(self._shown, names))))

        def end() -> None:
            for root in roots:
                self._watchers[root].listeners.remove(tell)
                if not self._watchers[root].listeners:
                    self._watchers.pop(root).close()

        for root in roots:
            if root not in self._watchers:
                self._watchers[root] = Watcher(
                    root, self._core.data.root, functools.partial(self._git, session, caller)
                )
            self._watchers[root].listeners.add(tell)
        return end

    async def blind_spot(self, id: str) -> Problem | None:
        """Waits until the session's watchers are in place."""
        for watcher in filter(None, map(self._watchers.get, roots_of(self._active(id)))):
            await watcher.ready.wait()
            if watcher.blind_spot:
                return self._core.redactor.record(watcher.blind_spot)
        return None

    def _active(self, id: str) -> Session:
        require_active(session := self._sessions.find(id))
        return session

    async def _index(self, session: Session, caller: CallerEnv) -> list[str]:
        try:
            paths = await paths_in(await self._git(session, caller, Path(session.folder)))
            for folder in map(Path, session.extra_folders):
                if not folder.is_relative_to(session.folder):
                    paths += [f"{folder}/{path}" for path in await paths_in(await self._git(session, caller, folder))]
            return paths
        finally:
            asyncio.get_running_loop().call_later(_INDEX_SECONDS, self._indexes.pop, session.id, None)

    async def _git(self, session: Session, caller: CallerEnv, folder: Path) -> Git:
        return (await self._core.environments.of(caller, session.id, session.project)).git(folder)

    def _mode(self, session: Session, path: str) -> int:
        """Zero for what is not there, or is not the session's to see."""
        with contextlib.suppress(DeckError, OSError):
            return os.lstat(confined(session, self._core.data, path)).st_mode
        return 0

    def _shown(self, path: Path | str) -> str:
        return self._core.redactor.text(shown(path))
