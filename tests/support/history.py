"""Stored sessions, written straight into a world's database before its daemon starts."""

import asyncio
import contextlib
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import msgspec
from msgspec.structs import replace

from splashdeck.model.base import now
from splashdeck.model.sessions import Project, Session
from splashdeck.store import index
from splashdeck.store.database import Database

BATCH = 500


def session_id(number):
    return f"{number:010x}"


def as_json(record):
    return msgspec.json.encode(record).decode()


def write_history(world, count, entries_of, fields_of, projects=1):
    """Session 0 is the oldest. The first project is the world's repository."""
    world.data.prepare()
    # Playwright may hold this thread's event loop.
    with ThreadPoolExecutor() as thread:
        thread.submit(asyncio.run, Database(world.data.database).close()).result()
    folders = [world.repo, *(world.root / f"project{number}" for number in range(1, projects))]

    def documents_of(number):
        at, project = now() - timedelta(hours=count - number), number % projects
        made = Session(
            session_id(number), f"p{project}", "fake", "fake", f"Session {number}", str(folders[project]), at, at
        )
        return {0: replace(made, **fields_of(number))} | {entry.id: entry for entry in entries_of(number)}

    with contextlib.closing(sqlite3.connect(world.data.database)) as db:
        db.execute("PRAGMA synchronous = OFF")
        for number, folder in enumerate(folders):
            folder.mkdir(exist_ok=True)
            project = Project(f"p{number}", folder.name, str(folder), None)
            db.execute("INSERT INTO projects VALUES (?, ?)", (project.id, as_json(project)))
        for first in range(0, count, BATCH):
            batch = {session_id(number): documents_of(number) for number in range(first, min(first + BATCH, count))}
            sessions = [(id, as_json(documents[0])) for id, documents in batch.items()]
            entries = [
                (id, n, as_json(entry)) for id, documents in batch.items() for n, entry in documents.items() if n
            ]
            with db:
                db.executemany("INSERT INTO sessions (id, body) VALUES (?, ?)", sessions)
                db.executemany("INSERT INTO entries VALUES (?, ?, 0, NULL, ?)", entries)
                for id, documents in batch.items():
                    index.add(db, id, list(documents), documents)
