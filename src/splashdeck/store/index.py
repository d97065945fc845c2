"""Keeps the search index in step with the entries and the titles.

Triggers note in `unindexed` whatever is written, in the same transaction, so a crash hides nothing. A document is an
entry, or as entry 0 a session's title and folders. Its number puts those of one session side by side.
"""

import sqlite3
import time
from collections.abc import Mapping, Sequence

import msgspec

from splashdeck.model.library import searched_text
from splashdeck.model.sessions import Session
from splashdeck.model.transcript import Entry
from splashdeck.store.words import terms
from splashdeck.system.display import without_colours

Document = Session | Entry

SLOTS = 2**32
"""The numbers that each session has. Its title takes the last."""
END_CHARS = 2_000_000
"""Of a text more than twice as long, this much of each end is searched."""
_SLICE_SECONDS = 0.05
_BATCH = 100
_FEW = 200
_MERGED_PAGES = 200
# Each full merge adds two levels to the index, and an older SQLite calls one of more than 2,000 corrupt.
_MERGES_BEFORE_REBUILD = 400

_decode_entry = msgspec.json.Decoder(Entry).decode


def session_term(number: int) -> str:
    """No text gives this term, since folding takes the circle away."""
    return f"Ⓢ{number}"


def text_of(document: Document) -> str:
    text = searched_text(document)
    return without_colours(text if len(text) <= 2 * END_CHARS else f"{text[:END_CHARS]}\n{text[-END_CHARS:]}")


def load(db: sqlite3.Connection, session: str, entry: int) -> Document:
    if entry == 0:
        [body] = db.execute("SELECT body FROM sessions WHERE id = ?", (session,)).fetchone()
        return msgspec.json.decode(body, type=Session)
    [body] = db.execute("SELECT body FROM entries WHERE session = ? AND id = ?", (session, entry)).fetchone()
    document: Entry = _decode_entry(body)
    return document


def add(db: sqlite3.Connection, session: str, entries: Sequence[int], at_hand: Mapping[int, Document]) -> None:
    """Index these as they are stored. `at_hand` saves reading some of them."""
    if not entries:
        return
    db.execute("INSERT OR IGNORE INTO session_numbers (session) VALUES (?)", (session,))
    [number] = db.execute("SELECT number FROM session_numbers WHERE session = ?", (session,)).fetchone()
    db.executemany("DELETE FROM unindexed WHERE session = ? AND entry = ?", ((session, entry) for entry in entries))
    # FTS5 writes a segment each time that a number is lower than the one before.
    for slot, entry in sorted(((entry - 1) % SLOTS, entry) for entry in entries):
        words = " ".join((session_term(number), *terms(text_of(at_hand.get(entry) or load(db, session, entry)))))
        db.execute("INSERT OR REPLACE INTO search (rowid, words) VALUES (?, ?)", (number * SLOTS + slot, words))


def waiting(db: sqlite3.Connection, session: str, most: int) -> list[int]:
    query = "SELECT entry FROM unindexed WHERE session = ? ORDER BY entry DESC LIMIT ?"
    return [entry for (entry,) in db.execute(query, (session, most))]


def few_waiting(db: sqlite3.Connection) -> list[int] | None:
    """The numbers of all documents that are not indexed as they stand, unless there are many, or one has none yet."""
    query = "SELECT number, entry FROM unindexed LEFT JOIN session_numbers USING (session) LIMIT ?"
    rows = db.execute(query, (_FEW + 1,)).fetchall()
    if len(rows) > _FEW or any(number is None for number, _ in rows):
        return None
    return [number * SLOTS + (entry - 1) % SLOTS for number, entry in rows]


def is_behind(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM unindexed").fetchone() is not None


def catch_up(db: sqlite3.Connection) -> bool:
    """Index for a moment, and say whether more is left."""
    if not is_behind(db):
        return False
    db.execute("BEGIN IMMEDIATE")
    with db:
        deadline = time.monotonic() + _SLICE_SECONDS
        while time.monotonic() < deadline and (row := db.execute("SELECT session FROM unindexed").fetchone()):
            query = "SELECT entry FROM unindexed WHERE session = ? ORDER BY entry LIMIT ?"
            add(db, row[0], [entry for (entry,) in db.execute(query, (row[0], _BATCH))], {})
    return is_behind(db)


def holds_deleted(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM erasure WHERE stage != 'done'").fetchone() is not None


def erase(db: sqlite3.Connection) -> bool:
    """Work for a moment at taking deleted words out of the file, and say whether more is left.

    FTS5 keeps a deleted word until all its segments are merged, and the log keeps old pages until it is emptied.
    """
    if not holds_deleted(db):
        return False
    merge = "INSERT INTO search (search, rank) VALUES ('merge', ?)"
    db.execute("BEGIN IMMEDIATE")
    with db:
        stage, merges = db.execute("SELECT stage, merges FROM erasure").fetchone()
        if stage == "wanted" and merges >= _MERGES_BEFORE_REBUILD:
            db.execute("INSERT INTO search (search) VALUES ('rebuild')")
            db.execute("UPDATE erasure SET stage = 'merging', merges = 0")
        elif stage == "wanted":
            db.execute(merge, (-_MERGED_PAGES,))
            db.execute("UPDATE erasure SET stage = 'merging', merges = merges + 1")
        else:
            before = db.total_changes
            db.execute(merge, (_MERGED_PAGES,))
            if db.total_changes - before < 2:
                db.execute("UPDATE erasure SET stage = 'done'")
    if holds_deleted(db):
        return True
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
    return False
