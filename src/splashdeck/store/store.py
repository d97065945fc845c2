"""Records in and out of the database. Whatever arrives here is already redacted."""

import asyncio
import sqlite3
from collections.abc import Callable, Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from splashdeck.model.attachments import Attachment
from splashdeck.model.controls import Controls
from splashdeck.model.evidence import Evidence
from splashdeck.model.sessions import Project, Session
from splashdeck.model.tasks import Task
from splashdeck.model.transcript import PAGE_ENTRIES, Entry, Message, TurnEnd, is_unsettled, preview
from splashdeck.store import index
from splashdeck.store.database import Database, as_json

Written = asyncio.Future[None]

_RECALLED = 200
_LONGEST_RECALLED = 50_000
_STREAMS = 4
"""Messages that may be growing at once."""


class StoredAttachment(NamedTuple):
    session: str
    attachment: Attachment
    masked: bool
    data: bytes


def _growing(saved: Sequence[Entry]) -> set[int]:
    """Those likely to be saved again. They are indexed by the first save that leaves them alone."""
    if saved and isinstance(saved[-1], TurnEnd):
        return set()
    streams = {entry.id for entry in saved[-_STREAMS:] if isinstance(entry, Message) and entry.role != "user"}
    return streams | {entry.id for entry in saved if is_unsettled(entry)}


def insert_entry(db: sqlite3.Connection, session: str, entry: Entry) -> None:
    short = preview(entry)
    row = (session, entry.id, is_unsettled(entry), None if short is entry else as_json(short), as_json(entry))
    db.execute("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?)", row)
    if isinstance(entry, Message) and entry.role == "user":
        db.execute("INSERT OR IGNORE INTO prompts VALUES (?, ?)", (session, entry.id))


def insert_session(db: sqlite3.Connection, session: Session) -> None:
    statement = "INSERT INTO sessions (id, body) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET body = excluded.body"
    db.execute(statement, (session.id, as_json(session)))
    if db.execute("SELECT 1 FROM unindexed WHERE session = ? AND entry = 0", (session.id,)).fetchone():
        index.add(db, session.id, [0], {0: session})


def insert_attachment(
    db: sqlite3.Connection, session: str, attachment: Attachment, data: bytes, *, masked: bool
) -> None:
    row = (attachment.id, session, as_json(attachment), masked, data)
    db.execute("INSERT OR IGNORE INTO attachments VALUES (?, ?, ?, ?, ?)", row)


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database

    def _keep(self, id: str, statement: str, *values: object) -> Written:
        return self.database.keep(lambda db: db.execute(statement, values), (statement, id))

    async def projects(self) -> list[Project]:
        return await self.database.records(Project, "SELECT body FROM projects ORDER BY rowid")

    def save_project(self, project: Project) -> Written:
        statement = "INSERT INTO projects VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET body = excluded.body"
        return self._keep(project.id, statement, project.id, as_json(project))

    async def sessions(self) -> list[Session]:
        return await self.database.records(Session, "SELECT body FROM sessions")

    def save_session(self, session: Session) -> Written:
        return self.database.keep(lambda db: insert_session(db, session), ("session", session.id))

    async def controls(self, session: str) -> Controls:
        return await self.database.first(Controls, "SELECT controls FROM sessions WHERE id = ?", session) or Controls()

    def save_controls(self, session: str, controls: Controls) -> Written:
        return self._keep(session, "UPDATE sessions SET controls = ? WHERE id = ?", as_json(controls), session)

    def save_entries(self, session: str, entries: Sequence[Entry]) -> Written:
        def save(db: sqlite3.Connection) -> None:
            for entry in entries:
                insert_entry(db, session, entry)
            growing = _growing(entries)
            ready = [id for id in index.waiting(db, session, len(entries) + 2 * _STREAMS) if id not in growing]
            index.add(db, session, ready, {entry.id: entry for entry in entries})

        return self.database.keep(save, (session, *(entry.id for entry in entries)))

    async def page(self, session: str, before: int | None = None) -> list[Entry]:
        """The previews of the entries just before an id, or of the newest."""
        query = "SELECT coalesce(preview, body) FROM entries WHERE session = ? AND id < ? ORDER BY id DESC LIMIT ?"
        bound = str(2**62 if before is None else before)  # as text, since a client's number may not fit in 64 bits
        return (await self.database.records(Entry, query, session, bound, PAGE_ENTRIES))[::-1]

    async def entry(self, session: str, entry: int) -> Entry | None:
        query = "SELECT body FROM entries WHERE session = ? AND id = ?"
        return await self.database.first(Entry, query, session, str(entry))

    async def whole(self, session: str, after: int) -> list[Entry]:
        """A page of the entries after an id, with nothing clipped."""
        query = "SELECT body FROM entries WHERE session = ? AND id > ? ORDER BY id LIMIT ?"
        return await self.database.records(Entry, query, session, after, PAGE_ENTRIES)

    async def unsettled(self, session: str) -> list[Entry]:
        return await self.database.records(Entry, "SELECT body FROM entries WHERE session = ? AND unsettled", session)

    async def last_entry_id(self, session: str) -> int:
        query = "SELECT coalesce(max(id), 0) FROM entries WHERE session = ?"
        return await self.database.read(lambda db: int(db.execute(query, (session,)).fetchone()[0]))

    async def prompts(self, session: str, others: Sequence[str]) -> list[str]:
        """The newest that a person wrote, in a session and then in others."""
        query = """
            SELECT body FROM (
                SELECT session, entry, rowid AS age FROM prompts WHERE session IN (SELECT value FROM json_each(?2))
                ORDER BY session = ?1 DESC, age DESC LIMIT ?3
            ) AS newest JOIN entries ON entries.session = newest.session AND id = entry
            WHERE length(body) < ?4 ORDER BY newest.session = ?1 DESC, age DESC"""
        found = await self.database.records(Message, query, session, as_json(others), _RECALLED, _LONGEST_RECALLED)
        return [message.text for message in found if message.origin != "splashdeck"]

    async def latest_outcome(self, session: Session) -> list[Entry]:
        """Of the last turn that stands: the agent's last message, and the calls and requests that did not succeed."""
        query = """
            WITH aside AS (
                SELECT json_extract(value, '$.first') AS low, json_extract(value, '$.last') AS high FROM json_each(?2)
            ), turn AS (
                SELECT id, coalesce(preview, body) AS shown FROM entries WHERE session = ?1
                AND NOT EXISTS (SELECT 1 FROM aside WHERE entries.id BETWEEN low AND high) AND id > (
                    SELECT coalesce(max(entry), 0) FROM prompts WHERE session = ?1
                    AND NOT EXISTS (SELECT 1 FROM aside WHERE entry BETWEEN low AND high) AND (
                        SELECT json_extract(body, '$.origin') FROM entries WHERE session = ?1 AND id = entry
                    ) IS NOT 'steer'
                )
            )
            SELECT shown FROM turn
            WHERE json_extract(shown, '$.status') = 'failed' OR json_extract(shown, '$.state') = 'denied' OR id = (
                SELECT max(id) FROM turn WHERE json_extract(shown, '$.role') = 'agent'
                AND trim(json_extract(shown, '$.text'), char(9, 10, 13, 32)) != ''
            ) ORDER BY id"""
        return await self.database.records(Entry, query, session.id, as_json(session.set_aside))

    def save_attachment(self, session: str, attachment: Attachment, data: bytes, *, masked: bool) -> Written:
        return self.database.write(lambda db: insert_attachment(db, session, attachment, data, masked=masked))

    async def attachment(self, id: str) -> StoredAttachment | None:
        query = "SELECT session, body, masked, data FROM attachments WHERE id = ?"
        row = await self.database.read(lambda db: db.execute(query, (id,)).fetchone())
        return StoredAttachment(row[0], msgspec.json.decode(row[1], type=Attachment), row[2], row[3]) if row else None

    async def read_tasks(self, take: Callable[[Task], None]) -> None:
        """Oldest first, and one at a time, so that all are never in memory whole. `take` runs on the store's thread."""

        def read(db: sqlite3.Connection) -> None:
            for (body,) in db.execute("SELECT body FROM tasks ORDER BY rowid"):
                take(msgspec.json.decode(body, type=Task))

        await self.database.read(read)

    async def task(self, id: str) -> Task | None:
        return await self.database.first(Task, "SELECT body FROM tasks WHERE id = ?", id)

    async def task_with_key(self, key: str) -> Task | None:
        return await self.database.first(Task, "SELECT body FROM tasks WHERE key = ?", key)

    async def task_keys(self, prefix: str) -> dict[str, str]:
        query = "SELECT json_array(id, key) FROM tasks WHERE instr(key, ?) = 1"
        return dict(await self.database.records(tuple[str, str], query, prefix))

    def save_task(
        self, task: Task, evidence: Evidence | None = None, key: str | None = None, *, is_abridged: bool = False
    ) -> Written:
        """A task's new state, and the evidence for it, in one transaction. An abridged one keeps the stored output."""

        def save(db: sqlite3.Connection) -> None:
            whole = task
            for (body,) in db.execute("SELECT body FROM tasks WHERE id = ?", (task.id,)) if is_abridged else ():
                whole = replace(task, verification=msgspec.json.decode(body, type=Task).verification)
            statement = "INSERT INTO tasks VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET body = excluded.body"
            db.execute(statement, (task.id, key, as_json(whole)))
            if evidence:
                db.execute("INSERT INTO evidence (task, body) VALUES (?, ?)", (task.id, as_json(evidence)))

        return self.database.keep(save, None if evidence or key or is_abridged else ("task", task.id))

    async def first_evidence(self, task: str) -> Evidence | None:
        query = "SELECT body FROM evidence WHERE task = ? ORDER BY number LIMIT 1"
        return await self.database.first(Evidence, query, task)

    async def evidence(self, task: str) -> list[Evidence]:
        return await self.database.records(Evidence, "SELECT body FROM evidence WHERE task = ? ORDER BY number", task)
