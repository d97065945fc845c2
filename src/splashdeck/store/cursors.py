"""For each prompt, where its agent can be forked just before it."""

import msgspec

from splashdeck.model.memory import Cursor
from splashdeck.store.database import Database
from splashdeck.store.store import Written


def save_cursor(database: Database, session: str, entry: int, cursor: Cursor) -> Written:
    row = (session, entry, msgspec.json.encode(cursor).decode())
    return database.keep(lambda db: db.execute("INSERT OR REPLACE INTO cursors VALUES (?, ?, ?)", row))


async def cursor_before(database: Database, session: str, entry: int) -> Cursor | None:
    query = "SELECT body FROM cursors WHERE session = ? AND entry = ?"
    row = await database.read(lambda db: db.execute(query, (session, entry)).fetchone())
    return msgspec.json.decode(row[0], type=Cursor) if row else None


async def prompts_before(database: Database, session: str, entry: int) -> list[int]:
    query = "SELECT entry FROM prompts WHERE session = ? AND entry < ?"
    return await database.read(lambda db: [id for (id,) in db.execute(query, (session, entry))])
