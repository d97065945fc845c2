"""Files whose very bytes are in the last commit, which an archive need not hold twice. No filter has a say in it."""

import asyncio
import contextlib
import hashlib
import io
import os
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path

from splashdeck.git.blobs import tree_files
from splashdeck.git.command import Git
from splashdeck.git.modes import SUBMODULE
from splashdeck.model.base import Record
from splashdeck.model.problems import failed

_LARGEST = 32 * 1024 * 1024
"""Of a file that is left to git, and of what is read back from it at once."""


class Committed(Record, frozen=True, array_like=True):
    path: bytes
    id: str
    size: int
    mode: int
    modified: int


async def blobs_of(git: Git, commit: str | None) -> dict[bytes, str]:
    files = await tree_files(git, commit) if commit else ()
    return {path: file.id for path, file in files if file.mode != SUBMODULE}


def walk(top: Path, skipped: Sequence[str] = ()) -> Iterator[tuple[bytes, os.stat_result]]:
    """All but folders, following no link. A folder that cannot be read is given in place of its content."""
    passed, waiting = set(map(os.fsencode, skipped)), [b""]
    while waiting:
        folder = waiting.pop()
        try:
            entries = list(os.scandir(bytes(top) + b"/" + folder))
        except FileNotFoundError:
            continue
        except OSError:
            yield folder, (top / os.fsdecode(folder)).parent.lstat()
            continue
        for entry in entries:
            with contextlib.suppress(FileNotFoundError):
                if not entry.is_dir(follow_symlinks=False):
                    yield folder + entry.name, entry.stat(follow_symlinks=False)
                elif folder + entry.name not in passed:
                    waiting.append(folder + entry.name + b"/")


def holds_blob(file: Path, facts: os.stat_result, id: str | None) -> bool:
    with contextlib.suppress(OSError):
        if id and stat.S_ISLNK(facts.st_mode):
            return _id_of(bytes(file.readlink()), like=id) == id
        if id and stat.S_ISREG(facts.st_mode) and facts.st_size <= _LARGEST:
            return _id_of(file.read_bytes(), like=id) == id
    return False


def find(top: Path, blobs: dict[bytes, str]) -> list[Committed]:
    return [
        Committed(path, blobs[path], facts.st_size, stat.S_IMODE(facts.st_mode), facts.st_mtime_ns)
        for path, facts in walk(top)
        if stat.S_ISREG(facts.st_mode) and holds_blob(top / os.fsdecode(path), facts, blobs.get(path))
    ]


def remove(top: Path, files: Sequence[Committed]) -> None:
    """One that has been written to since, or cannot be removed, stays."""
    for file in files:
        with contextlib.suppress(OSError):
            facts = (path := top / os.fsdecode(file.path)).lstat()
            if (facts.st_size, facts.st_mtime_ns) == (file.size, file.modified):
                path.unlink()


async def put_back(git: Git, top: Path, files: Sequence[Committed]) -> None:
    missing = await asyncio.to_thread(lambda: [f for f in files if not os.path.lexists(top / os.fsdecode(f.path))])
    while missing:
        batch, size = [], 0
        while missing and size < _LARGEST:
            batch.append(missing.pop())
            size += batch[-1].size
        asked = "".join(f"{file.id}\n" for file in batch).encode()
        blobs = await git.raw("--no-replace-objects", "cat-file", "--batch", stdin=asked)
        await asyncio.to_thread(_write, top, batch, io.BytesIO(blobs))


def _write(top: Path, files: Sequence[Committed], blobs: io.BytesIO) -> None:
    for file in files:
        blobs.readline()
        data, path = blobs.read(file.size + 1)[:-1], top / os.fsdecode(file.path)
        if _id_of(data, like=file.id) != file.id:
            hint = f"Put back the repository as it was. All that was not committed is in {top}."
            raise failed(f"The repository no longer has the object {file.id}, which the archive needs.", hint)
        # Beside the worktree, so that a crash leaves no part of a file in it.
        partial = top.with_name("partial")
        partial.unlink(missing_ok=True)
        partial.write_bytes(data)
        partial.chmod(file.mode)
        os.utime(partial, ns=(file.modified, file.modified))
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.rename(path)


def _id_of(data: bytes, like: str) -> str:
    return hashlib.new("sha1" if len(like) == 40 else "sha256", b"blob %d\0" % len(data) + data).hexdigest()
