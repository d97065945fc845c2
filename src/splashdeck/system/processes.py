"""Child processes that cannot outlive their owner. Each runs under a keeper, or on Windows in a Job Object."""

import asyncio
import contextlib
import sys
import time
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import psutil

from splashdeck.model.problems import DeckError, blocked
from splashdeck.system.background import Background
from splashdeck.system.ledger import Ledger

if sys.platform == "win32":
    from splashdeck.system.win_jobs import start
else:
    from splashdeck.system.kept import start

_GATHER_SECONDS = 0.002
_WATCH_SECONDS = 0.2
_SMALL_READ = 16 * 1024
KEPT_HEAD, KEPT_TAIL = 16 * 1024, 48 * 1024


@dataclass(frozen=True)
class Finished:
    code: int
    output: str
    seconds: float
    timed_out: bool


class Streams(Protocol):
    stdin: asyncio.StreamWriter | None
    stdout: asyncio.StreamReader | None
    stderr: asyncio.StreamReader | None

    async def communicate(self) -> object: ...


class Holder(Protocol):
    """What keeps a program and its descendants together."""

    def family(self) -> list[psutil.Process]: ...
    def stop(self) -> None: ...
    async def watch(self) -> int: ...


class Child:
    """A running program and its descendants. Whoever starts one ends and releases it."""

    def __init__(self, holder: Holder, streams: Streams, exited: asyncio.Task[int]) -> None:
        self._holder = holder
        self._streams = streams
        self._exited = exited

    def write(self, data: bytes) -> None:
        if (stdin := self._streams.stdin) and not stdin.is_closing():
            stdin.write(data)

    def stdout(self) -> AsyncIterator[bytes]:
        return _chunks(self._streams.stdout)

    def stderr(self) -> AsyncIterator[bytes]:
        return _chunks(self._streams.stderr)

    def family(self) -> list[psutil.Process]:
        """The program and its descendants, with its orphans too except on macOS."""
        return self._holder.family()

    async def wait(self, must_end: Callable[[], bool] | None = None) -> int:
        """The program's exit code, once its descendants are gone too. Negative for a signal."""
        while must_end and not (await asyncio.wait([self._exited], timeout=_WATCH_SECONDS))[0]:
            if must_end():
                return await self.end()
        return await asyncio.shield(self._exited)

    async def end(self, grace: float = 0) -> int:
        """Close its input and give it `grace` seconds to leave; then SIGTERM for all, and SIGKILL a second later.

        Windows has no such warning, and ends them at once.
        """
        if self._streams.stdin:
            self._streams.stdin.close()
        try:
            await asyncio.wait([self._exited], timeout=grace)
        finally:
            self._holder.stop()
        return await self.wait()

    async def release(self) -> None:
        """After `end`, once nobody reads any more: drop the rest of the output, and wait for the keeper to go."""
        await self._streams.communicate()


class Supervisor:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._watchers = Background()

    async def spawn(
        self, argv: Sequence[str], cwd: Path, env: Mapping[str, str], *, talk: bool = True, terminal: int | None = None
    ) -> Child:
        """`argv[0]` is a full path. Without `talk`, there is no input, and errors go with the output.

        `terminal` is a descriptor, or a pseudo-console, that takes the place of the pipes as its terminal.
        """
        # Cut off halfway, a start would leave a process that nobody holds.
        starting = asyncio.create_task(self._start(argv, cwd, env, talk, terminal))
        try:
            return await asyncio.shield(starting)
        except asyncio.CancelledError:
            with contextlib.suppress(DeckError):
                child = await starting
                await child.end()
                await child.release()
            raise

    async def _start(
        self, argv: Sequence[str], cwd: Path, env: Mapping[str, str], talk: bool, terminal: int | None
    ) -> Child:
        try:
            holder, streams = await start(self._ledger, argv, cwd, env, talk, terminal)
        except OSError as error:
            hint = "Check that the folder and the program exist, and the interpreter on the program's first line."
            raise blocked(f"Cannot start {argv[0]} in {cwd}: {str(error.strerror).rstrip('.')}.", hint) from None
        return Child(holder, streams, self._watchers.start(holder.watch()))

    async def run(
        self,
        argv: Sequence[str],
        cwd: Path,
        env: Mapping[str, str],
        *,
        until: float | None = None,
        must_end: Callable[[], bool] | None = None,
    ) -> Finished:
        """Run in bounded memory, to the end or `until` a time of the loop's clock. Cancelling ends the whole tree.

        `must_end` is asked a few times a second.
        """
        started = time.monotonic()
        child = await self.spawn(argv, cwd, env, talk=False)
        output = asyncio.create_task(_ends_of(child.stdout()))
        try:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout_at(until) as limit:
                    await child.wait(must_end)
        finally:
            code, text = await asyncio.gather(child.end(), output)
            await child.release()
        return Finished(code, text, time.monotonic() - started, limit.expired())


async def _chunks(stream: asyncio.StreamReader | None) -> AsyncIterator[bytes]:
    asked = time.monotonic()
    while stream and (chunk := await stream.read(1 << 20)):
        is_fast = time.monotonic() - asked < _GATHER_SECONDS
        yield chunk
        if is_fast and len(chunk) < _SMALL_READ:
            # Let a fast writer fill the pipe: waking for each of its lines costs more than parsing them.
            await asyncio.sleep(_GATHER_SECONDS)
        asked = time.monotonic()


async def _ends_of(chunks: AsyncIterator[bytes]) -> str:
    kept, total = bytearray(), 0
    async for chunk in chunks:
        total += len(chunk)
        kept += chunk
        del kept[KEPT_HEAD:-KEPT_TAIL]
    if total > len(kept):
        # Whole lines only: half of a secret would get past the redactor.
        head, tail = kept[:KEPT_HEAD].rpartition(b"\n")[0], kept[KEPT_HEAD:].partition(b"\n")[2]
        kept = head + f"\n[{total - len(head) - len(tail):,} bytes left out]\n".encode() + tail
    return kept.decode(errors="replace")


def describe_exit(code: int) -> str:
    if sys.platform == "win32" and not 0 <= code < 1 << 31:
        return "was ended" if code < 0 else f"crashed with status 0x{code:X}"
    return f"was ended by signal {-code}" if code < 0 else f"exited with status {code}"
