"""Snapshots before and after each turn, which give the diff of the last one."""

import asyncio

from splashdeck.model.problems import DeckError
from splashdeck.model.sessions import TurnTrees
from splashdeck.services.changes import glance
from splashdeck.services.core import Core
from splashdeck.services.sessions.record import SessionRecord
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.workspace import Workspace

PATIENCE_SECONDS = 10


class TurnSnapshots:
    def __init__(self, core: Core, record: SessionRecord) -> None:
        self._core = core
        self._record = record
        self._too_slow = False
        self._turns = 0

    async def before(self, caller: CallerEnv, stopped: asyncio.Event) -> None:
        """A turn never fails, or waits long, for want of a snapshot. One that comes late may hold the agent's edits."""
        self._turns += 1
        if self._too_slow:
            return
        taking, stop = self._core.background.start(self._take(caller)), asyncio.create_task(stopped.wait())
        done, _ = await asyncio.wait([taking, stop], timeout=PATIENCE_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        stop.cancel()
        self._too_slow = not done
        if taking.done() and (tree := taking.result()):
            self._record.update(last_turn=TurnTrees(tree))

    def after(self, caller: CallerEnv) -> None:
        async def complete(turn: int, base: str) -> None:
            if (tree := await self._take(caller)) and turn == self._turns and self._record.session.last_turn:
                self._record.update(last_turn=TurnTrees(base, tree))

        if trees := self._record.session.last_turn:
            self._core.background.start(complete(self._turns, trees.base))

    async def _take(self, caller: CallerEnv) -> str | None:
        try:
            return await glance(await Workspace.of(self._core, self._record.session, caller))
        except DeckError:
            return None
