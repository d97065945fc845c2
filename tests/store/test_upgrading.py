import contextlib
import os
import sqlite3
import stat
import time

import pytest

from splashdeck.model.problems import DeckError
from splashdeck.store import upgrading
from splashdeck.store.database import Database
from splashdeck.store.removal import remove_session


def content(path):
    with contextlib.closing(sqlite3.connect(path)) as db:
        return [*db.iterdump(), db.execute("PRAGMA user_version").fetchone()]


def listing(path):
    return sorted(file.name for file in path.parent.iterdir())


@pytest.fixture
async def path(tmp_path):
    database = Database(tmp_path / "a.db")
    await database.write(lambda db: db.execute("INSERT INTO sessions (id, body) VALUES ('old', '{}')"))
    await database.write(lambda db: db.execute("DELETE FROM unindexed"))
    await database.close()
    return tmp_path / "a.db"


async def test_steps_are_applied_all_or_none_after_a_backup_and_the_older_release_refuses_the_result(path, monkeypatch):
    before, released = content(path), upgrading.MIGRATIONS
    await Database(path).close()
    assert listing(path) == ["a.db"]

    monkeypatch.setattr(upgrading, "MIGRATIONS", (*released, "CREATE TABLE extra (a)", "NONSENSE"))
    with pytest.raises(DeckError):
        Database(path)
    assert content(path) == before
    monkeypatch.setattr(upgrading, "MIGRATIONS", (*released, "CREATE TABLE extra (a)"))
    for _ in range(2):
        await Database(path).close()
    backup = upgrading.backup_of(path)
    assert (content(backup), stat.S_IMODE(backup.stat().st_mode)) == (before, 0o600)

    monkeypatch.undo()
    upgraded = content(path)
    with pytest.raises(DeckError, match="newer Splashdeck") as refused:
        Database(path)
    assert (content(path), str(backup) in refused.value.problem.hint) == (upgraded, True)


@pytest.mark.parametrize(("later", "refused"), [("0.9.1", False), ("0.10.0", True), ("1.0.0", True)])
async def test_a_later_release_with_the_same_tables_is_refused_unless_it_only_mends(path, monkeypatch, later, refused):
    for version in ("0.9.0", later):
        monkeypatch.setattr(upgrading, "__version__", version)
        await Database(path).close()
    monkeypatch.setattr(upgrading, "__version__", "0.9.0")
    with pytest.raises(DeckError, match="newer Splashdeck") if refused else contextlib.nullcontext():
        await Database(path).close()


def test_with_no_room_for_a_backup_nothing_is_upgraded(path, monkeypatch):
    def small(name, **options):
        db = connect(name, **options)
        if name.suffix == ".partial":
            db.execute("PRAGMA max_page_count = 2")
        return db

    before, connect = content(path), sqlite3.connect
    monkeypatch.setattr(upgrading, "__version__", "9.0.0")
    monkeypatch.setattr(sqlite3, "connect", small)
    with pytest.raises(DeckError, match=r"before the upgrade: .* full"):
        Database(path)
    assert (content(path), [name for name in listing(path) if name.startswith("a.db.")]) == (before, [])


async def test_a_backup_goes_with_a_session_that_it_holds_or_with_age(path, monkeypatch):
    backup = upgrading.backup_of(path)
    monkeypatch.setattr(upgrading, "__version__", "9.0.0")
    database = Database(path)
    await remove_session(database, "made-since")
    assert backup.exists()
    await remove_session(database, "old")
    await database.close()
    assert listing(path) == ["a.db"]

    monkeypatch.setattr(upgrading, "__version__", "9.1.0")
    await Database(path).close()
    for days, is_kept in ((upgrading.BACKUP_DAYS - 1, True), (upgrading.BACKUP_DAYS + 1, False)):
        os.utime(backup, (then := time.time() - days * 24 * 3600, then))
        await Database(path).close()
        assert backup.exists() == is_kept
