"""Reads hits from the index: the newest session first, and in each the title and then the newest entry."""

import contextlib
import heapq
import itertools
import sqlite3
from collections.abc import Collection, Generator
from typing import NamedTuple

from splashdeck.model.library import Hit
from splashdeck.model.sessions import Session
from splashdeck.model.transcript import Message
from splashdeck.store import index
from splashdeck.store.database import as_json
from splashdeck.store.index import SLOTS
from splashdeck.store.words import Query

PAGE_HITS = 50
PAGE_SESSIONS = 20
_NAMED_SESSIONS = 150
"""Up to so many, the index itself skips to the sessions that a filter allows."""


class Matches(NamedTuple):
    hits: dict[str, list[Hit]]
    more: dict[str, int]
    """For a session with further hits, the number that they come before."""
    before: int | None
    """The same for the next page."""
    behind: bool


def search(
    db: sqlite3.Connection, query: Query, among: Collection[str] | None, before: int | None, each: int | None
) -> Matches:
    """With `each`, no more hits than that of one session."""
    # Reading the few that are still growing costs far less than indexing them again for each search.
    unindexed = index.few_waiting(db)
    found = Matches({}, {}, None, unindexed is None and index.catch_up(db))
    last, count, full = 0, 0, None
    with contextlib.closing(_candidates(db, query, among, before, unindexed or [])) as candidates:
        for document in candidates:
            number, slot = divmod(document, SLOTS)
            if number == full:
                continue
            [session] = db.execute("SELECT session FROM session_numbers WHERE number = ?", (number,)).fetchone()
            if (hit := _hit(db, query, session, (slot + 1) % SLOTS)) is None:
                continue
            if each is None and count == PAGE_HITS:
                return found._replace(before=last)
            if session not in found.hits and len(found.hits) == PAGE_SESSIONS:
                return found._replace(before=last - last % SLOTS)
            hits = found.hits.setdefault(session, [])
            if len(hits) == each:
                found.more[session], full = last, number
            else:
                hits.append(hit)
                last, count = document, count + 1
    return found


def _candidates(
    db: sqlite3.Connection, query: Query, among: Collection[str] | None, before: int | None, unindexed: list[int]
) -> Generator[int, None, None]:
    expression, low, high, allowed = query.expression(), 0, before or 2**62, None
    if among is not None:
        numbered = "SELECT number FROM json_each(?) CROSS JOIN session_numbers ON session = value"
        numbers = [number for (number,) in db.execute(numbered, (as_json(list(among)),))] or [0]
        low, high, allowed = min(numbers) * SLOTS, min(high, (max(numbers) + 1) * SLOTS), str(numbers)
        unindexed = [document for document in unindexed if document // SLOTS in numbers]
        if len(numbers) <= _NAMED_SESSIONS:
            expression += f" AND ({' OR '.join(map(index.session_term, numbers))})"
    statement = """
        SELECT rowid FROM search WHERE search MATCH ?1 AND rowid >= ?2 AND rowid < ?3
        AND (?4 IS NULL OR rowid / ?5 IN (SELECT value FROM json_each(?4))) ORDER BY rowid DESC"""
    with contextlib.closing(db.execute(statement, (expression, low, high, allowed, SLOTS))) as rows:
        unindexed = sorted((document for document in unindexed if document < high), reverse=True)
        merged = heapq.merge((document for (document,) in rows), unindexed, reverse=True)
        yield from (document for document, _ in itertools.groupby(merged))


def _hit(db: sqlite3.Connection, query: Query, session: str, entry: int) -> Hit | None:
    document = index.load(db, session, entry)
    if (parts := query.snippet(index.text_of(document))) is None:
        return None
    if isinstance(document, Session):
        return Hit(None, "session", parts)
    return Hit(entry, document.role if isinstance(document, Message) else str(document.__struct_config__.tag), parts)
