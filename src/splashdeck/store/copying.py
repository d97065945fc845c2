"""Copying a conversation into a new session, which then needs nothing of the old one."""

import hashlib
import sqlite3

import msgspec
from msgspec.structs import replace

from splashdeck.model.attachments import Attachment
from splashdeck.model.sessions import Session
from splashdeck.model.transcript import Entry, Message, Permission, ToolCall, abandoned, is_unsettled
from splashdeck.store import index
from splashdeck.store.database import Database, as_json, saved_later
from splashdeck.store.store import insert_entry

_decode_entry = msgspec.json.Decoder(Entry).decode


async def copy_conversation(database: Database, source: Session, session: Session, *, cursors: bool) -> Session:
    """Store `session` with the standing entries of `source`, in one transaction. They are numbered from 1 again."""
    copy = _Copy(source, session, cursors=cursors)
    await database.write(copy.write)
    with saved_later():
        while await database.run(index.catch_up):
            pass
    return copy.session


class _Copy:
    def __init__(self, source: Session, session: Session, *, cursors: bool) -> None:
        self._cursors = cursors
        self._source = source
        self.session = session
        self._places: dict[int, int] = {}
        self._files: dict[str, Attachment] = {}
        """By the id of the original."""

    def write(self, db: sqlite3.Connection) -> None:
        old, new = self._source.id, self.session.id
        ids = [id for (id,) in db.execute("SELECT id FROM entries WHERE session = ? ORDER BY id", (old,))]
        self._places = {id: place for place, id in enumerate((i for i in ids if not self._source.is_set_aside(i)), 1)}
        self.session = replace(self.session, opening=self._places.get(self._source.opening or 0))
        db.execute("INSERT INTO sessions (id, body) VALUES (?, ?)", (new, as_json(self.session)))
        for id, place in self._places.items():
            [body] = db.execute("SELECT body FROM entries WHERE session = ? AND id = ?", (old, id)).fetchone()
            entry = self._moved(_decode_entry(body))
            insert_entry(db, new, abandoned(entry) if is_unsettled(entry) else entry)
            if self._cursors and isinstance(entry, Message):
                statement = "INSERT INTO cursors SELECT ?, ?, body FROM cursors WHERE session = ? AND entry = ?"
                db.execute(statement, (new, place, old, id))
        for original, file in self._files.items():
            statement = "INSERT INTO attachments SELECT ?, ?, ?, masked, data FROM attachments WHERE id = ?"
            db.execute(statement, (file.id, new, as_json(file), original))

    def _moved(self, entry: Entry) -> Entry:
        if isinstance(entry, Permission):
            entry = replace(entry, tool=self._moved(entry.tool))
        elif isinstance(entry, Message | ToolCall):
            entry = replace(entry, attachments=tuple(map(self._own, entry.attachments)))
        return replace(entry, id=self._places.get(entry.id, 0))

    def _own(self, file: Attachment) -> Attachment:
        id = hashlib.sha256(f"{self.session.id}/{file.id}".encode()).hexdigest()[:24]
        return self._files.setdefault(file.id, replace(file, id=id))
