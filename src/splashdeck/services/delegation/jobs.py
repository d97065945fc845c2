"""What is done for a delegation after its handle was given, and how that is stopped."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable

from splashdeck.model.delegations import DelegationState
from splashdeck.model.problems import DeckError, Problem
from splashdeck.model.tasks import Limits
from splashdeck.services.delegation.book import DelegationBook
from splashdeck.services.faults import problem_from
from splashdeck.services.surroundings import CallerEnv
from splashdeck.store.database import saved_later

Halt = tuple[DelegationState, Problem]


class Job:
    def __init__(
        self, book: DelegationBook, id: str, caller: CallerEnv, limits: Limits, work: "Callable[[Job], Awaitable[None]]"
    ) -> None:
        self.id = id
        self.caller = caller
        self.limits = limits
        self.halt: Halt | None = None
        self._book = book
        self._deadline: asyncio.Timeout | None = None
        self.done = asyncio.create_task(self._run(work))

    def stop(self, halt: Halt) -> None:
        self.halt = self.halt or halt
        if self._deadline and not self._deadline.expired():
            self._deadline.reschedule(0)

    @contextlib.asynccontextmanager
    async def stoppable(self) -> AsyncIterator[None]:
        """Only in here is it cut off, so that no worktree or session is left half made."""
        if self.halt:
            raise DeckError(self.halt[1])
        try:
            async with asyncio.timeout(None) as self._deadline:
                yield
        except TimeoutError:
            if not self.halt:
                raise
        finally:
            self._deadline = None
        if self.halt:
            raise DeckError(self.halt[1])

    async def _run(self, work: "Callable[[Job], Awaitable[None]]") -> None:
        try:
            await work(self)
        except Exception as error:
            # Once its session is deleted, any step may fail.
            if self.id in self._book:
                cause = problem_from(error, f"Delegation {self.id}")
                state, problem = self.halt or ("blocked" if cause.kind == "blocked" else "failed", cause)
                with saved_later():
                    await self._book.write(self.id, state=state, problem=problem)
