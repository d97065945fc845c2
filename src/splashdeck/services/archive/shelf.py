"""Where a worktree waits while it is archived.

Its folder and its registration are each moved whole, by one rename, so nothing depends on git's idea of a change.
Whichever step of `put_away` or `bring_back` is the last to be made, `bring_back` can finish from there.
"""

import asyncio
import contextlib
import os
from pathlib import Path

import msgspec
from msgspec.structs import replace

from splashdeck.git import registrations
from splashdeck.git.command import Git
from splashdeck.git.layout import common_folder
from splashdeck.git.registrations import through
from splashdeck.git.repository import resolve
from splashdeck.model.base import Record
from splashdeck.model.problems import DeckError, blocked
from splashdeck.services.archive import committed
from splashdeck.services.archive.caches import caches_in
from splashdeck.system.files import has_link_at, remove_tree, write_durably

_HELD = "splashdeck-held.json"
"""In a registration that is put aside, so that it can come back even if the user has emptied the data folder."""


class Held(Record, frozen=True):
    """A registration, and the branch that it had."""

    name: str
    own: bool
    """False for that of a worktree inside the session's."""
    branch: str | None
    tip: str | None


class Manifest(Record, frozen=True):
    held: tuple[Held, ...] = ()
    caches: tuple[bytes, ...] = ()
    left_to_git: tuple[committed.Committed, ...] = ()


class Shelf:
    def __init__(self, git: Git, root: Path, archives: Path) -> None:
        """`git` is in the user's own checkout."""
        self.git = git
        self.root = root
        self.folder = archives / root.name
        self.files = self.folder / "files"
        self.refs = f"refs/splashdeck/archive/{root.name}"
        self._manifest = self.folder / "manifest.json"

    def aside(self, common: Path) -> Path:
        """As deep in the repository as its own `worktrees`, so that git can still read a registration there."""
        return common / f"splashdeck-archive-{self.root.name}"

    async def put_away(self, base: str | None) -> None:
        if self._manifest.exists() or (await self.manifest()).held:
            return
        if has_link_at(self.root):
            raise blocked(f"{self.root} has been replaced by a link.", "Put the folder itself back there first.")
        common = await self._common()
        found = await asyncio.to_thread(registrations.registrations_within, common, self.root)
        held, blobs = [], {}
        for top, registration in found.items():
            git = through(self.git, registration)
            branch = await registrations.held_branch(git)
            tip = await resolve(git, f"refs/heads/{branch}") if branch else None
            objects = await registrations.needed_objects(git, filter(None, (base, tip)))
            await registrations.keep_objects(self.git, self.refs, objects)
            held.append(Held(registration.name, top == self.root, branch, tip))
            if top == self.root:
                in_head = await committed.blobs_of(git, await resolve(git, "HEAD"))
                blobs = {path: id for path, id in in_head.items() if id in objects}
        caches = await caches_in(self.git.at(self.root)) if registrations.is_registered(self.root) else []
        manifest = Manifest(tuple(held), tuple(map(os.fsencode, caches)))
        await asyncio.to_thread(self._move_out, manifest, common)
        await asyncio.to_thread(self._shrink, manifest, blobs)

    async def bring_back(self) -> Manifest:
        """Gives what had been put away. Follow it with `clear`."""
        manifest = await self.manifest()
        common = await self._common()
        waiting = [held for held in manifest.held if (self.aside(common) / held.name).exists()]
        self._require_room([common / "worktrees" / held.name for held in waiting])
        if self.files.exists():
            await committed.put_back(self.git, self.files, manifest.left_to_git)
            self.root.parent.mkdir(mode=0o700, exist_ok=True)
            self.files.rename(self.root)
        for held in waiting:
            git = through(self.git, self.aside(common) / held.name)
            if held.branch:
                branch = await registrations.free_branch(self.git, held.branch, held.tip)
                if branch != await registrations.held_branch(git):
                    await registrations.hold_branch(git, branch)
            (common / "worktrees").mkdir(exist_ok=True)
            (git.folder.rename(common / "worktrees" / held.name) / _HELD).unlink(missing_ok=True)
        with contextlib.suppress(FileNotFoundError):
            self.aside(common).rmdir()
        return manifest

    async def manifest(self) -> Manifest:
        if not self._manifest.exists():
            notes = sorted(self.aside(await self._common()).glob(f"*/{_HELD}"))
            return Manifest(tuple(msgspec.json.decode(note.read_bytes(), type=Held) for note in notes))
        return await asyncio.to_thread(lambda: msgspec.json.decode(self._manifest.read_bytes(), type=Manifest))

    async def clear(self) -> None:
        """Once the worktree is back."""
        self._manifest.unlink(missing_ok=True)
        with contextlib.suppress(OSError):
            self.folder.rmdir()
        with contextlib.suppress(DeckError):
            await registrations.drop_refs(self.git, self.refs)

    async def registered(self) -> dict[Path, bool]:
        """The registrations, whether archived or not, and which is the worktree's own."""
        common = await self._common()
        found = await asyncio.to_thread(registrations.registrations_within, common, self.root)
        paths = (*found.values(), *sorted(self.aside(common).glob("*")))
        return {path: path.name == self.root.name or path == found.get(self.root) for path in paths}

    async def discard(self) -> None:
        """Delete the worktree and its archive for good. The repository may be gone."""
        for folder in (self.root, self.folder):
            await asyncio.to_thread(remove_tree, folder)
            if folder.exists():
                raise blocked(f"Some of {folder} could not be deleted.", "Check who owns its files, then try again.")
        with contextlib.suppress(DeckError):
            for folder in (*await self.registered(), self.aside(await self._common())):
                await asyncio.to_thread(remove_tree, folder)
            await registrations.drop_refs(self.git, self.refs)

    @property
    def has_repository(self) -> bool:
        return (self.git.folder / ".git").exists()

    async def _common(self) -> Path:
        if not self.has_repository:
            files = self.files if self.files.exists() else self.root
            hint = f"Put it back at that path, then try again. What was not committed is in {files}."
            raise blocked(f"The session's repository is no longer at {self.git.folder}.", hint)
        return await common_folder(self.git)

    def _require_room(self, places: list[Path]) -> None:
        if self.files.exists() and self.root.exists() and any(self.root.iterdir()):
            raise blocked(f"{self.root} has been made again, and holds files.", "Move it away, then restore again.")
        for place in places:
            if place.exists():
                hint = "Remove that worktree, which `git worktree list` shows, then restore again."
                raise blocked(f"Another worktree is now registered as {place}.", hint)

    def _move_out(self, manifest: Manifest, common: Path) -> None:
        self.folder.parent.mkdir(mode=0o700, exist_ok=True)
        self.folder.mkdir(mode=0o700, exist_ok=True)
        self._save(manifest)
        # These go first, since `git worktree prune` would delete one whose folder had left.
        for held in manifest.held:
            self.aside(common).mkdir(exist_ok=True)
            (common / "worktrees" / held.name / _HELD).write_bytes(msgspec.json.encode(held))
            (common / "worktrees" / held.name).rename(self.aside(common) / held.name)
        if self.root.exists():
            self.root.rename(self.files)

    def _shrink(self, manifest: Manifest, blobs: dict[bytes, str]) -> None:
        for cache in manifest.caches:
            remove_tree(self.files / os.fsdecode(cache))
        files = committed.find(self.files, blobs)
        self._save(replace(manifest, left_to_git=tuple(files)))
        committed.remove(self.files, files)

    def _save(self, manifest: Manifest) -> None:
        write_durably(self._manifest, msgspec.json.encode(manifest))
