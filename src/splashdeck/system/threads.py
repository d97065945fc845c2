"""Work on files, off the event loop."""

import asyncio
import contextlib
import tempfile
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import ParamSpec, TypeVar

from splashdeck.system.files import remove_tree

P = ParamSpec("P")
T = TypeVar("T")


async def whole(work: Callable[P, T], *args: P.args, **keywords: P.kwargs) -> T:
    """A thread cannot be cancelled, so it is waited for: it must not go on writing to what is being removed."""
    running = asyncio.ensure_future(asyncio.to_thread(work, *args, **keywords))
    try:
        return await asyncio.shield(running)
    finally:
        await asyncio.wait([running])


@contextlib.asynccontextmanager
async def scratch_folder(prefix: str) -> AsyncIterator[Path]:
    """A temporary folder that may come to hold many files."""
    folder = Path(tempfile.mkdtemp(prefix=prefix))
    try:
        yield folder
    finally:
        await whole(remove_tree, folder)
