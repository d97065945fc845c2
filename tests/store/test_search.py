import contextlib
import shutil
import sqlite3
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from splashdeck.model.base import now
from splashdeck.model.sessions import Session
from splashdeck.model.transcript import Message, ToolCall, TurnEnd
from splashdeck.store import index
from splashdeck.store.database import Database
from splashdeck.store.migrations import MIGRATIONS
from splashdeck.store.search import search
from splashdeck.store.store import Store
from splashdeck.store.words import Query
from tests.support.history import as_json

TEXTS = {
    "call foo_bar() in src/a.py": ["foo_bar", "FOO_B", "bar", "a.py", ".py", "src/a", "foo_bar()", "a.py foo"],
    "foo bar, a python. C cat": ["bar", "foo bar,", "cat"],
    "Modern C++ is 100% -Wall": ["C++", "c+", "100%", "%", "-wall", "-"],
    'say "this" AND NEAR(that) *': ['"this"', '"', "AND", "NEAR(", "*", "that) and"],
    "Straße in Łódź, İzmir": ["STRASSE", "straß", "lodz", "ŁÓDŹ", "izmir"],
    unicodedata.normalize("NFD", "Crème brûlée"): ["creme", "brûl"],
    "Ὀδυσσεύς и Ёлка": ["ΟΔΥΣΣΕΥΣ", "οδυσ", "елк"],
    "修复数据库连接pool": ["数", "接", "据库", "数据库连", "pool", "接po"],
    "データベースを直す": ["ベ", "ﾍﾞｰｽ", "を直", "す"],
    "x" * 60 + "y": ["x" * 60 + "y"],
}
ABSENT = ["oo", "foo*", "bar_foo", "c++ cat", "数库", "ヘ", "this OR", "NOT", "x" * 60 + "z", "words:cat", "Ⓢ1x"]


def session(id, title="A title"):
    return Session(id, "p", "fake", "Fake", title, "/srv/shop", now(), now())


@pytest.fixture
async def store(tmp_path):
    store = Store(Database(tmp_path / "a.db"))
    await store.save_session(session("s"))
    yield store
    await store.database.close()


async def page(store, typed, among=None, before=None, each=None):
    return await store.database.read(lambda db: search(db, Query(typed), among, before, each))


async def entries(store, typed):
    return [hit.entry for hits in (await page(store, typed)).hits.values() for hit in hits]


async def test_words_match_literally_from_their_start_whatever_the_case_accents_or_script(store):
    texts = list(TEXTS)
    await store.save_entries("s", [Message(n, "user", text) for n, text in enumerate(texts, 1)])
    for typed in [*ABSENT, *(typed for queries in TEXTS.values() for typed in queries)]:
        found = {texts[entry - 1] for entry in await entries(store, typed)}
        assert (typed, found) == (typed, {text for text in texts if typed in TEXTS[text]})


LETTERS = st.text("abÉß数据ベ_.+\"*'\\( \n\u0301\x00", max_size=12)


@settings(max_examples=100)
@given(st.lists(LETTERS, max_size=4), LETTERS, st.integers(0, 11))
def test_the_index_finds_exactly_what_reading_every_text_would(texts, other, cut):
    db = sqlite3.connect(":memory:", isolation_level=None)
    db.executescript(";".join(MIGRATIONS))
    messages = {n: Message(n, "user", text) for n, text in enumerate([other, *texts], 1)}
    index.add(db, "s", list(messages), messages)
    if (query := Query(other[cut // 3 : cut])).words:
        found = {row + 1 - index.SLOTS for (row,) in db.execute("SELECT rowid FROM search(?)", (query.expression(),))}
        assert found >= {n for n, message in messages.items() if query.snippet(message.text)}
    db.close()


async def test_whole_output_is_searched_and_what_was_replaced_is_not(store):
    output = "line\n" * 9000 + "\x1b[31mburied\x1b[0m\n" + "line\n" * 9000
    await store.save_entries("s", [ToolCall(1, status="completed", output="former")])
    await store.save_entries("s", [ToolCall(1, status="completed", output=output)])
    await store.save_session(replace(session("s"), title="Renamed"))
    found = [await entries(store, typed) for typed in ("buried", "former", "renamed shop", "title")]
    assert found == [[1], [], [None], []]


async def test_a_growing_message_is_indexed_once_and_found_after_a_crash(store, tmp_path, monkeypatch):
    indexed, terms = [], index.terms
    monkeypatch.setattr(index, "terms", lambda text: indexed.append(text) or terms(text))
    for n in range(1, 6):
        await store.save_entries("s", [Message(1, "agent", "word " * n + f"last{n}")])
        assert [await entries(store, f"last{m}") for m in (n - 1, n)] == [[], [1]]
    for name in ("a.db", "a.db-wal"):
        shutil.copy(tmp_path / name, tmp_path / name.replace("a", "crashed", 1))
    await store.save_entries("s", [TurnEnd(2, "completed")])
    assert indexed == ["word " * 5 + "last5", ""]
    crashed = Store(Database(tmp_path / "crashed.db"))
    assert await entries(crashed, "last5") == [1]
    await crashed.database.close()


@pytest.mark.parametrize("each", [None, 2])
@pytest.mark.parametrize("allowed", [None, 3, 160])
async def test_pages_hold_every_hit_once_while_more_are_written(store, allowed, each):
    ids = [f"s{n:03}" for n in range(170)]
    for id in ids:
        store.save_entries(id, [Message(n, "user", "needle") for n in (1, 2, 3)])
        store.save_entries(id, [Message(2, "agent", "needle, indexed and now growing")])
    among, before, seen = allowed and ids[5 : 5 + allowed], None, []
    while not seen or before:
        found = await page(store, "nee", among, before, each)
        for id, hits in found.hits.items():
            rest = (await page(store, "nee", [id], found.more[id])).hits[id] if each else []
            seen += [(id, hit.entry) for hit in (*hits, *rest)]
        await store.save_entries(f"new{len(seen)}", [Message(1, "user", "needle")])
        before = found.before
    assert seen == [(id, n) for id in reversed(among or ids) for n in (3, 2, 1)]


@pytest.mark.parametrize("merges", [0, 400])
async def test_deleted_words_leave_no_trace_in_the_file(store, tmp_path, merges):
    def delete(db):
        db.execute("UPDATE erasure SET merges = ?", (merges,))
        db.execute("DELETE FROM entries WHERE session = 'gone'")
        db.execute("DELETE FROM sessions WHERE id = 'gone'")

    def traces():
        data = b"".join(file.read_bytes() for file in tmp_path.iterdir()).lower()
        return [word for word in (b"uokka", b"ombat", b"arwhal") if word in data]

    await store.save_session(session("gone", "Quokka"))
    await store.save_entries("gone", [Message(99, "user", "narwhal")])
    for n in range(1, 40):
        await store.save_entries("s", [Message(n, "user", " ".join(f"kept{n}x{i}" for i in range(3000)))])
        await store.save_entries("gone", [Message(n, "user", f"wombat{n}")])
    assert len(traces()) == 3
    await store.database.write(delete)
    await store.database.erased()
    assert (traces(), await entries(store, "wombat"), await entries(store, "kept7x2999")) == ([], [], [7])
    await store.database.write(lambda db: db.execute("INSERT INTO search (search) VALUES ('integrity-check')"))


async def test_an_old_file_opens_at_once_and_is_indexed_afterwards(tmp_path, monkeypatch):
    with contextlib.closing(sqlite3.connect(tmp_path / "old.db")) as db, db:
        db.executescript(f"{';'.join(MIGRATIONS[:2])}; PRAGMA user_version = 2")
        rows = [(n, as_json(Message(n, "user", f"word{n}."))) for n in range(1, 3001)]
        db.executemany("INSERT INTO entries VALUES ('s', ?, 0, NULL, ?)", rows)
    monkeypatch.setattr(index, "_SLICE_SECONDS", 0.001)
    store = Store(Database(tmp_path / "old.db"))
    assert (await page(store, "word3000.")).behind
    while await store.database.read(index.is_behind):
        pass
    assert await entries(store, "word3000.") == [3000]
    await store.database.close()
