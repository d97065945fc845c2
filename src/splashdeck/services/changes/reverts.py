"""Undoing a change to a file, and undoing that."""

import asyncio
import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from splashdeck.api.commands.changes import RevertFile
from splashdeck.git.diffs import TreeChange, tree_changes
from splashdeck.git.modes import NO_MODE, SUBMODULE
from splashdeck.git.snapshots import check_out
from splashdeck.git.stand_ins import size_stood_for
from splashdeck.model.base import new_id, now
from splashdeck.model.diffs import Revert
from splashdeck.model.problems import failed, refused
from splashdeck.services.changes.file_views import find_change
from splashdeck.services.changes.glances import glance
from splashdeck.services.core import Core
from splashdeck.services.rewind.checkpoints import bounds_of
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.swaps.records import clear_expired, swaps_folder, swaps_in
from splashdeck.services.swaps.swap import Swap, changed_since_diff
from splashdeck.services.workspace import Workspace


class Reverts:
    def __init__(self, core: Core, sessions: Sessions) -> None:
        self._core = core
        self._sessions = sessions
        self._one_at_a_time = asyncio.Lock()

    async def all(self, id: str) -> tuple[Revert, ...]:
        return await asyncio.to_thread(swaps_in, self._folder(id))

    async def revert(self, command: RevertFile, caller: CallerEnv) -> Revert:
        async with self._one_at_a_time:
            workspace, bounds = await self._idle_workspace(command.id, caller)
            git, revert = workspace.git, Revert(new_id(), command.path, now())
            change = await find_change(
                git, self._core.redactor, command.base, command.tree, command.path, command.old_path
            )
            _require_revertible(change)
            swap = Swap(self._folder(command.id) / revert.id, git.folder, bounds)
            try:
                with _explained(command.path):
                    await asyncio.to_thread(clear_expired, self._core.data)
                    names = [Path(os.fsdecode(name)) for name in (change.raw_path, change.raw_old_path)]
                    # The copy comes before the look, so that a write at any moment is caught by that or by the swap.
                    places = await asyncio.to_thread(swap.keep, names)
                    for later in await tree_changes(git, command.tree, await glance(workspace)):
                        if any(map(Path(os.fsdecode(later.raw_path)).is_relative_to, places)):
                            raise changed_since_diff(later.path)
                    if change.old_mode != NO_MODE:
                        await check_out(git, command.base, [change.raw_old_path], swap.incoming)
                    self._sessions.require_quiet_folder(command.id)
                    await asyncio.to_thread(swap.make, revert)
            finally:
                await asyncio.to_thread(swap.tidy)
            return revert

    async def undo(self, id: str, revert: str, caller: CallerEnv) -> None:
        async with self._one_at_a_time:
            workspace, bounds = await self._idle_workspace(id, caller)
            with _explained("the file"):
                await asyncio.to_thread(Swap(self._folder(id) / revert, workspace.git.folder, bounds).undo)

    def _folder(self, id: str) -> Path:
        return swaps_folder(self._core.data, self._sessions.find(id).id)

    async def _idle_workspace(self, id: str, caller: CallerEnv) -> tuple[Workspace, Path]:
        """With the folder that may be written in, from the top of the checkout."""
        session = self._sessions.find(id)
        workspace = await Workspace.of(self._core, session, caller)
        self._sessions.require_quiet_folder(id)
        return workspace, bounds_of(session, workspace)


def _require_revertible(change: TreeChange) -> None:
    if size_stood_for(change.old_id) is not None:
        raise refused(f"{change.path} was too large to record when the turn began, so it cannot be put back.")
    if change.old_mode == SUBMODULE or (change.mode == SUBMODULE and not change.is_left_out):
        raise refused(f"{change.path} is a repository of its own.", "Put it back with git, in a terminal.")


@contextlib.contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        hint = "Check its permissions, and the free disk space. Nothing is lost."
        raise failed(f"Could not put {name} back: {error.strerror or error}.", hint) from None
