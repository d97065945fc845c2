"""Ties each command to the service that carries it out. The modules here mirror those of `api.commands`."""

import asyncio
import importlib
import pkgutil
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar, get_type_hints

from splashdeck.api.commands import Command
from splashdeck.daemon.caller import Caller
from splashdeck.daemon.deck import Deck
from splashdeck.services.faults import stopping
from splashdeck.system.background import Background

Handler = Callable[[Deck, Any, Caller], Awaitable[object]]
F = TypeVar("F", bound=Handler)

_FINISHING_SECONDS = 10

_TABLE: dict[type[Command[Any]], Handler] = {}


def handles(handler: F) -> F:
    _TABLE[get_type_hints(handler)["command"]] = handler
    return handler


def all_handlers() -> dict[type[Command[Any]], Handler]:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return _TABLE


class Handlers:
    def __init__(self, deck: Deck) -> None:
        self._deck = deck
        self._table = all_handlers()
        self._closing = False
        self._under_way = Background()

    async def handle(self, command: Command[Any], caller: Caller) -> object:
        if self._closing:
            raise stopping()
        self._under_way.hold(asyncio.current_task())
        await self._deck.landing.wake_for(command, caller.env)
        return await self._table[type(command)](self._deck, command, caller)

    async def close(self) -> None:
        """Take no more commands, stop all work, and give those under way, such as a landing, time to finish."""
        self._closing = True
        await self._deck.stop_work()
        if self._under_way.tasks:
            await asyncio.wait(self._under_way.tasks, timeout=_FINISHING_SECONDS)
            await self._deck.stop_work()
