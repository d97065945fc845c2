"""One connection on one thread. Work runs in the order asked, so a read sees every earlier write."""

import asyncio
import logging
import os
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import psutil

from splashdeck.model.problems import DeckError, failed
from splashdeck.store import index
from splashdeck.store.upgrading import upgrade
from splashdeck.system.paths import open_private

T = TypeVar("T")

BUSY_SECONDS = 60
_NETWORK_FILE_SYSTEMS = ("nfs", "cifs", "smb", "afp", "9p", "fuse.sshfs", "ceph", "fuse.glusterfs", "lustre", "afs")

_log = logging.getLogger(__name__)


def is_on_network(path: Path) -> bool:
    mounts = [mount for mount in psutil.disk_partitions(all=True) if path.is_relative_to(mount.mountpoint)]
    nearest = max(reversed(mounts), key=lambda mount: len(mount.mountpoint), default=None)
    return nearest is not None and nearest.fstype.startswith(_NETWORK_FILE_SYSTEMS)


class Database:
    def __init__(self, path: Path | None) -> None:
        """Without a path, everything is held in memory."""
        self.path = path
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="store")
        if path and not path.exists():
            # SQLite gives its journal the mode of this file.
            os.close(open_private(path, os.O_RDWR))
        try:
            self._db = sqlite3.connect(
                path or ":memory:", timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
            self._db.execute("PRAGMA secure_delete = ON")
            if path is None:
                self._db.execute("PRAGMA temp_store = MEMORY")
            upgrade(self._db, path)
            # WAL needs shared memory, which a network file system cannot promise.
            wanted = "DELETE" if path and is_on_network(path) else "WAL"
            self.journal_mode: str = self._db.execute(f"PRAGMA journal_mode = {wanted}").fetchone()[0]
        except sqlite3.Error as error:
            raise self._error(error) from None
        self._closing = False
        self._tending = True
        self._thread.submit(self._tend)

    async def read(self, query: Callable[[sqlite3.Connection], T]) -> T:
        return await asyncio.wrap_future(self._thread.submit(self._guarded, query))

    def write(self, change: Callable[[sqlite3.Connection], object]) -> asyncio.Future[None]:
        """Queue one transaction. It runs, and a failure is logged, whether or not the result is awaited."""

        def transaction(db: sqlite3.Connection) -> None:
            # Taking the lock first waits for another writer. Upgrading from a read would fail at once.
            db.execute("BEGIN IMMEDIATE")
            with db:
                change(db)
            if not (self._tending or self._closing) and index.holds_deleted(db):
                self._tending = True
                self._thread.submit(self._tend)

        queued = asyncio.wrap_future(self._thread.submit(self._guarded, transaction))
        done = asyncio.shield(queued)
        done.add_done_callback(_log_failure)
        return done

    async def erased(self) -> None:
        """Returns once no word of a deleted entry or session is left in the file."""
        while await self.read(index.erase):
            pass

    async def close(self) -> None:
        self._closing = True
        await self.read(lambda db: db.close())
        self._thread.shutdown()

    def _tend(self) -> None:
        """The index's upkeep, a slice at a time, behind whatever else has been asked. The next start resumes it."""
        try:
            self._tending = not self._closing and (self._guarded(index.erase) or self._guarded(index.catch_up))
        except DeckError as error:
            self._tending = False
            _log.error("The search index could not be updated: %s", error)
        if self._tending:
            self._thread.submit(self._tend)

    def _guarded(self, work: Callable[[sqlite3.Connection], T]) -> T:
        try:
            return work(self._db)
        except sqlite3.Error as error:
            raise self._error(error) from None

    def _error(self, error: sqlite3.Error) -> DeckError:
        if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            hint = "It has been left as it is. Restore it from a backup, or move it away to start with no history."
            return failed(f"{self.path} is damaged: {error}.", hint)
        return failed(f"Cannot use {self.path}: {error}.", "Check the free disk space, and what else has it open.")


def _log_failure(done: asyncio.Future[None]) -> None:
    if not done.cancelled() and (error := done.exception()):
        _log.error("A write failed: %s", error)
