"""Delegations in and out of the database."""

from splashdeck.model.delegations import Delegation
from splashdeck.store.database import Database, as_json
from splashdeck.store.store import Written


async def saved_delegations(database: Database) -> list[Delegation]:
    """Oldest first."""
    return await database.records(Delegation, "SELECT body FROM delegations ORDER BY rowid")


async def with_key(database: Database, key: str) -> tuple[str, str] | None:
    """Its id, and the digest of its request."""
    query = "SELECT id, digest FROM delegations WHERE key = ?"
    found: tuple[str, str] | None = await database.read(lambda db: db.execute(query, (key,)).fetchone())
    return found


async def request_of(database: Database, id: str) -> str:
    query = "SELECT request FROM delegations WHERE id = ?"
    return await database.read(lambda db: str(db.execute(query, (id,)).fetchone()[0]))


def add_delegation(database: Database, delegation: Delegation, key: str, digest: str, request: str) -> Written:
    row = (delegation.id, key, digest, as_json(delegation), request)
    return database.keep(lambda db: db.execute("INSERT INTO delegations VALUES (?, ?, ?, ?, ?)", row))


def save_delegation(database: Database, delegation: Delegation) -> Written:
    row = (as_json(delegation), delegation.id)
    return database.keep(
        lambda db: db.execute("UPDATE delegations SET body = ? WHERE id = ?", row), ("delegation", delegation.id)
    )


def remove_delegation(database: Database, id: str) -> Written:
    return database.keep(lambda db: db.execute("DELETE FROM delegations WHERE id = ?", (id,)))
