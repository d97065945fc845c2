"""Snapshots: git trees of a folder's content, made without touching the user's index."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from splashdeck.git.command import Git
from splashdeck.git.diffs import TreeChange


@contextlib.contextmanager
def _own_index(git: Git) -> Iterator[tuple[Git, Path]]:
    with tempfile.TemporaryDirectory(prefix="splashdeck-index-") as folder:
        index = Path(folder, "index")
        yield git.setting(GIT_INDEX_FILE=str(index)), index


async def snapshot(git: Git, never: Path) -> str:
    """The tree of the folder's tracked and untracked files, ignored ones aside. `never` is our own data folder."""
    real_index = await git.text("rev-parse", "--path-format=absolute", "--git-path", "index")
    with _own_index(git) as (scratch, index):
        # A copy spares git from hashing every file again. Its time matters: git rereads files as new as the index.
        with contextlib.suppress(FileNotFoundError), Path(real_index).open("rb") as source:
            with index.open("wb") as copy:
                shutil.copyfileobj(source, copy)
            written = os.fstat(source.fileno()).st_mtime_ns
            os.utime(index, ns=(written, written))
        scope = ["."]
        if never.is_relative_to(git.folder) and await git.ask("check-ignore", "--quiet", str(never)) is None:
            scope.append(f":(exclude,literal){never.relative_to(git.folder)}")
        options = ("-c", "core.splitIndex=false", "-c", "core.safecrlf=false", "-c", "core.fsmonitor=false")
        await scratch.raw(*options, "add", "--all", "--", *scope)
        return await scratch.text(*options, "write-tree")


async def with_reverted(git: Git, tree: str, changes: Iterable[TreeChange]) -> str:
    """`tree` with those changes undone. `git` is at the top of a checkout."""
    lines = b"".join(f"{change.old_mode} {change.old_id}\t".encode() + change.raw_path + b"\0" for change in changes)
    with _own_index(git) as (scratch, _):
        await scratch.raw("read-tree", tree)
        await scratch.raw("update-index", "--replace", "-z", "--index-info", stdin=lines)
        return await scratch.text("write-tree")
