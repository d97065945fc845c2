"""A shell on a Windows pseudo-console (ConPTY), which speaks UTF-8 and escape sequences as a terminal does."""

import sys

assert sys.platform == "win32"

import _winapi
import asyncio
import contextlib
import ctypes
from collections.abc import Mapping
from ctypes.wintypes import DWORD, HANDLE, SHORT
from pathlib import Path

import psutil

from splashdeck.model.problems import blocked
from splashdeck.model.terminals import TerminalSize
from splashdeck.system.processes import Child, Supervisor
from splashdeck.system.terminal_base import CHUNK_BYTES, HANG_UP_SECONDS, BasePty, shell_command
from splashdeck.system.win_api import checked, kernel
from splashdeck.system.win_jobs import Pipes, in_own_thread

_MAY_QUERY = 0x1000
_LONGEST_PATH = 32768


class _Size(ctypes.Structure):
    _fields_ = (("columns", SHORT), ("rows", SHORT))


class Pty(BasePty):
    def __init__(self, console: HANDLE, pipes: Pipes, child: Child, name: str) -> None:
        super().__init__(child, name)
        self._console = console
        self._pipes = pipes
        self._writing: asyncio.Task[None] | None = None
        self._closing: asyncio.Task[None] | None = None

    @classmethod
    async def open(cls, supervisor: Supervisor, folder: Path, env: Mapping[str, str], size: TerminalSize) -> "Pty":
        argv, pipes, console = shell_command(env), Pipes(), HANDLE()
        if not hasattr(kernel, "CreatePseudoConsole"):
            raise blocked("This Windows has no pseudo-consoles.", "Terminals need Windows 10, version 1809 or newer.")
        with contextlib.ExitStack() as theirs:
            source, output, _ = map(HANDLE, await pipes.connect(theirs, talk=True, errors=False))
            if fault := kernel.CreatePseudoConsole(
                _Size(size.columns, size.rows), source, output, 0, ctypes.byref(console)
            ):
                pipes.close()
                raise blocked(f"Cannot open a terminal: {ctypes.FormatError(fault)}", "Close some terminals first.")
        # Whoever started us may have turned Ctrl+C off, and the shell would inherit that.
        kernel.SetConsoleCtrlHandler(None, False)
        try:
            child = await supervisor.spawn(argv, folder, env, terminal=console.value)
        except BaseException:
            pipes.close()
            await in_own_thread(lambda: kernel.ClosePseudoConsole(console))
            raise
        return cls(console, pipes, child, Path(argv[0]).stem)

    async def read(self) -> bytes:
        """Empty at the end. A program that writes more than is read has to wait."""
        assert self._pipes.stdout
        return await self._pipes.stdout.read(CHUNK_BYTES)

    def resize(self, size: TerminalSize) -> None:
        if not self._closing:
            kernel.ResizePseudoConsole(self._console, _Size(size.columns, size.rows))

    def foreground(self) -> str:
        """The newest program, since a console has no foreground."""
        if running := self._processes():
            self._name = running[-1][1]
        return self._name

    async def wait(self) -> int:
        code = await self._child.wait()
        self._close_console()  # the output ends only then
        return code

    async def end(self) -> None:
        """Close the console, as one closes its window, and then end all that is left."""
        self._closed = True
        self._pipes.close()  # first, or the console would wait for its last output to be read
        closing = self._close_console()
        await self._child.end(HANG_UP_SECONDS)
        await closing

    def _close_console(self) -> asyncio.Task[None]:
        if not self._closing:
            self._closing = asyncio.create_task(in_own_thread(lambda: kernel.ClosePseudoConsole(self._console)))
        return self._closing

    def _write_some(self) -> None:
        if not self._writing or self._writing.done():
            self._writing = asyncio.create_task(self._write_all())

    async def _write_all(self) -> None:
        keys = self._pipes.stdin
        with contextlib.suppress(OSError):
            while keys and self._unwritten and not keys.is_closing():
                keys.write(self._unwritten[:CHUNK_BYTES])
                del self._unwritten[:CHUNK_BYTES]
                await keys.drain()

    def _drop_unread_input(self) -> None:
        self._unwritten.clear()

    def _processes(self) -> list[tuple[int, str]]:
        """Oldest first."""
        found = []
        for process in self._child.family():
            with contextlib.suppress(OSError, psutil.Error):
                found.append((process.create_time(), process.pid, _name_of(process.pid)))
        return [(pid, name) for _, pid, name in sorted(found) if name.lower() != "conhost"]


def _name_of(pid: int) -> str:
    """psutil asks by an undocumented call, which Wine lacks."""
    process = _winapi.OpenProcess(_MAY_QUERY, False, pid)
    try:
        path = ctypes.create_unicode_buffer(_LONGEST_PATH)
        checked(kernel.QueryFullProcessImageNameW(HANDLE(process), 0, path, ctypes.byref(DWORD(_LONGEST_PATH))))
        return Path(path.value).stem
    finally:
        _winapi.CloseHandle(process)
