"""One of the editor's conversations. Its tasks are all that is stored of it: the key of each names the thread."""

import asyncio
import contextlib
import os
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field
from itertools import starmap
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from splashdeck.acp.editor import Editor
from splashdeck.acp.relay import Seen
from splashdeck.api.client import Client, open_client
from splashdeck.api.commands.tasks import CreateTask, ListKeys, ListTasks
from splashdeck.api.launcher import ensure_daemon
from splashdeck.model.agents import AgentReport
from splashdeck.model.base import new_id
from splashdeck.model.controls import OptionValue
from splashdeck.model.problems import usage
from splashdeck.model.stages import Hand
from splashdeck.model.tasks import Task
from splashdeck.system.acp_shapes import Json, select_option
from splashdeck.system.paths import DataFolder

Landing = Literal["ask", "command", "apply"]

_KEY = "acp/"
_USUAL = "(default)"
_LANDINGS: dict[Landing, str] = {"ask": "Ask to land", "command": "Land on /apply", "apply": "Land what passes"}


@dataclass
class Thread:
    id: str
    editor: Editor
    terms: CreateTask
    """For its next task."""
    landing: Landing
    agents: Sequence[AgentReport]
    task: str | None = None
    """The one that a prompt goes on with."""
    seen: Seen = field(default_factory=Seen)
    shown_tree: str | None = None
    """The verified snapshot that the user was last told of."""
    shown_digests: set[str] = field(default_factory=set)
    """Of the project's untrusted files that the user was shown."""

    @property
    def folder(self) -> Path:
        return Path(self.terms.folder)

    def note_shown(self, task: Task) -> None:
        self.shown_tree = task.verification.tree if task.verification else None

    def new_key(self) -> str:
        return f"{_KEY}{self.id}/{new_id()}"

    @property
    def agent_choices(self) -> dict[str, str]:
        usable = [one for one in self.agents if one.source != "missing" or one.id == self.terms.agent]
        return {_USUAL: "Default agent", **{one.id: one.name for one in usable}}

    @property
    def options(self) -> list[Json]:
        agents, landings = starmap(OptionValue, self.agent_choices.items()), starmap(OptionValue, _LANDINGS.items())
        return [
            select_option("agent", self.terms.agent or _USUAL, agents, description="Who gets the next task"),
            select_option("landing", self.landing, landings, description="What happens to work that passed"),
        ]

    def set_option(self, id: str, value: str) -> None:
        if not (option := next((one for one in self.options if one["id"] == id), None)):
            raise usage(f"There is no option {id!r}.")
        if value not in (values := [one["value"] for one in option["options"]]):
            raise usage(f"{value!r} is no choice for {id}.", f"The choices are: {', '.join(values)}")
        if id == "landing":
            self.landing = next(landing for landing in _LANDINGS if landing == value)
        elif value != option["currentValue"]:
            # A model that was named at the start is the former agent's.
            pipeline = replace(self.terms.pipeline, cast=replace(self.terms.pipeline.cast, write=Hand()))
            self.terms = replace(self.terms, agent=None if value == _USUAL else value, pipeline=pipeline)


@contextlib.asynccontextmanager
async def connected(data: DataFolder) -> AsyncIterator[Client]:
    """For one request, so that an idle editor keeps no daemon alive, and outlives one that dies."""
    await asyncio.to_thread(ensure_daemon, data, os.environ)
    async with open_client(data) as client:
        yield client


async def stored_threads(client: Client) -> dict[str, list[Task]]:
    """The tasks of each, oldest first. One that was begun elsewhere is a thread of its own id."""
    keys, threads = await client.call(ListKeys(_KEY)), dict[str, list[Task]]()
    by_session: dict[str, str] = {}
    for task in reversed(await client.call(ListTasks())):
        if not task.plan:
            # Other checks make another task in the same session.
            thread = keys[task.id].split("/")[1] if task.id in keys else by_session.get(task.session, task.id)
            threads.setdefault(by_session.setdefault(task.session, thread), []).append(task)
    return threads
