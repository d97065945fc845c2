"""Short-lived connections to agents. They send no prompt, grant nothing, and are bounded in time and size."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from splashdeck.engines.base import Deaf, Engine, Launch
from splashdeck.engines.process import LOST_HINT
from splashdeck.model.changes import AbilitiesChanged, Change, Exchanged
from splashdeck.model.controls import Abilities
from splashdeck.model.problems import DeckError, blocked, failed
from splashdeck.services.agents.launching import FETCH_SECONDS
from splashdeck.services.core import Core
from splashdeck.services.surroundings import CallerEnv
from splashdeck.system.background import Background

T = TypeVar("T")

SECONDS = 120
MAX_MIB = 128
_AT_ONCE = 4
_CUT_OFF = "Nothing was changed. Try again."


@dataclass(frozen=True)
class Visitor:
    env: CallerEnv
    gone: asyncio.Event = field(default_factory=asyncio.Event)


class Visit(Deaf):
    def __init__(self, core: Core, launch: Launch) -> None:
        self.name = launch.agent.name
        self.engine: Engine = core.agents.engine(launch, self)
        self.abilities = Abilities()
        self.version: str | None = None
        self.greeted = False
        self.size = 0
        self.broken: asyncio.Future[DeckError] = asyncio.get_running_loop().create_future()

    def changed(self, change: Change) -> None:
        if isinstance(change, AbilitiesChanged):
            self.abilities, self.greeted = change.abilities, True
        elif isinstance(change, Exchanged) and change.source == "agent":
            self.size += len(change.data)
            if self.size > MAX_MIB << 20:
                self.overflow(f"{MAX_MIB} MiB")

    def overflow(self, limit: str) -> None:
        self.lost(failed(f"{self.name} sent more than {limit}, the most that is read.", "Use the agent itself."))

    def lost(self, error: DeckError) -> None:
        if not self.broken.done():
            self.broken.set_result(error)


class Visits:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._room = asyncio.Semaphore(_AT_ONCE)
        self._under_way = Background()

    async def pay(self, launch: Launch, visitor: Visitor, work: Callable[[Visit], Awaitable[T]]) -> T:
        """The agent and its descendants are gone when this returns, however it does."""
        visit = Visit(self._core, launch)
        task = self._under_way.start(self._run(launch, visit, work))
        gone = asyncio.create_task(visitor.gone.wait())
        try:
            await asyncio.wait([task, gone], return_when=asyncio.FIRST_COMPLETED)
        finally:
            gone.cancel()
            task.cancel()
            await asyncio.wait([task])
        if task.cancelled():
            raise blocked(f"{visit.name} was stopped before it had answered.", "Try again.")
        return task.result()

    async def close(self) -> None:
        for task in self._under_way.tasks:
            task.cancel()
        await asyncio.gather(*self._under_way.tasks, return_exceptions=True)

    async def _run(self, launch: Launch, visit: Visit, work: Callable[[Visit], Awaitable[T]]) -> T:
        async with self._room:
            talk, done = asyncio.create_task(self._talk(launch, visit, work)), False
            try:
                either: list[asyncio.Future[Any]] = [talk, visit.broken]
                await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
                if visit.broken.done():
                    raise visit.broken.result()
                result, done = talk.result(), True
            except (DeckError, TimeoutError) as error:
                raise await self._explained(launch, visit, error) from None
            finally:
                talk.cancel()
                await asyncio.gather(talk, return_exceptions=True)
                await asyncio.shield(self._core.background.start(visit.engine.close(gently=done)))
            return result

    async def _talk(self, launch: Launch, visit: Visit, work: Callable[[Visit], Awaitable[T]]) -> T:
        async with asyncio.timeout(SECONDS if launch.start_in == launch.folder else FETCH_SECONDS):
            visit.version = (await visit.engine.start()).version
        async with asyncio.timeout(SECONDS):
            return await work(visit)

    async def _explained(self, launch: Launch, visit: Visit, error: DeckError | TimeoutError) -> DeckError:
        if isinstance(error, TimeoutError) or not visit.greeted:
            return await self._core.agents.why_not_started(launch, error, visit.engine.diagnostics())
        problem = error.problem
        return failed(problem.message, _CUT_OFF, problem.detail) if problem.hint == LOST_HINT else error
