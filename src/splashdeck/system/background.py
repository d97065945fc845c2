"""Work that nobody awaits."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")


class Background:
    """Holds on to running tasks, which the event loop itself does only weakly."""

    def __init__(self) -> None:
        self.tasks: set[asyncio.Task[Any]] = set()

    def start(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        self.hold(task := asyncio.create_task(work))
        return task

    async def finished(self) -> None:
        await asyncio.gather(*self.tasks, return_exceptions=True)

    def hold(self, task: asyncio.Task[Any] | None) -> None:
        if task:
            self.tasks.add(task)
            task.add_done_callback(self.tasks.discard)


async def until_one_ends(*works: Coroutine[Any, Any, object]) -> None:
    """Raises what that one raised, once the others have been cancelled and have ended."""
    tasks = [asyncio.create_task(work) for work in works]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    next(task for task in tasks if task in done).result()
