"""Where a session's turns begin and end."""

from splashdeck.model.transcript import Message, TurnEnd
from splashdeck.store.database import Database

_OPENING_CHARS = 300


async def last_prompt(database: Database, session: str) -> int:
    query = "SELECT coalesce(max(entry), 0) FROM prompts WHERE session = ?"
    return await database.read(lambda db: int(db.execute(query, (session,)).fetchone()[0]))


async def turn_prompts(database: Database, session: str) -> list[Message]:
    """The prompts that began a turn, oldest first, with only the start of their text."""
    query = """
        SELECT json_set(body, '$.text', substr(ltrim(json_extract(body, '$.text'), char(9, 10, 13, 32)), 1, ?2))
        FROM prompts JOIN entries ON entries.session = prompts.session AND id = entry
        WHERE prompts.session = ?1 AND json_extract(body, '$.origin') IS NOT 'steer' ORDER BY entry"""
    return await database.records(Message, query, session, _OPENING_CHARS)


async def turn_end(database: Database, session: str, prompt: int, before: int) -> TurnEnd | None:
    query = """
        SELECT body FROM entries WHERE session = ? AND id > ? AND id < ?
        AND json_extract(coalesce(preview, body), '$.type') = 'turn_end' ORDER BY id DESC LIMIT 1"""
    return await database.first(TurnEnd, query, session, prompt, before)
