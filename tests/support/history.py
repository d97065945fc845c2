"""Stored sessions, written straight into a world's database before its daemon starts."""

from datetime import timedelta

from msgspec.structs import replace

from splashdeck.model.base import now
from splashdeck.model.sessions import Project, Session
from splashdeck.store.database import Database
from splashdeck.store.store import Store


def session_id(number):
    return f"{number:010x}"


async def write_history(world, count, entries_of, fields_of=lambda number: {}, projects=1):
    """Session 0 is the oldest. The first project is the world's repository."""
    world.data.prepare()
    store = Store(Database(world.data.database))
    await store.database.read(lambda db: db.execute("PRAGMA synchronous = OFF"))
    folders = [world.repo, *(world.root / f"project{number}" for number in range(1, projects))]
    for number, folder in enumerate(folders):
        folder.mkdir(exist_ok=True)
        await store.save_project(Project(f"p{number}", folder.name, str(folder), None))
    for number in range(count):
        id, at, project = session_id(number), now() - timedelta(hours=count - number), number % projects
        session = Session(id, f"p{project}", "fake", "fake", f"Session {number}", str(folders[project]), at, at)
        saved = store.save_session(replace(session, **fields_of(number)))
        if entries := entries_of(number):
            saved = store.save_entries(id, entries)
        if number % 20 == 0:
            await saved
    await store.database.close()
