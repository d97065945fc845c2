"""Work on files, off the event loop."""

import asyncio
from collections.abc import Callable
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


async def whole(work: Callable[P, T], *args: P.args, **keywords: P.kwargs) -> T:
    """A thread cannot be cancelled, so it is waited for: it must not go on writing to what is being removed."""
    running = asyncio.ensure_future(asyncio.to_thread(work, *args, **keywords))
    try:
        return await asyncio.shield(running)
    finally:
        await asyncio.wait([running])
