"""How a process that is meant to last is started, asked to leave, and tied to another.

Windows has no signal to ask with and no `exec`, and its loop cannot watch a descriptor.
"""

import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from splashdeck.system.executables import APART


def take_input() -> int:
    """Standard input, for a thread to wait on. On Windows that holds up all other use of it, as by each DLL's start."""
    tie = os.dup(0)
    with open(os.devnull, "rb") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)
    return tie


if sys.platform == "win32":
    import _winapi
    import ctypes
    import re
    import secrets
    from ctypes.wintypes import HANDLE

    from splashdeck.model.problems import blocked
    from splashdeck.system.win_api import checked, kernel
    from splashdeck.system.win_jobs import after

    KILL = "taskkill /f /pid"
    kernel.CreateEventW.restype = kernel.OpenEventW.restype = HANDLE
    _MAY_SET = 2
    _NO_SUCH_EVENT = 2

    def start_lasting(argv: Sequence[str], env: Mapping[str, str] | None, **streams: Any) -> subprocess.Popen[bytes]:
        """On a hidden console of its own. With none at all, each program that it starts would open a window."""
        argv = (re.sub(r"(?i)\bpythonw\.exe$", "python.exe", argv[0]), *argv[1:])  # the first would get no console
        # Its folder could not be removed while it is there.
        options = {"env": env, "cwd": os.environ["SYSTEMROOT"], **streams}
        try:
            # OpenSSH and some terminals end their job when they close.
            flags = APART["creationflags"] | subprocess.CREATE_BREAKAWAY_FROM_JOB
            return subprocess.Popen(argv, creationflags=flags, **options)
        except PermissionError:  # our job lets nothing out
            return subprocess.Popen(argv, **APART, **options)

    def allow_enough_files() -> None:
        """Handles have no such limit."""

    def listen_for_stop(leave: Callable[[], object]) -> str | None:
        """Gives the name to ask by. Nobody can guess it, and it holds across sign-ins, as over SSH."""
        name = rf"Global\splashdeck-{secrets.token_hex(16)}"
        event = checked(kernel.CreateEventW(None, True, False, name))
        after(lambda: _winapi.WaitForSingleObject(event, _winapi.INFINITE), leave)
        return name

    def ask_to_stop(pid: int, name: str | None) -> None:
        if event := kernel.OpenEventW(_MAY_SET, False, name):
            kernel.SetEvent(HANDLE(event))
            _winapi.CloseHandle(event)
        elif ctypes.get_last_error() != _NO_SUCH_EVENT:
            hint = "If it was started as administrator, stop it as administrator."
            raise blocked(f"Cannot ask process {pid} to stop: {ctypes.FormatError(ctypes.get_last_error())}", hint)

    def when_input_closes(leave: Callable[[], object]) -> None:
        tie = take_input()
        after(lambda: os.read(tie, 1), leave)

    def become(argv: Sequence[str], tied: str) -> int:
        """It shares our console, so Ctrl+C reaches it by itself."""
        for number in (signal.SIGINT, signal.SIGBREAK):
            signal.signal(number, lambda *_: None)
        with subprocess.Popen([*argv, tied], stdin=subprocess.PIPE, stdout=sys.stdout, stderr=sys.stderr) as process:
            return process.wait()

    def if_abandoned(argv: Sequence[str]) -> tuple[str, ...]:
        script = "import subprocess, sys; sys.stdin.buffer.readline() or subprocess.call(sys.argv[1:])"
        return (sys.executable, "-I", "-S", "-c", script, *argv)

else:
    KILL = "kill -9"
    _OPEN_FILES = 1024
    """Linux's usual limit, and the most that `select` takes."""

    def start_lasting(argv: Sequence[str], env: Mapping[str, str] | None, **streams: Any) -> subprocess.Popen[bytes]:
        """It outlives us, and our terminal."""
        return subprocess.Popen(argv, env=env, **APART, **streams)

    def allow_enough_files() -> None:
        """macOS allows 256 unless it is asked, and each agent takes four."""
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < _OPEN_FILES:
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard if 0 <= hard < _OPEN_FILES else _OPEN_FILES, hard))

    def listen_for_stop(leave: Callable[[], object]) -> str | None:
        """SIGTERM does that here."""
        return None

    def ask_to_stop(pid: int, name: str | None) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGTERM)

    def when_input_closes(leave: Callable[[], object]) -> None:
        """Our starter holds the other end, which closes however that ends."""
        import asyncio

        def closed() -> None:
            loop.remove_reader(0)
            leave()

        loop = asyncio.get_running_loop()
        loop.add_reader(0, closed)

    def become(argv: Sequence[str], tied: str) -> int:
        """Where it must be our child instead, it gets the option `tied`, to leave when its input closes."""
        os.execv(argv[0], list(argv))

    def if_abandoned(argv: Sequence[str]) -> tuple[str, ...]:
        """A small program that runs `argv` if its input closes before a line has come."""
        return ("/bin/sh", "-c", 'read -r _ || exec "$@"', "sh", *argv)
