"""Carries out `api.commands.memory`."""

import asyncio
from typing import TYPE_CHECKING

from splashdeck.api.commands import memory as api
from splashdeck.daemon.caller import Caller
from splashdeck.daemon.deck import Deck
from splashdeck.daemon.handlers import handles
from splashdeck.model.observations import ProjectMemory, ProjectNote
from splashdeck.model.problems import usage
from splashdeck.system.paths import existing_folder

if TYPE_CHECKING:
    from splashdeck.agent.memory.store import Observations


def _store(deck: Deck, folder: str) -> "Observations":
    from splashdeck.agent.memory.store import Observations, memory_file

    return Observations(memory_file(deck.core.data.root, existing_folder(folder)))


@handles
async def get_memory(deck: Deck, command: api.GetMemory, caller: Caller) -> ProjectMemory:
    from splashdeck.agent.memory.store import search
    from splashdeck.agent.safety.repository import project_of

    found = await asyncio.to_thread(_store(deck, command.folder).all)
    found = await asyncio.to_thread(search, found, command.query) if command.query else found
    enabled = deck.core.environments.config(caller.env).settings.memory.enabled
    return ProjectMemory(str(project_of(existing_folder(command.folder))), enabled, tuple(found))


@handles
async def save_observation(deck: Deck, command: api.SaveObservation, caller: Caller) -> ProjectNote:
    around = await deck.core.environments.of(caller.env)
    if not around.config.settings.history.enabled:
        raise usage("History is off, so nothing is saved.", "Remove `enabled = false` under [history] in config.toml.")
    store = _store(deck, command.folder)
    return await asyncio.to_thread(store.save, command.text, "user", deck.core.redactor, command.id)


@handles
async def forget_observations(deck: Deck, command: api.ForgetObservations, caller: Caller) -> None:
    store, ids = _store(deck, command.folder), command.ids
    await (asyncio.to_thread(store.clear) if ids is None else asyncio.to_thread(store.forget, ids))
