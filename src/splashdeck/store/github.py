"""What each GitHub login has chosen, marked and linked. No title or body of an item is here."""

import sqlite3
from collections.abc import Callable, Iterable
from typing import Literal, TypeVar

import msgspec

from splashdeck.store.database import Database, as_json
from splashdeck.store.store import Written

T = TypeVar("T")

Shelf = Literal["inbox", "view", "mark", "link", "issue"]

_PUT = "INSERT INTO github VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET body = excluded.body"
_DROP = "DELETE FROM github WHERE login = ? AND shelf = ? AND key = ?"
_SOME = "SELECT key, body FROM github WHERE login = ? AND shelf = ? AND key IN (SELECT value FROM json_each(?))"


def _some(db: sqlite3.Connection, login: str, shelf: Shelf, keys: list[str], shape: type[T]) -> dict[str, T]:
    rows = db.execute(_SOME, (login, shelf, as_json(keys)))
    return {key: msgspec.json.decode(body, type=shape) for key, body in rows}


def _put(db: sqlite3.Connection, login: str, shelf: Shelf, key: str, record: object) -> None:
    if record is None:
        db.execute(_DROP, (login, shelf, key))
    else:
        db.execute(_PUT, (login, shelf, key, as_json(record)))


async def some(database: Database, login: str, shelf: Shelf, keys: Iterable[str], shape: type[T]) -> dict[str, T]:
    wanted = list(keys)
    return await database.read(lambda db: _some(db, login, shelf, wanted, shape))


async def every(database: Database, login: str, shelf: Shelf, shape: type[T]) -> list[T]:
    """In the order of their keys."""
    query = "SELECT body FROM github WHERE login = ? AND shelf = ? ORDER BY key"
    return await database.records(shape, query, login, shelf)


def put(database: Database, login: str, shelf: Shelf, key: str, record: object) -> Written:
    """None deletes it."""
    return database.write(lambda db: _put(db, login, shelf, key, record))


def change(
    database: Database,
    login: str,
    shelf: Shelf,
    keys: Iterable[str],
    shape: type[T],
    changed: Callable[[str, T | None], T | None],
) -> Written:
    """In one transaction, so that two pages cannot undo each other."""
    wanted = list(keys)

    def write(db: sqlite3.Connection) -> None:
        before = _some(db, login, shelf, wanted, shape)
        for key in wanted:
            _put(db, login, shelf, key, changed(key, before.get(key)))

    return database.write(write)


async def links(database: Database, login: str) -> list[tuple[str, str]]:
    """Each a repository and a project."""
    return await every(database, login, "link", tuple[str, str])


def set_link(database: Database, login: str, repository: str, project: str, *, linked: bool) -> Written:
    return put(database, login, "link", f"{repository} {project}", (repository, project) if linked else None)
