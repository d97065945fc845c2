"""SQLite's own limit on pages fails a write as a full disk does. `tests/soak/` fills real ones."""

import asyncio

import pytest

from splashdeck.store import database as module
from splashdeck.store.database import Database, Unsaved

LARGE = "x" * 100_000


@pytest.fixture
async def database(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "RETRY_SECONDS", 0.01)
    database = Database(tmp_path / "deck.db")
    await database.write(lambda db: db.execute("CREATE TABLE notes (name PRIMARY KEY, text)"))
    await limit(database, 1)
    yield database
    await database.close()


def limit(database, pages):
    return database.run(lambda db: db.execute(f"PRAGMA max_page_count = {pages}").fetchall())


def note(name, text, log):
    def change(db):
        db.execute("INSERT OR REPLACE INTO notes VALUES (?, ?)", (name, text + LARGE))
        log.append(text)

    return change


async def test_what_holds_in_memory_is_stored_in_order_once_there_is_room_and_nothing_else_is(database):
    made = []
    writes = [database.keep(note("a", f"a{number}", made), "a") for number in range(50)]
    writes += [database.keep(note("b", "b", made)), database.write(note("c", "c", made))]
    writes += [database.keep(note("a", "last", made), "a")]
    assert {type(error) for error in await asyncio.gather(*writes, return_exceptions=True)} == {Unsaved}

    await limit(database, 10_000)
    async with asyncio.timeout(60):
        while database.is_behind:
            await asyncio.sleep(0.01)
    assert made == ["a0", "b", "last"]
    rows = await database.run(lambda db: db.execute("SELECT name, rtrim(text, 'x') FROM notes ORDER BY 1").fetchall())
    assert rows == [("a", "last"), ("b", "b")]


async def test_a_faulty_change_that_waited_for_room_takes_no_other_with_it(database):
    def faulty(db):
        db.execute("INSERT INTO notes VALUES ('half', ''), ('made', '')")
        db.execute("INSERT INTO notes VALUES ('a', '')")

    writes = [database.keep(change) for change in (note("a", "a", []), faulty, note("b", "b", []))]
    assert {type(error) for error in await asyncio.gather(*writes, return_exceptions=True)} == {Unsaved}
    await limit(database, 10_000)
    await database.write(note("c", "c", []))
    assert await database.records(str, "SELECT json_quote(name) FROM notes ORDER BY 1") == ["a", "b", "c"]
