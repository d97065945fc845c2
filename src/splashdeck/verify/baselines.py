"""A base is checked once, however many tasks begin from it."""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable
from typing import Protocol
from weakref import WeakValueDictionary

from splashdeck.model.checking.runs import Run
from splashdeck.model.verdicts import NOT_FOUND


class Shelf(Protocol):
    async def load(self, key: str) -> tuple[Run, ...] | None: ...

    async def save(self, key: str, runs: tuple[Run, ...]) -> None: ...


class Baselines:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def get(self, facts: object, make: Callable[[], Awaitable[tuple[Run, ...]]]) -> tuple[tuple[Run, ...], bool]:
        """The runs, and whether they were made earlier. Those who ask meanwhile wait for the first."""
        key = hashlib.sha256(ascii(facts).encode()).hexdigest()
        async with self._turns.setdefault(key, asyncio.Lock()):
            if kept := await self._shelf.load(key):
                return kept, True
            runs = await make()
            if all(map(_is_of_the_tree, runs)):
                await self._shelf.save(key, runs)
            return runs, False


def _is_of_the_tree(run: Run) -> bool:
    """A timeout, a kill or a missing program tells of the machine at that moment."""
    return not run.result.timed_out and 0 <= run.result.exit_code < NOT_FOUND
