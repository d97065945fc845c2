"""For each prompt, where its agent can be forked just before it."""

from splashdeck.model.memory import Cursor
from splashdeck.store.database import Database, as_json
from splashdeck.store.store import Written


def save_cursor(database: Database, session: str, entry: int, cursor: Cursor) -> Written:
    row = (session, entry, as_json(cursor))
    return database.keep(lambda db: db.execute("INSERT OR REPLACE INTO cursors VALUES (?, ?, ?)", row))


async def cursor_before(database: Database, session: str, entry: int) -> Cursor | None:
    query = "SELECT body FROM cursors WHERE session = ? AND entry = ?"
    return await database.first(Cursor, query, session, entry)


async def prompts_before(database: Database, session: str, entry: int) -> list[int]:
    query = "SELECT entry FROM prompts WHERE session = ? AND entry < ?"
    return await database.read(lambda db: [id for (id,) in db.execute(query, (session, entry))])
