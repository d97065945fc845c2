"""A shell on a pseudo-terminal. All that is particular to POSIX about terminals is here."""

import asyncio
import contextlib
import os
import shutil
import termios
from collections.abc import Mapping
from pathlib import Path

import psutil

from splashdeck.model.problems import blocked, usage
from splashdeck.model.terminals import TerminalSize
from splashdeck.system.login_shell import shell_of
from splashdeck.system.processes import Child, Supervisor

MAX_INPUT_BYTES = 4 * 1024 * 1024
_READ_BYTES = 64 * 1024
_HANG_UP_SECONDS = 0.5
INTERRUPT = b"\x03"
_IUTF8 = 0x4000  # on Linux and macOS alike; `termios` names it from Python 3.13


class Pty:
    def __init__(self, master: int, device: str, child: Child, name: str) -> None:
        self._master = master
        self._device = device
        self._child = child
        self._name = name
        self._named: int | None = None
        self._loop = asyncio.get_running_loop()
        self._readable = asyncio.Event()
        self._unwritten = bytearray()
        self._closed = False
        self._furniture: set[tuple[int, str]] | None = None
        """What ran before the first command: the shell, and the helpers that its start-up files began."""

    @classmethod
    async def open(cls, supervisor: Supervisor, folder: Path, env: Mapping[str, str], size: TerminalSize) -> "Pty":
        wanted = env.get("SPLASHDECK_SHELL") or shell_of(env)
        if (shell := shutil.which(wanted, path=env.get("PATH"))) is None:
            raise blocked(f"There is no shell `{wanted}`.", "Set `SPLASHDECK_SHELL` to the path of a program alone.")
        try:
            master, slave = os.openpty()
        except OSError as error:
            raise blocked(f"Cannot open a terminal: {error.strerror}.", "Close some terminals first.") from None
        try:
            os.set_blocking(master, False)
            termios.tcsetwinsize(master, (size.rows, size.columns))
            input_flags, *rest = termios.tcgetattr(slave)
            termios.tcsetattr(slave, termios.TCSANOW, [input_flags | _IUTF8, *rest])
            argv = [shell] if env.get("SPLASHDECK_SHELL") else [shell, "-l"]
            child = await supervisor.spawn(argv, folder, env, terminal=slave)
            return cls(master, os.ttyname(slave), child, Path(shell).name)
        except BaseException:
            os.close(master)
            raise
        finally:
            os.close(slave)

    async def read(self) -> bytes:
        """Empty at the end. A program that writes more than is read has to wait."""
        while not self._closed:
            data = bytearray()
            try:
                while len(data) < _READ_BYTES and (more := os.read(self._master, _READ_BYTES)):
                    data += more
            except BlockingIOError:
                if not data:
                    await self._until_readable()
                    continue
            except OSError:
                pass  # Linux reports the end as an error
            return bytes(data)
        return b""

    def write(self, data: bytes) -> None:
        """Never waits. What the program does not take yet is kept, up to a limit."""
        if self._closed:
            return
        if data == INTERRUPT:
            self._drop_unread_input()
        if len(self._unwritten) + len(data) > MAX_INPUT_BYTES:
            message = f"A terminal takes at most {MAX_INPUT_BYTES >> 20} MiB of input at once, so that was not sent."
            raise usage(message, "Put it in a file, or press Ctrl+C to drop what is waiting.")
        if self._furniture is None and (b"\r" in data or b"\n" in data):
            self._furniture = set(self._processes())
        self._unwritten += data
        self._write_some()

    def resize(self, size: TerminalSize) -> None:
        if not self._closed:
            termios.tcsetwinsize(self._master, (size.rows, size.columns))

    def foreground(self) -> str:
        """The name of the program that has the keyboard."""
        with contextlib.suppress(OSError, ValueError, psutil.Error):
            if not self._closed and (group := os.tcgetpgrp(self._master)):
                self._name = psutil.Process(self._member_of(group)).name()
        return self._name

    def programs(self) -> list[str]:
        """The names of what the user has started and has not ended, in the background too."""
        if self._closed or self._furniture is None:
            return []
        return list(dict.fromkeys(name for pid, name in self._processes() if (pid, name) not in self._furniture))

    async def wait(self) -> int:
        return await self._child.wait()

    async def end(self) -> None:
        """Hang up, which lets a shell save its history, and then end all that is left."""
        if not self._closed:
            self._closed = True
            self._loop.remove_reader(self._master)
            self._loop.remove_writer(self._master)
            self._readable.set()
            os.close(self._master)
        await self._child.end(_HANG_UP_SECONDS)
        await self._child.release()

    async def _until_readable(self) -> None:
        self._readable.clear()
        self._loop.add_reader(self._master, self._readable.set)
        try:
            await self._readable.wait()
        finally:
            if not self._closed:
                self._loop.remove_reader(self._master)

    def _write_some(self) -> None:
        try:
            del self._unwritten[: os.write(self._master, self._unwritten[:_READ_BYTES])]
        except BlockingIOError:
            pass
        except OSError:
            self._unwritten.clear()
        if self._unwritten:
            self._loop.add_writer(self._master, self._write_some)
        else:
            self._loop.remove_writer(self._master)

    def _drop_unread_input(self) -> None:
        """The system does so itself at Ctrl+C, but never sees one that waits behind a long paste."""
        with contextlib.suppress(OSError, termios.error):
            if self._unwritten or termios.tcgetattr(self._master)[3] & termios.ISIG:
                self._unwritten.clear()
                slave = os.open(self._device, os.O_RDWR | os.O_NOCTTY | os.O_NONBLOCK)
                try:
                    termios.tcflush(slave, termios.TCIFLUSH)
                finally:
                    os.close(slave)

    def _member_of(self, group: int) -> int:
        """Its leader, unless that has left, as the first program of a pipeline into `less` does."""
        for pid in (group, self._named):
            if pid and _group_of(pid) == group:
                return pid
        self._named = next((each.pid for each in self._child.family() if _group_of(each.pid) == group), group)
        return self._named

    def _processes(self) -> list[tuple[int, str]]:
        found = []
        for process in self._child.family():
            with contextlib.suppress(psutil.Error):
                if process.status() != psutil.STATUS_ZOMBIE:
                    found.append((process.pid, process.name()))
        return found


def _group_of(pid: int) -> int | None:
    try:
        return os.getpgid(pid)
    except OSError:
        return None
