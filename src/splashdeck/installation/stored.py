"""What a data folder holds and what is at work in it, read without a daemon and without changing the database."""

import contextlib
import sqlite3
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec

from splashdeck.model.problems import usage
from splashdeck.model.sessions import Session
from splashdeck.model.tasks import Task
from splashdeck.system import instance
from splashdeck.system.paths import DataFolder

Kind = Literal["tasks", "sessions", "sessions without a task", "plans"]
_TITLES = "SELECT id, json_extract(body, '$.title')"
_LISTS: dict[Kind, str] = {
    "tasks": f"{_TITLES} FROM tasks WHERE true",
    "sessions": f"{_TITLES} FROM sessions WHERE true",
    "sessions without a task": f"{_TITLES} FROM sessions WHERE json_extract(body, '$.task') IS NULL",
    "plans": "SELECT id, json_extract(body, '$.revisions[#-1].blueprint.title') FROM plans WHERE true",
}


@dataclass(frozen=True)
class Stored:
    sessions: list[Session]
    tasks: list[Task]


def read_stored(data: DataFolder) -> Stored:
    if not (data.database and data.database.is_file()):
        return Stored([], [])
    try:
        with _reading(data.database) as db:
            return Stored(
                [msgspec.json.decode(body, type=Session) for (body,) in db.execute("SELECT body FROM sessions")],
                [msgspec.json.decode(body, type=Task) for (body,) in db.execute("SELECT body FROM tasks")],
            )
    except (sqlite3.Error, msgspec.DecodeError) as error:
        hint = "If it is damaged, or of a newer Splashdeck, move it out of the folder and run this again."
        raise usage(f"Cannot read {data.database}: {error}.", hint) from None


def newest(data: DataFolder, kind: Kind, prefix: str, most: int) -> list[tuple[str, str | None]]:
    """The ids that begin so, each with its title."""
    if not (data.database and data.database.is_file()):
        return []
    with _reading(data.database) as db:
        return db.execute(f"{_LISTS[kind]} AND instr(id, ?) = 1 ORDER BY rowid DESC LIMIT ?", (prefix, most)).fetchall()


def _reading(database: Path) -> contextlib.closing[sqlite3.Connection]:
    return contextlib.closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True))


def daemons_of_runs(data: DataFolder) -> list[DataFolder]:
    return [DataFolder(data.root, folder.name) for folder in data.runs.glob("*")]


def active_work(data: DataFolder) -> list[str]:
    """Each with its way out. With no daemon, what the database calls running has in fact been cut off."""
    found = [
        "A command with --no-history is running. Let it end, or stop it."
        for run in daemons_of_runs(data)
        if instance.is_claimed(run)
    ]
    if instance.is_claimed(data):
        stored = read_stored(data)
        tasks = [task for task in stored.tasks if task.is_running or task.queued]
        busy = [one for one in stored.sessions if one.is_busy and one.id not in {task.session for task in tasks}]
        found += [f"{one.id} is at work: {one.title}. Wait, or run: splashdeck cancel {one.id}" for one in tasks + busy]
    return found
