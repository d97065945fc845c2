"""Storing what an agent has replayed: all of it, with its place in the search index, or nothing."""

import sqlite3
from collections.abc import Sequence

from splashdeck.model.attachments import Attachment
from splashdeck.model.sessions import Session
from splashdeck.model.transcript import Entry
from splashdeck.store import index
from splashdeck.store.database import Database
from splashdeck.store.store import Written, insert_attachment, insert_entry, insert_session


def save_copy(
    database: Database,
    session: str,
    entries: Sequence[Entry],
    images: Sequence[tuple[Attachment, bytes]],
    *,
    new: Session | None = None,
) -> Written:
    def save(db: sqlite3.Connection) -> None:
        if new:
            insert_session(db, new)
        for attachment, data in images:
            insert_attachment(db, session, attachment, data, masked=False)
        for entry in entries:
            insert_entry(db, session, entry)
        index.add(db, session, [entry.id for entry in entries], {entry.id: entry for entry in entries})

    return database.write(save)
