"""Git's lock files, taken so that one of ours can be told from anyone else's after a crash."""

import asyncio
import contextlib
import os
from collections.abc import Iterable
from pathlib import Path

from splashdeck.model.landings import Refused
from splashdeck.system.threads import whole

_PATIENCE_SECONDS = 1.0
_TAKEN_WITHIN_SECONDS = 10


async def lock_index(index: Path, mark: bytes) -> None:
    """Until it is unlocked, the user's git can neither stage, commit nor switch. One with this mark is ours already."""
    lock, until = _lock_of(index), asyncio.get_running_loop().time() + _PATIENCE_SECONDS
    while _content(lock) != mark:
        try:
            await whole(_create, lock, mark)
        except FileExistsError:
            # An editor's `git status` holds it for an instant.
            if asyncio.get_running_loop().time() > until:
                hint = "Let that finish, then try again. If no git is running there, delete the file."
                raise Refused("checkout", f"Another git command holds {lock}.", hint) from None
            await asyncio.sleep(0.05)


def _create(lock: Path, mark: bytes) -> None:
    file = lock.open("xb")
    try:
        with file:
            file.write(mark)
            file.flush()
            os.fsync(file.fileno())
    except OSError:
        # Without its mark, nobody could ever tell that it is ours.
        lock.unlink()
        raise


def unlock_index(index: Path, mark: bytes) -> None:
    if _content(lock := _lock_of(index)) == mark:
        lock.unlink()


async def clear_ref_locks(refs: Iterable[Path], commits: Iterable[str], began: float) -> None:
    """Remove what a `git update-ref` left that began then, for one of these commits, and was killed."""
    contents = {b"", *(commit.encode() for commit in commits)}

    def ours() -> set[tuple[Path, float]]:
        found = set()
        for lock in map(_lock_of, refs):
            with contextlib.suppress(FileNotFoundError):
                made = lock.stat().st_mtime
                if 0 <= made - began < _TAKEN_WITHIN_SECONDS and lock.read_bytes().strip() in contents:
                    found.add((lock, made))
        return found

    if found := ours():
        # A git that is alive lets go of such a lock at once.
        await asyncio.sleep(_PATIENCE_SECONDS)
        for lock, _ in found & ours():
            lock.unlink(missing_ok=True)


def _lock_of(file: Path) -> Path:
    return file.with_name(f"{file.name}.lock")


def _content(lock: Path) -> bytes | None:
    try:
        with lock.open("rb") as file:
            return file.read(4096)
    except FileNotFoundError:
        return None
