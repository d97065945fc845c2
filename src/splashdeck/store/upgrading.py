"""Bringing a database up to this release, with a copy of it as it was.

A release that did not know a record's field would drop it at its next write. So the file names the latest release that
has opened it, and older ones refuse it even where the tables are the same.
"""

import contextlib
import os
import sqlite3
import time
from pathlib import Path

from splashdeck import __version__
from splashdeck.model.problems import failed, usage
from splashdeck.store.migrations import MIGRATIONS
from splashdeck.system.paths import open_private

BACKUP_DAYS = 30
_FIRST_NAMED = 8
"""The step from which the file names its release."""


def backup_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.backup")


def upgrade(db: sqlite3.Connection, path: Path | None) -> None:
    """All of it, or none."""
    (step,) = db.execute("PRAGMA user_version").fetchone()
    is_named = _FIRST_NAMED <= step <= len(MIGRATIONS)
    release = db.execute("SELECT major, minor FROM release").fetchone() if is_named else (0, 0)
    major, minor = ours = tuple(map(int, __version__.split(".")[:2]))
    if step > len(MIGRATIONS) or release > ours:
        hint = "The file is unchanged. Update Splashdeck"
        if path and backup_of(path).exists():
            # SQLite would play a log that is left into the older file.
            hint += f", or go back to how it was before its last upgrade: delete any {path.name}-wal and -shm, "
            hint += f"and put {backup_of(path)} in its place"
        raise usage(f"{path} was written by a newer Splashdeck than {__version__}.", f"{hint}.")
    if (step, release) == (len(MIGRATIONS), ours):
        if path:
            _drop_old_backup(backup_of(path))
        return
    if path and step:
        _back_up(db, backup_of(path))
    stamp = f"UPDATE release SET major = {major}, minor = {minor}; PRAGMA user_version = {len(MIGRATIONS)}"
    with db:
        db.executescript(";".join(("BEGIN IMMEDIATE", *MIGRATIONS[step:], stamp)))


def drop_backup_with(session: str, path: Path) -> None:
    """Deleting a session promises that no copy is left, so a backup that holds it, or may, goes too."""
    backup = backup_of(path)
    with contextlib.suppress(sqlite3.Error), contextlib.closing(_read_only(backup)) as db:
        if not db.execute("SELECT 1 FROM sessions WHERE id = ?", (session,)).fetchone():
            return
    backup.unlink(missing_ok=True)


def _read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.as_uri()}?mode=ro&immutable=1", uri=True)


def _back_up(db: sqlite3.Connection, backup: Path) -> None:
    partial = backup.with_suffix(".partial")
    try:
        os.close(open_private(partial, os.O_WRONLY | os.O_TRUNC))
        with contextlib.closing(sqlite3.connect(partial)) as copy:
            copy.execute("PRAGMA journal_mode = OFF")
            db.backup(copy)
        partial.replace(backup)
    except (OSError, sqlite3.OperationalError) as error:
        hint = "The database is unchanged. Its folder needs free space for a second file of its size."
        raise failed(f"Cannot write {backup} before the upgrade: {error}.", hint) from None
    finally:
        partial.unlink(missing_ok=True)


def _drop_old_backup(backup: Path) -> None:
    with contextlib.suppress(FileNotFoundError):
        if time.time() - backup.stat().st_mtime > BACKUP_DAYS * 24 * 3600:
            backup.unlink()
