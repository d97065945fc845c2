"""One connection on one thread. Work runs in the order asked, so a read sees every earlier write.

That holds on a full disk too, where changes are owed until there is room for them.
"""

import asyncio
import contextlib
import logging
import os
import sqlite3
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import psutil

from splashdeck.model.problems import DeckError, failed
from splashdeck.store import index
from splashdeck.store.upgrading import upgrade
from splashdeck.system.paths import open_private
from splashdeck.system.space import explained

T = TypeVar("T")
Change = Callable[[sqlite3.Connection], object]

BUSY_SECONDS = 60
RETRY_SECONDS = 1.0
_NETWORK_FILE_SYSTEMS = ("nfs", "cifs", "smb", "afp", "9p", "fuse.sshfs", "ceph", "fuse.glusterfs", "lustre", "afs")

_log = logging.getLogger(__name__)


class Unsaved(DeckError):
    """The disk did not take a change."""


def saved_later() -> contextlib.AbstractContextManager[None]:
    """Around the record of what has happened already, which a full disk must not turn into a failure."""
    return contextlib.suppress(Unsaved)


def as_json(record: object) -> str:
    return msgspec.json.encode(record).decode()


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
        self._owed: dict[Hashable, Change] = {}
        """In order. Only the store's thread changes it."""
        self._retry: asyncio.TimerHandle | None = None
        self._tending = True
        self._thread.submit(self._tend)

    @property
    def is_behind(self) -> bool:
        """Whether changes wait for room on the disk."""
        return bool(self._owed)

    async def read(self, query: Callable[[sqlite3.Connection], T]) -> T:
        def with_what_is_owed(db: sqlite3.Connection) -> T:
            if not self._owed:
                return query(db)
            db.execute("PRAGMA cache_spill = OFF")
            try:
                self._begin(db)
                return query(db)
            finally:
                db.rollback()
                db.execute("PRAGMA cache_spill = ON")

        return await self.run(with_what_is_owed)

    async def records(self, kind: Any, query: str, *values: object) -> list[Any]:
        """Of a query that gives one column of JSON."""
        decode = msgspec.json.Decoder(kind).decode
        return await self.read(lambda db: [decode(body) for (body,) in db.execute(query, values)])

    async def first(self, kind: Any, query: str, *values: object) -> T | None:
        return next(iter(await self.records(kind, query, *values)), None)

    async def run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """For work that makes its own transactions, as the index does."""
        return await asyncio.wrap_future(self._thread.submit(self._guarded, work))

    def write(self, change: Change) -> asyncio.Future[None]:
        """Queue one transaction. It runs, and a failure is logged, whether or not the result is awaited."""
        return self._queue(lambda: self._commit(change))

    def keep(self, change: Change, name: Hashable = None) -> asyncio.Future[None]:
        """As `write`, for a change that holds in memory already. If it is `Unsaved`, it is made once there is room.

        One with a `name` writes all that an earlier one of that name did, so a long wait takes no more memory.
        """

        def commit() -> None:
            try:
                self._commit(change)
            except Unsaved:
                # The first of a name keeps its place, since what follows may need its row.
                key = object() if name is None else (name, (name, False) in self._owed)
                self._owed.pop(key, None)
                self._owed[key] = change
                raise

        return self._queue(commit)

    async def caught_up(self) -> None:
        """Before a client is told that something is stored, where another command made it."""
        await self.write(lambda db: None)

    async def erased(self) -> None:
        """Returns once no word of a deleted entry or session is left in the file."""
        while await self.run(index.erase):
            pass

    async def close(self) -> None:
        self._closing = True
        if self._retry:
            self._retry.cancel()
        try:
            await self.run(lambda db: self._commit(lambda db: None) if self._owed else None)
        except DeckError as error:
            _log.error("The last changes are lost: %s", error)
        await self.run(lambda db: db.close())
        self._thread.shutdown(wait=False)

    def _queue(self, commit: Callable[[], None]) -> asyncio.Future[None]:
        done = asyncio.shield(queued := asyncio.wrap_future(self._thread.submit(commit)))
        queued.add_done_callback(self._written)
        done.add_done_callback(lambda _: done.cancelled() or done.exception())
        return done

    def _commit(self, change: Change) -> None:
        def transaction(db: sqlite3.Connection) -> None:
            with db:
                self._begin(db)
                change(db)
            self._owed.clear()
            if not (self._tending or self._closing) and index.holds_deleted(db):
                self._tending = True
                self._thread.submit(self._tend)

        self._guarded(transaction)

    def _begin(self, db: sqlite3.Connection) -> None:
        """A transaction that holds what is owed."""
        # Taking the lock first waits for another writer. Upgrading from a read would fail at once.
        db.execute("BEGIN IMMEDIATE")
        for key, change in self._owed.items():
            try:
                change(db)
            except sqlite3.OperationalError:
                raise
            except Exception as error:
                # It met the full disk before it could fail by itself, and would now fail every later write.
                _log.error("A write failed: %r", error)
                del self._owed[key]
                db.rollback()
                self._begin(db)
                return

    def _written(self, done: asyncio.Future[None]) -> None:
        if (error := done.exception()) and not (self._retry and isinstance(error, Unsaved)):
            _log.error("A write failed: %s", error)
        if self._retry:
            self._retry.cancel()
        is_due = self._owed and not self._closing
        self._retry = done.get_loop().call_later(RETRY_SECONDS, self.write, lambda db: None) if is_due else None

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
        other = failed(f"Cannot use {self.path}: {error}.", "Check the free disk space, and what else has it open.")
        if self.path and getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            return Unsaved(explained(other.problem, [self.path.parent]))
        return other
