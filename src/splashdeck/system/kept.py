"""Our side of a keeper (see `keeper.py`), which holds a program on Linux and macOS."""

import asyncio
import contextlib
import marshal
import os
import socket
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT

import psutil

from splashdeck.model.base import new_id
from splashdeck.system.ledger import OWNER_VARIABLE, Ledger

ADOPTS = sys.platform == "linux"
"""Whether the system can hand orphans to the keeper. Otherwise it searches for them."""
_KEEPER = (sys.executable, "-I", "-S", str(Path(__file__).with_name("keeper.py")))
_KEEPER_ENV = {name: value for name, value in os.environ.items() if name.endswith("LD_LIBRARY_PATH")}
_LIBRARIES = str(Path(psutil.__file__).parent.parent)


class Kept:
    def __init__(
        self, ledger: Ledger, owner: str, keeper: int, reports: asyncio.StreamReader, lifeline: asyncio.StreamWriter
    ) -> None:
        self._ledger = ledger
        self._owner = owner
        self._keeper = keeper
        self._reports = reports
        self._lifeline = lifeline

    def family(self) -> list[psutil.Process]:
        try:
            return psutil.Process(self._keeper).children(recursive=True)
        except psutil.NoSuchProcess:
            return []

    def stop(self) -> None:
        if not self._lifeline.is_closing():
            with contextlib.suppress(OSError):
                self._lifeline.write_eof()

    async def watch(self) -> int:
        report = (await self._reports.readline()).split()
        self._lifeline.close()
        if not report:  # the keeper itself was killed
            await asyncio.to_thread(self._ledger.reap, [self._owner])
        self._ledger.remove(self._owner)
        return int(report[1]) if report and report[1] != b"None" else -9


async def start(
    ledger: Ledger, argv: Sequence[str], cwd: Path, env: Mapping[str, str], talk: bool, terminal: int | None
) -> tuple[Kept, asyncio.subprocess.Process]:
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
                limit=1,  # reading pauses until we ask for more, which `processes._chunks` relies on
            )
        variables = {**env, "PWD": str(cwd), OWNER_VARIABLE: owner}
        mark = None if ADOPTS else (OWNER_VARIABLE, owner)
        lifeline.write(marshal.dumps((list(argv), variables, _LIBRARIES, terminal is not None, mark)))
        word, _, rest = (await reports.readline()).decode().strip().partition(" ")
        if word != "started":
            await keeper.communicate(b"" if keeper.stdin else None)
            raise OSError(0, rest or "its keeper died")
        ledger.add(owner, int(rest))
    except BaseException:
        lifeline.close()
        raise
    return Kept(ledger, owner, keeper.pid, reports, lifeline), keeper
