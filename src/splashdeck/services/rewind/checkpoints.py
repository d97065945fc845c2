"""A session's checkpoints: the folder as it was when each prompt was sent.

Their trees hang from one tree, which one ref keeps from `git gc` and `git log --all` passes by. What a tree does not
say is in the data folder.
"""

import asyncio
import contextlib
import hashlib
import os
import time
import zlib
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec.structs import replace

from splashdeck.git.command import Git
from splashdeck.git.exact import Exact, Form, exact_of
from splashdeck.git.registrations import drop_refs
from splashdeck.git.repository import pin
from splashdeck.git.snapshots import glancing
from splashdeck.model.archive import Loss
from splashdeck.model.base import Record, now
from splashdeck.model.problems import DeckError, failed
from splashdeck.model.sessions import Session
from splashdeck.model.words import count
from splashdeck.services.core import Core
from splashdeck.services.workspace import Workspace
from splashdeck.system.files import remove_tree
from splashdeck.system.paths import write_private

PINS = "checkpoints"
_PASSING = "passing-checkpoints"


class Checkpoint(Record, frozen=True, omit_defaults=True):
    entry: int
    at: datetime
    tree: str | None = None
    missed: str = ""
    """Why there is no tree."""
    head: str | None = None
    large: int = 0
    """How many files were too large for it."""
    details: str = ""
    since: int = 0
    after: str | None = None
    """The glance at the end of its turn."""


class _Details(Record, frozen=True):
    forms: dict[bytes, Form]
    unseen: tuple[bytes, ...]


@dataclass(frozen=True)
class Look:
    """A folder at one moment. Paths are from the top of the checkout."""

    exact: Exact
    head: str | None
    unseen: tuple[bytes, ...]
    """What was there and is not in the tree: all that git ignored, and other repositories. A folder ends with `/`."""
    large: int = 0

    @property
    def tree(self) -> str:
        return self.exact.tree


def checkpoints_folder(core: Core) -> Path:
    """With history off they last only as long as the daemon."""
    return core.data.root / PINS if core.keeps_history else core.data.own / _PASSING


def clear_passing(core: Core) -> None:
    remove_tree(core.data.own / _PASSING)


def bounds_of(session: Session, workspace: Workspace) -> Path:
    """The folder that is the session's business, from the top of the checkout."""
    return Path() if session.worktree else workspace.subfolder


class Checkpoints:
    def __init__(self, core: Core, session: str) -> None:
        self._core = core
        self._session = session
        self.folder = checkpoints_folder(core) / session
        self.kept = self.folder / "files"
        self._list = self.folder / "list.json"
        self._changing = asyncio.Lock()
        self._late: Exact | None = None
        """From a look that no checkpoint came of. The next need not read again what it has read."""

    async def all(self) -> dict[int, Checkpoint]:
        def read() -> list[Checkpoint]:
            with contextlib.suppress(OSError, msgspec.DecodeError):
                return msgspec.json.decode(self._list.read_bytes(), type=list[Checkpoint])
            return []

        return {point.entry: point for point in await asyncio.to_thread(read)}

    async def look(self, session: Session, workspace: Workspace, *, keep: bool) -> Look:
        """With `keep`, it can become a checkpoint."""
        began, top = time.time_ns(), workspace.git.folder
        earlier = self._late or await self._latest()
        async with glancing(workspace.git.at(top / bounds_of(session, workspace)), top, self._core.data.root) as glance:
            exact = await exact_of(glance, top, began, earlier, self.kept, keep=keep)
        if keep:
            self._late = exact
        found = glance.found
        unseen = (*found.ignored, *(path for path in found.untracked if path.endswith(b"/")))
        return Look(exact, found.head, unseen, len(glance.large))

    async def add(self, entry: int, look: Look, git: Git) -> None:
        details = await asyncio.to_thread(self._save_details, _Details(look.exact.forms, look.unseen))
        point = Checkpoint(entry, now(), look.tree, "", look.head, look.large, details, look.exact.since)
        async with self._changing:
            points = await self.all()
            if self._core.keeps_history:
                await self._pin(git, list({look.tree, *(other.tree for other in points.values() if other.tree)}))
            await self._save(points | {entry: point})
        self._late = None

    async def miss(self, entry: int, why: str) -> None:
        async with self._changing:
            await self._save(await self.all() | {entry: Checkpoint(entry, now(), missed=why)})

    async def close(self, entry: int, after: str) -> None:
        async with self._changing:
            if entry in (points := await self.all()):
                await self._save(points | {entry: replace(points[entry], after=after)})

    async def open(self, point: Checkpoint) -> Look:
        def read() -> _Details:
            return msgspec.msgpack.decode(zlib.decompress((self.folder / point.details).read_bytes()), type=_Details)

        try:
            details = await asyncio.to_thread(read)
        except (OSError, zlib.error, msgspec.DecodeError):
            raise failed(f"The record of that checkpoint, in {self.folder}, is gone or damaged.") from None
        return Look(Exact(point.tree or "", point.since, details.forms), point.head, details.unseen, point.large)

    async def losses(self) -> list[Loss]:
        """What `discard` would take."""
        taken = sum(point.tree is not None for point in (await self.all()).values())
        return [Loss(f"Its {count(taken, 'checkpoint')} to rewind to")] if taken else []

    async def discard(self, git: Git) -> None:
        """Their trees go when git next collects garbage."""
        with contextlib.suppress(DeckError):
            await drop_refs(git, f"refs/splashdeck/{PINS}/{self._session}")
        await asyncio.to_thread(remove_tree, self.folder)

    async def _latest(self) -> Exact | None:
        taken = [point for point in (await self.all()).values() if point.tree]
        with contextlib.suppress(DeckError):
            return (await self.open(taken[-1])).exact if taken else None
        return None

    async def _pin(self, git: Git, trees: list[str]) -> None:
        def listing(ids: list[str]) -> bytes:
            return "".join(f"040000 tree {id}\t{id}\n" for id in ids).encode()

        made = await git.attempt("mktree", stdin=listing(trees))
        if made.code:
            # The ref was removed, and some have been collected since.
            found = await git.text("cat-file", "--batch-check=%(objectname)", stdin="\n".join([*trees, ""]).encode())
            holder = await git.text("mktree", stdin=listing([id for id in found.split("\n") if " " not in id]))
        else:
            holder = os.fsdecode(made.output).strip()
        await pin(git, f"{PINS}/{self._session}", holder)

    def _save_details(self, details: _Details) -> str:
        """Named by their content, which is mostly that of the last turn's."""
        data = msgspec.msgpack.encode(details)
        name = hashlib.sha256(data).hexdigest()[:32]
        if not (self.folder / name).exists():
            self._write(self.folder / name, zlib.compress(data, 1))
        return name

    async def _save(self, points: dict[int, Checkpoint]) -> None:
        await asyncio.to_thread(self._write, self._list, msgspec.json.encode(list(points.values())))

    def _write(self, path: Path, data: bytes) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        write_private(path, data)
