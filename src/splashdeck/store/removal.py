"""Taking a session out of the database, so that none of it can be read from the file afterwards."""

import asyncio
import sqlite3

from splashdeck.store.database import Database
from splashdeck.store.upgrading import drop_backup_with

_TASKS = "SELECT id FROM tasks WHERE json_extract(body, '$.session') = ?"
_STATEMENTS = (
    "DELETE FROM entries WHERE session = ?",
    "DELETE FROM sessions WHERE id = ?",
    f"DELETE FROM evidence WHERE task IN ({_TASKS})",
    f"DELETE FROM plans WHERE id IN ({_TASKS})",
    "DELETE FROM plans WHERE json_extract(body, '$.design') = ? AND json_extract(body, '$.terms') IS NULL",
    f"DELETE FROM tasks WHERE id IN ({_TASKS})",
    "DELETE FROM delegations WHERE json_extract(body, '$.session') = ?",
    "DELETE FROM attachments WHERE session = ?",
    "DELETE FROM cursors WHERE session = ?",
    "DELETE FROM prompts WHERE session = ?",
)


async def stored_size(database: Database, session: str) -> tuple[int, int]:
    """The number of its entries, and their bytes with those of its attachments."""
    query = """
        SELECT count(*), total(length(CAST(body AS BLOB)))
            + (SELECT total(length(data)) FROM attachments WHERE session = ?1)
        FROM entries WHERE session = ?1"""
    entries, size = await database.read(lambda db: db.execute(query, (session,)).fetchone())
    return entries, int(size)


async def remove_session(database: Database, session: str) -> None:
    def remove(db: sqlite3.Connection) -> None:
        for statement in _STATEMENTS:
            db.execute(statement, (session,))

    await database.write(remove)
    await database.erased()
    if database.path:
        await asyncio.to_thread(drop_backup_with, session, database.path)
