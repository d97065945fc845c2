"""One landing or undo on its way: its place in the queue, and whether it can still be stopped."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Iterator

from msgspec.structs import replace

from splashdeck.git.command import Git
from splashdeck.git.landing.journal import settle_all
from splashdeck.git.landing.queue import turn
from splashdeck.model.landing_words import queued
from splashdeck.model.landings import Landed, Stage, Undone
from splashdeck.model.sessions import Worktree
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.tasks.book import TaskBook


class Job:
    def __init__(self, book: TaskBook, id: str, worktree: Worktree, git: Git, caller: CallerEnv) -> None:
        self._book = book
        self.id = id
        self.worktree = worktree
        self.git = git
        """In the user's own checkout."""
        self.caller = caller
        self.work: asyncio.Task[None] | None = None
        self._is_stopped = False
        self._is_protected = False

    async def show(self, stage: Stage, ahead: int = 0, intent: Landed | Undone | None = None) -> None:
        place = replace(queued(stage, self.worktree.target or "", ahead), intent=intent)
        await self._book.write(replace(self._book[self.id], queued=place))

    @contextlib.asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        async with turn(self.git, lambda ahead: self.show("waiting", ahead)):
            with self.protected():
                await settle_all(self.git)
            self.end_if_stopped()
            yield

    @contextlib.contextmanager
    def protected(self) -> Iterator[None]:
        """While a branch or its files move, a stop has to wait."""
        self.end_if_stopped()
        self._is_protected = True
        try:
            yield
        finally:
            self._is_protected = False

    def end_if_stopped(self) -> None:
        if self._is_stopped:
            raise asyncio.CancelledError

    def stop(self) -> None:
        if self.work and not (self._is_protected or self._is_stopped):
            self.work.cancel()
        self._is_stopped = True
