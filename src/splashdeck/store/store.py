"""Records in and out of the database. Whatever arrives here is already redacted."""

import asyncio
import sqlite3
from collections.abc import Sequence
from typing import Any

import msgspec

from splashdeck.model.sessions import Controls, Project, Session
from splashdeck.model.tasks import Evidence, Task
from splashdeck.model.transcript import PAGE_ENTRIES, Entry, is_unsettled, preview
from splashdeck.store.database import Database

Written = asyncio.Future[None]


def _json(record: object) -> str:
    return msgspec.json.encode(record).decode()


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database

    async def _all(self, kind: Any, query: str, *values: object) -> list[Any]:
        decode = msgspec.json.Decoder(kind).decode
        return await self.database.read(lambda db: [decode(body) for (body,) in db.execute(query, values)])

    def _write(self, statement: str, *values: object) -> Written:
        return self.database.write(lambda db: db.execute(statement, values))

    async def projects(self) -> list[Project]:
        return await self._all(Project, "SELECT body FROM projects ORDER BY rowid")

    def save_project(self, project: Project) -> Written:
        statement = "INSERT INTO projects VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET body = excluded.body"
        return self._write(statement, project.id, _json(project))

    async def sessions(self) -> list[Session]:
        return await self._all(Session, "SELECT body FROM sessions")

    def save_session(self, session: Session) -> Written:
        statement = "INSERT INTO sessions (id, body) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET body = excluded.body"
        return self._write(statement, session.id, _json(session))

    async def controls(self, session: str) -> Controls:
        found: list[Controls] = await self._all(Controls, "SELECT controls FROM sessions WHERE id = ?", session)
        return found[0] if found else Controls()

    def save_controls(self, session: str, controls: Controls) -> Written:
        return self._write("UPDATE sessions SET controls = ? WHERE id = ?", _json(controls), session)

    def save_entries(self, session: str, entries: Sequence[Entry]) -> Written:
        def save(db: sqlite3.Connection) -> None:
            for entry in entries:
                short = preview(entry)
                row = (session, entry.id, is_unsettled(entry), None if short is entry else _json(short), _json(entry))
                db.execute("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?)", row)

        return self.database.write(save)

    async def page(self, session: str, before: int | None = None) -> list[Entry]:
        """The previews of the entries just before an id, or of the newest."""
        query = "SELECT coalesce(preview, body) FROM entries WHERE session = ? AND id < ? ORDER BY id DESC LIMIT ?"
        newest = 2**62
        return (await self._all(Entry, query, session, str(newest if before is None else before), PAGE_ENTRIES))[::-1]

    async def entry(self, session: str, entry: int) -> Entry | None:
        found = await self._all(Entry, "SELECT body FROM entries WHERE session = ? AND id = ?", session, str(entry))
        return found[0] if found else None

    async def unsettled(self, session: str) -> list[Entry]:
        return await self._all(Entry, "SELECT body FROM entries WHERE session = ? AND unsettled", session)

    async def last_entry_id(self, session: str) -> int:
        query = "SELECT coalesce(max(id), 0) FROM entries WHERE session = ?"
        return await self.database.read(lambda db: int(db.execute(query, (session,)).fetchone()[0]))

    async def tasks(self) -> list[Task]:
        return await self._all(Task, "SELECT body FROM tasks ORDER BY rowid")

    async def task_with_key(self, key: str) -> Task | None:
        found = await self._all(Task, "SELECT body FROM tasks WHERE key = ?", key)
        return found[0] if found else None

    def save_task(self, task: Task, evidence: Evidence | None = None, key: str | None = None) -> Written:
        """A task's new state, and the evidence for it, in one transaction."""

        def save(db: sqlite3.Connection) -> None:
            statement = "INSERT INTO tasks VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET body = excluded.body"
            db.execute(statement, (task.id, key, _json(task)))
            if evidence:
                db.execute("INSERT INTO evidence (task, body) VALUES (?, ?)", (task.id, _json(evidence)))

        return self.database.write(save)

    async def evidence(self, task: str) -> list[Evidence]:
        return await self._all(Evidence, "SELECT body FROM evidence WHERE task = ? ORDER BY number", task)
