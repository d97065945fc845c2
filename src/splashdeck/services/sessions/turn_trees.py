"""Snapshots before and after each turn, which give its checkpoint and the diff of the last one."""

import asyncio
import contextlib
import time

from splashdeck.git.command import Git
from splashdeck.model.problems import DeckError
from splashdeck.model.sessions import TurnTrees
from splashdeck.services.changes.glances import glance
from splashdeck.services.core import Core
from splashdeck.services.rewind.checkpoints import Checkpoints, Look
from splashdeck.services.sessions.record import SessionRecord
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.workspace import Workspace
from splashdeck.store.turns import last_prompt

PATIENCE_SECONDS = 10
FIRST_PAUSE_SECONDS = 60
LONGEST_PAUSE_SECONDS = 1800

_Taken = tuple[Look, Git] | str
"""Or why there is none."""


class TurnSnapshots:
    def __init__(self, core: Core, record: SessionRecord) -> None:
        self._core = core
        self._record = record
        self._checkpoints = Checkpoints(core, record.session.id)
        self._entry = 0
        self._taking: asyncio.Task[_Taken] | None = None
        self._pause = 0.0
        self._again = 0.0
        """No snapshot is tried before this time, since the last was too slow."""

    async def before(self, caller: CallerEnv, stopped: asyncio.Event) -> None:
        """A turn never fails, or waits long, for want of a snapshot. One that comes late may hold the agent's edits."""
        self._entry = entry = await last_prompt(self._core.store.database, self._record.session.id)
        with contextlib.suppress(DeckError, OSError):
            taken = await self._in_time(caller, stopped)
            if isinstance(taken, str):
                await self._checkpoints.miss(entry, self._core.redactor.text(taken))
            else:
                self._record.update(last_turn=TurnTrees(taken[0].tree))
                await self._checkpoints.add(entry, *taken)

    def after(self, caller: CallerEnv) -> None:
        async def complete(entry: int, trees: TurnTrees) -> None:
            with contextlib.suppress(DeckError, OSError):
                tree = await glance(await Workspace.of(self._core, self._record.session, caller))
                # A later turn or a rewind may have been at the files since.
                if entry == self._entry and self._record.session.last_turn is trees and not self._record.rewinding:
                    self._record.update(last_turn=TurnTrees(trees.base, tree))
                    await self._checkpoints.close(entry, tree)

        if trees := self._record.session.last_turn:
            self._core.background.start(complete(self._entry, trees))

    async def _in_time(self, caller: CallerEnv, stopped: asyncio.Event) -> _Taken:
        if self._pause and (time.monotonic() < self._again or not (self._taking and self._taking.done())):
            return f"Snapshots were paused, since one had taken more than {PATIENCE_SECONDS} s."
        taking = self._taking = self._core.background.start(self._take(caller))
        stop = asyncio.create_task(stopped.wait())
        await asyncio.wait([taking, stop], timeout=PATIENCE_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        stop.cancel()
        if taking.done():
            self._pause = 0
            return taking.result()
        if stopped.is_set():
            return "The turn was stopped before the snapshot was ready."
        self._pause = min(2 * self._pause or FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS)
        self._again = time.monotonic() + self._pause
        return f"The snapshot took more than {PATIENCE_SECONDS} s."

    async def _take(self, caller: CallerEnv) -> _Taken:
        try:
            workspace = await Workspace.of(self._core, self._record.session, caller)
            return await self._checkpoints.look(self._record.session, workspace, keep=True), workspace.git
        except DeckError as error:
            return f"{error.problem.message} {error.problem.detail[:300]}".strip()
        except OSError as error:
            return f"{error.strerror or error}."
