"""Child processes that cannot outlive their owner. Each runs under a keeper (see `keeper.py`)."""

import asyncio
import contextlib
import marshal
import os
import socket
import sys
import time
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT

import psutil

from splashdeck.model.base import new_id
from splashdeck.model.problems import DeckError, blocked
from splashdeck.system.background import Background
from splashdeck.system.ledger import OWNER_VARIABLE, Ledger

_KEEPER = (sys.executable, "-I", "-S", str(Path(__file__).with_name("keeper.py")))
_KEEPER_ENV = {name: value for name, value in os.environ.items() if name.endswith("LD_LIBRARY_PATH")}
_LIBRARIES = str(Path(psutil.__file__).parent.parent)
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


class Child:
    """A running program and its descendants. Whoever starts one ends and releases it."""

    def __init__(
        self, keeper: asyncio.subprocess.Process, lifeline: asyncio.StreamWriter, exited: asyncio.Task[int]
    ) -> None:
        self._keeper = keeper
        self._lifeline = lifeline
        self._exited = exited

    def write(self, data: bytes) -> None:
        if (stdin := self._keeper.stdin) and not stdin.is_closing():
            stdin.write(data)

    def stdout(self) -> AsyncIterator[bytes]:
        return _chunks(self._keeper.stdout)

    def stderr(self) -> AsyncIterator[bytes]:
        return _chunks(self._keeper.stderr)

    def family(self) -> list[psutil.Process]:
        """The program and its descendants, orphans included."""
        try:
            return psutil.Process(self._keeper.pid).children(recursive=True)
        except psutil.NoSuchProcess:
            return []

    async def wait(self, must_end: Callable[[], bool] | None = None) -> int:
        """The program's exit code, once its descendants are gone too. Negative for a signal."""
        while must_end and not (await asyncio.wait([self._exited], timeout=_WATCH_SECONDS))[0]:
            if must_end():
                return await self.end()
        return await asyncio.shield(self._exited)

    async def end(self, grace: float = 0) -> int:
        """Close its input and give it `grace` seconds to leave; then SIGTERM for all, and SIGKILL a second later."""
        if self._keeper.stdin:
            self._keeper.stdin.close()
        try:
            await asyncio.wait([self._exited], timeout=grace)
        finally:
            if not self._lifeline.is_closing():
                with contextlib.suppress(OSError):
                    self._lifeline.write_eof()
        return await self.wait()

    async def release(self) -> None:
        """After `end`, once nobody reads any more: drop the rest of the output, and wait for the keeper to go."""
        await self._keeper.communicate()


class Supervisor:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._watchers = Background()

    async def spawn(
        self, argv: Sequence[str], cwd: Path, env: Mapping[str, str], *, talk: bool = True, terminal: int | None = None
    ) -> Child:
        """`argv[0]` is a full path. Without `talk`, there is no input, and errors go with the output.

        `terminal` is a descriptor that takes the place of the pipes, and becomes the controlling terminal.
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
        owner = new_id() + new_id()
        pipes = (PIPE, PIPE, PIPE) if talk else (DEVNULL, PIPE, STDOUT)
        stdin, stdout, stderr = pipes if terminal is None else (terminal, terminal, terminal)
        ours, theirs = socket.socketpair()
        reports, lifeline = await asyncio.open_connection(sock=ours)
        try:
            with theirs:
                keeper = await asyncio.create_subprocess_exec(
                    *_KEEPER,
                    str(theirs.fileno()),
                    stdin=stdin,
                    stdout=stdout,
                    stderr=stderr,
                    cwd=cwd,
                    env=_KEEPER_ENV,
                    pass_fds=[theirs.fileno()],
                    start_new_session=True,
                    limit=1,  # reading pauses until we ask for more, which `_chunks` relies on
                )
            variables = {**env, "PWD": str(cwd), OWNER_VARIABLE: owner}
            lifeline.write(marshal.dumps((list(argv), variables, _LIBRARIES, terminal is not None)))
            word, _, rest = (await reports.readline()).decode().strip().partition(" ")
            if word != "started":
                await keeper.communicate(b"" if keeper.stdin else None)
                raise OSError(0, rest or "its keeper died")
            self._ledger.add(owner, int(rest))
        except BaseException as error:
            lifeline.close()
            if isinstance(error, OSError):
                hint = "Check that the folder and the program exist, and the interpreter on the program's first line."
                raise blocked(f"Cannot start {argv[0]} in {cwd}: {error.strerror}.", hint) from None
            raise
        return Child(keeper, lifeline, self._watchers.start(self._watch(owner, reports, lifeline)))

    async def _watch(self, owner: str, reports: asyncio.StreamReader, lifeline: asyncio.StreamWriter) -> int:
        report = (await reports.readline()).split()
        lifeline.close()
        # Without a report the keeper itself was killed. Only on Linux can it find every orphan.
        if not report or sys.platform != "linux":
            await asyncio.to_thread(self._ledger.reap, [owner])
        self._ledger.remove(owner)
        return int(report[1]) if report and report[1] != b"None" else -9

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
    while stream and (chunk := await stream.read(1 << 20)):
        yield chunk
        if len(chunk) < _SMALL_READ:
            # Let a fast writer fill the pipe: waking for each of its lines costs more than parsing them.
            await asyncio.sleep(_GATHER_SECONDS)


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
    return f"was ended by signal {-code}" if code < 0 else f"exited with status {code}"
