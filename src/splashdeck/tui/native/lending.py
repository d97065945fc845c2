"""Runs a program on the real terminal, and takes the terminal back whole. What it shows never passes through us."""

import asyncio
import contextlib
import ctypes
import functools
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from textual.app import App

from splashdeck.model.problems import blocked, refused
from splashdeck.system.display import one_line
from splashdeck.system.executables import startable
from splashdeck.system.processes import describe_exit
from splashdeck.tui.native import terminal

_LEAVING_SECONDS = 3
_SET_PARENT_DEATH_SIGNAL = 1
_turn = asyncio.Lock()


async def run_on_terminal(
    app: App[Any], argv: Sequence[str], *, folder: str | None = None, env: Mapping[str, str] | None = None
) -> int:
    """Its exit status, or minus the signal that ended it. After a failure, its last words stay up until a key.

    The event loop goes on meanwhile, but nothing is drawn and no bell rings. Cancelling this ends the program.
    """
    if _turn.locked():
        raise refused("Another program has the terminal.")
    async with _turn:
        if app.is_headless:
            return await _run(argv, folder, env, subprocess.DEVNULL)
        with _stepped_aside(app), terminal.keys_left_to_the_program():
            with terminal.kept_whole():
                status = await _run(argv, folder, env, None)
            if status not in (0, -signal.SIGINT, 128 + signal.SIGINT):
                await terminal.pause(f"{one_line(Path(argv[0]).name)} {describe_exit(status)}. Press a key to go back.")
        return status


@contextlib.contextmanager
def _stepped_aside(app: App[Any]) -> Iterator[None]:
    driver: Any = app._driver
    failure = None
    # Textual takes the terminal again only if no exception reaches it.
    with app.suspend(), app.batch_update():
        # A suspended driver queues what it is given, for a thread that has ended, and blocks when that queue is full.
        driver.write = lambda _: None
        try:
            yield
        except BaseException as error:
            if app._exit or not app.is_running:
                raise
            failure = error
        del driver.write
    if failure:
        raise failure


async def _run(argv: Sequence[str], folder: str | None, env: Mapping[str, str] | None, streams: int | None) -> int:
    try:
        # In our own process group, so that the shell stops and continues both as one job.
        process = subprocess.Popen(
            startable(argv, env), cwd=folder, env=env, stdin=streams, stdout=streams, stderr=streams, preexec_fn=_tie()
        )
    except OSError as error:
        raise blocked(f"Cannot start {argv[0]}: {error.strerror}.", f"Check {error.filename or argv[0]}.") from None
    try:
        return await _wait(process)
    finally:
        # We are quitting, if it still runs. An await would be cancelled again, and leave it writing over the shell.
        for end in (process.terminate, process.kill):
            with contextlib.suppress(subprocess.TimeoutExpired):
                end()
                process.wait(_LEAVING_SECONDS)


def _tie() -> Callable[[], object] | None:
    """If we are killed, the shell takes the terminal, so the program is told that it has lost that. Only Linux can."""
    if sys.platform != "linux":
        return None
    return functools.partial(ctypes.CDLL(None).prctl, _SET_PARENT_DEATH_SIGNAL, int(signal.SIGHUP))


async def _wait(process: subprocess.Popen[bytes]) -> int:
    if sys.platform == "win32":
        return await asyncio.to_thread(process.wait)
    while process.returncode is None:
        _, status = await asyncio.to_thread(os.waitpid, process.pid, os.WUNTRACED)
        if os.WIFSTOPPED(status):
            terminal.stop_with(process.pid)
        else:
            process.returncode = os.waitstatus_to_exitcode(status)
    return process.returncode
