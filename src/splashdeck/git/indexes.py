"""Indexes of our own, so that git can compare and store files without the user's."""

import asyncio
import contextlib
import os
import shutil
import tempfile
from collections.abc import AsyncIterator, Iterator
from pathlib import Path

from splashdeck.git.command import Git
from splashdeck.git.layout import index_file
from splashdeck.model.problems import failed

_SETTINGS = (
    *("splitIndex=false", "safecrlf=false"),
    # With any of these the other way, git may overlook a change.
    *("fsmonitor=false", "untrackedCache=false", "trustctime=true", "checkStat=default", "ignoreStat=false"),
)
OPTIONS = tuple(part for setting in _SETTINGS for part in ("-c", f"core.{setting}"))


@contextlib.contextmanager
def own_index(git: Git) -> Iterator[tuple[Git, Path]]:
    with tempfile.TemporaryDirectory(prefix="splashdeck-index-") as folder:
        index = Path(folder, "index")
        yield git.setting(GIT_INDEX_FILE=str(index)), index


@contextlib.asynccontextmanager
async def copy_of_index(git: Git) -> AsyncIterator[Git]:
    """Git with an index of its own. That it begins as a copy spares git from hashing every file again."""
    real = await index_file(git)
    with contextlib.ExitStack() as stack:
        try:
            scratch, index = stack.enter_context(own_index(git))
            await asyncio.to_thread(copy_index, real, index)
        except OSError as error:
            hint = "Check its permissions, and the free space in the temporary folder."
            raise failed(f"Cannot copy {real}: {error.strerror}.", hint) from None
        yield scratch


def copy_index(real: Path, index: Path) -> None:
    """Its time matters: git rereads files as new as the index."""
    with contextlib.suppress(FileNotFoundError), real.open("rb") as source:
        with index.open("wb") as copy:
            shutil.copyfileobj(source, copy)
        written = os.fstat(source.fileno()).st_mtime_ns
        os.utime(index, ns=(written, written))
