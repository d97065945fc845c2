"""Races in and out of the database."""

import msgspec

from splashdeck.model.races import Race
from splashdeck.store.database import Database, as_json
from splashdeck.store.store import Written


async def saved_races(database: Database) -> dict[str, Race]:
    """By key, oldest first."""
    rows = await database.read(lambda db: db.execute("SELECT key, body FROM races ORDER BY rowid").fetchall())
    return {key: msgspec.json.decode(body, type=Race) for key, body in rows}


def save_race(database: Database, key: str, race: Race) -> Written:
    statement = "INSERT INTO races VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET body = excluded.body"
    return database.keep(lambda db: db.execute(statement, (key, as_json(race))), ("race", key))


def remove_race(database: Database, key: str) -> Written:
    return database.keep(lambda db: db.execute("DELETE FROM races WHERE key = ?", (key,)))
