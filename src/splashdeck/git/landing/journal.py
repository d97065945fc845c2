"""Moves a branch together with its checkout's index and files, so that a crash leaves all or nothing.

Everything is readied first, in a folder within the repository. Then one compare-and-swap of the branch decides.
Before it, nothing has changed. After it, whoever finds the journal can finish.
"""

import asyncio
import contextlib
import os
import time
from collections.abc import AsyncIterator, Sequence
from dataclasses import replace
from pathlib import Path
from subprocess import DEVNULL, PIPE

import msgspec

from splashdeck.git.command import Git
from splashdeck.git.indexes import copy_index
from splashdeck.git.landing import checkout
from splashdeck.git.landing.checkout import Seen, Step
from splashdeck.git.landing.locks import clear_ref_locks, lock_index, unlock_index
from splashdeck.git.layout import common_folder
from splashdeck.git.repository import is_ancestor, resolve
from splashdeck.model.base import Record, new_id
from splashdeck.model.landings import Refused
from splashdeck.model.problems import DeckError, failed
from splashdeck.system.executables import APART
from splashdeck.system.files import remove_tree, replace_file, write_durably
from splashdeck.system.lifetime import if_abandoned
from splashdeck.system.locks import try_lock_folder
from splashdeck.system.program import PYTHON
from splashdeck.system.threads import whole

_MOVE = "splashdeck-move-"
_WAIT_SECONDS = 30


class Move(Record, frozen=True):
    folder: bytes
    """The checkout, or else any folder of the repository."""
    git_folder: bytes
    ref: bytes
    """A branch's full name, or HEAD where that is detached."""
    old: str
    new: str
    reason: str
    steps: tuple[Step, ...] | None
    """None where the branch is not checked out."""


class Journal:
    def __init__(self, git: Git, folder: Path, move: Move, descriptor: int) -> None:
        self._git = git.at(os.fsdecode(move.folder))
        self._folder = folder
        self._move = move
        self._descriptor = descriptor
        self._ref = os.fsdecode(move.ref)
        self._index = Path(os.fsdecode(move.git_folder), "index")
        self._mark = f"Splashdeck is moving a branch, and will finish by itself: {folder.name}\n".encode()
        self._swapping = folder / "swapping"

    @classmethod
    @contextlib.asynccontextmanager
    async def begun(cls, git: Git, move: Move) -> AsyncIterator["Journal"]:
        """If the daemon dies meanwhile, a small process that waits for just that settles the move at once."""
        folder = await common_folder(git) / f"{_MOVE}{new_id()}"
        settler = (*PYTHON, "-m", "splashdeck.git.landing", str(folder))
        guardian = await asyncio.create_subprocess_exec(
            *if_abandoned(settler),
            stdin=PIPE,
            stdout=DEVNULL,
            stderr=DEVNULL,
            cwd="/",
            env={name: value for name, value in git.env.items() if not name.startswith("PYTHON")},
            **APART,
        )
        try:
            folder.mkdir()
            async with _holding(folder) as descriptor:
                try:
                    await whole(write_durably, folder / "journal.json", msgspec.json.encode(move))
                except OSError:
                    remove_tree(folder)
                    raise
                yield cls(git, folder, move, descriptor)
        finally:
            await guardian.communicate(b"" if folder.exists() else b"\n")

    async def carry_out(self, seen: Seen | None) -> list[bytes]:
        """Gives the files that were left, since the user edited them at the last moment."""
        move = self._move
        try:
            if seen is None or move.steps is None:
                await self._swap_ref(move.old, move.new)
                left = []
            else:
                staged = await self._stage(seen, move.steps, move.new)
                await lock_index(self._index, self._mark)
                await self._require_as_seen(seen)
                await self._swap_ref(move.old, move.new)
                left = await self._put(seen, move.steps, staged, move.new)
        except (DeckError, OSError) as error:
            if await self.settle():
                return []
            if isinstance(error, Refused):
                raise
            detail = error.problem.detail if isinstance(error, DeckError) else str(error)
            message = f"The files in {self._git.folder} could not be updated, so nothing was changed."
            raise Refused("checkout", message, "Mend what is reported, then try again.", detail) from None
        await whole(self._end)
        return left

    async def settle(self) -> bool:
        """Finish a move that was cut off, or else leave no trace of it. Gives whether the branch has moved."""
        move = self._move
        if self._swapping.exists():
            homes = (self._index.parent, self._folder.parent)
            refs = [homes[0] / "HEAD", *([] if self._ref == "HEAD" else [homes[1] / self._ref])]
            await clear_ref_locks(refs, (move.old, move.new), self._swapping.stat().st_mtime)
        tip = await resolve(self._git, self._ref)
        moved = tip is not None and await has_moved(self._git, move.old, move.new, tip)
        if moved and tip and move.steps is not None:
            await lock_index(self._index, self._mark)
            if await self._is_checked_out():
                moved = await self._finish(move.steps, tip)
        await whole(self._end)
        return moved

    async def _finish(self, steps: Sequence[Step], tip: str) -> bool:
        move = self._move
        since = set((await self._git.raw("diff-tree", "-r", "-z", "--name-only", move.new, tip)).split(b"\0"))
        steps = [step for step in steps if step.path not in since]
        try:
            await self._bring(steps, move.new)
        except (DeckError, OSError):
            if tip != move.new:
                raise
            await self._bring([step.backwards() for step in steps], move.old)
            await self._swap_ref(move.new, move.old)
            return False
        return True

    async def _bring(self, steps: Sequence[Step], commit: str) -> None:
        for folder in {(self._git.folder / os.fsdecode(step.path)).parent for step in steps}:
            with contextlib.suppress(OSError):
                (folder / checkout.PARTIAL).unlink()
        seen = await checkout.look(self._git, {step.path: step.before.file for step in steps}, commit)
        await self._put(seen, steps, await self._stage(seen, steps, commit), commit)

    async def _stage(self, seen: Seen, steps: Sequence[Step], commit: str) -> Path:
        # A git that outlived the daemon may still be writing to an earlier one.
        staged = self._folder / new_id()
        await checkout.stage(self._git, seen.to_write(steps), staged, commit)
        return staged

    async def _put(self, seen: Seen, steps: Sequence[Step], staged: Path, commit: str) -> list[bytes]:
        left = await asyncio.to_thread(checkout.swap, seen, seen.to_write(steps), staged)
        await whole(checkout.mend_folders, seen.top, steps)
        await whole(copy_index, self._index, copy := self._folder / new_id())
        await checkout.restage(self._git.setting(GIT_INDEX_FILE=str(copy)), seen.index, steps, commit)
        if copy.exists():
            replace_file(copy, self._index)
        return left

    async def _require_as_seen(self, seen: Seen) -> None:
        if not await self._is_checked_out() or await checkout.has_changed(self._git, seen):
            raise Refused("checkout", f"{seen.top} was changing just then, so nothing was changed.", "Try again.")

    async def _is_checked_out(self) -> bool:
        return (await self._git.ask("symbolic-ref", "--quiet", "HEAD") or "HEAD") == self._ref

    async def _swap_ref(self, old: str, new: str) -> None:
        self._swapping.touch()
        # Should git outlive the daemon, nobody settles the move before git has ended.
        git = replace(self._git, holding=(self._descriptor,))
        reply = await git.attempt("update-ref", "-m", f"splashdeck: {self._move.reason}", self._ref, new, old)
        if reply.code in (0, 128):  # git ended by itself, and so left no lock
            self._swapping.unlink()
        if reply.code:
            message = f"git could not move {self._ref.removeprefix('refs/heads/')}, so nothing was changed."
            raise Refused("other", message, "Try again.", reply.errors)

    def _end(self) -> None:
        unlock_index(self._index, self._mark)
        (self._folder / "journal.json").unlink()
        remove_tree(self._folder)


async def has_moved(git: Git, old: str, new: str, tip: str) -> bool:
    """Whether a branch that is now at `tip` went from `old` to `new`, which may be a step back."""
    if tip in (old, new):
        return tip == new
    if not await resolve(git, f"{new}^{{commit}}") or not await is_ancestor(git, new, tip):
        return False
    return await is_ancestor(git, old, new) or not await is_ancestor(git, old, tip)


async def settle_all(git: Git) -> None:
    """Settle whatever moves were cut off in this repository, by any daemon."""
    for folder in sorted((await common_folder(git)).glob(f"{_MOVE}*")):
        await settle(git, folder)


async def settle(git: Git, folder: Path) -> None:
    with contextlib.suppress(FileNotFoundError):  # it has been settled meanwhile
        async with _holding(folder) as descriptor:
            if not (journal := folder / "journal.json").exists():
                if time.time() - folder.stat().st_mtime > _WAIT_SECONDS:  # or else it is only just beginning
                    await whole(remove_tree, folder)
                return
            move = msgspec.json.decode(journal.read_bytes(), type=Move)
            if Path(os.fsdecode(move.git_folder)).is_dir() and Path(os.fsdecode(move.folder)).is_dir():
                await Journal(git, folder, move, descriptor).settle()


@contextlib.asynccontextmanager
async def _holding(folder: Path) -> AsyncIterator[int]:
    until = asyncio.get_running_loop().time() + _WAIT_SECONDS
    while (descriptor := try_lock_folder(folder)) is None:
        if asyncio.get_running_loop().time() > until:
            raise failed(f"Another process is still moving a branch, as {folder} tells.", "Try again later.")
        await asyncio.sleep(0.05)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
