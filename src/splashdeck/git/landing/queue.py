"""The queue that all daemons share: numbered tickets in a git folder, each locked by its holder."""

import asyncio
import contextlib
import os
from collections.abc import AsyncIterator, Awaitable, Callable
from pathlib import Path

from splashdeck.git.command import Git
from splashdeck.git.layout import common_folder
from splashdeck.system.files import open_plain
from splashdeck.system.locks import try_lock, try_lock_folder

_TICKET = "splashdeck-ticket-"
_POLL_SECONDS = 0.1


@contextlib.asynccontextmanager
async def turn(git: Git, waiting: Callable[[int], Awaitable[object]]) -> AsyncIterator[None]:
    """Wait for all who came earlier. `waiting` is told how many those are, whenever that changes."""
    folder = await common_folder(git)
    with contextlib.ExitStack() as held:
        async with _tickets(folder) as tickets:
            number = max(tickets, default=0) + 1
            descriptor = open_plain(ticket := folder / f"{_TICKET}{number}", os.O_RDWR | os.O_CREAT | os.O_EXCL)
            try_lock(descriptor)  # nobody else can have seen it yet
            held.callback(os.close, descriptor)
            held.callback(ticket.unlink, missing_ok=True)
        told = 0
        while ahead := sum(other < number for other in tickets):
            if ahead != told:
                await waiting(told := ahead)
            await asyncio.sleep(_POLL_SECONDS)
            async with _tickets(folder) as tickets:
                pass
        yield


@contextlib.asynccontextmanager
async def _tickets(folder: Path) -> AsyncIterator[list[int]]:
    """Those that are held. Nobody else draws or drops one meanwhile, which is only ever for an instant."""
    while (descriptor := try_lock_folder(folder)) is None:
        await asyncio.sleep(_POLL_SECONDS)
    try:
        yield [int(ticket.name.removeprefix(_TICKET)) for ticket in folder.glob(f"{_TICKET}*") if _is_held(ticket)]
    finally:
        os.close(descriptor)


def _is_held(ticket: Path) -> bool:
    with contextlib.suppress(FileNotFoundError), os.fdopen(open_plain(ticket), "rb") as file:
        if not try_lock(file.fileno(), shared=True):
            return True
        ticket.unlink()
    return False
