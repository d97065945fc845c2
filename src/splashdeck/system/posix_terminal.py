"""A shell on a POSIX pseudo-terminal."""

import sys

assert sys.platform != "win32"

import asyncio
import contextlib
import os
import termios
from collections.abc import Mapping
from pathlib import Path

import psutil

from splashdeck.model.problems import blocked
from splashdeck.model.terminals import TerminalSize
from splashdeck.system.processes import Child, Supervisor
from splashdeck.system.terminal_base import CHUNK_BYTES, HANG_UP_SECONDS, BasePty, shell_command

_IUTF8 = 0x4000  # on Linux and macOS alike; `termios` names it from Python 3.13


class Pty(BasePty):
    def __init__(self, master: int, device: str, child: Child, name: str) -> None:
        super().__init__(child, name)
        self._master = master
        self._device = device
        self._named: int | None = None
        self._loop = asyncio.get_running_loop()
        self._readable = asyncio.Event()

    @classmethod
    async def open(cls, supervisor: Supervisor, folder: Path, env: Mapping[str, str], size: TerminalSize) -> "Pty":
        argv = shell_command(env)
        try:
            master, slave = os.openpty()
        except OSError as error:
            raise blocked(f"Cannot open a terminal: {error.strerror}.", "Close some terminals first.") from None
        try:
            os.set_blocking(master, False)
            termios.tcsetwinsize(master, (size.rows, size.columns))
            input_flags, *rest = termios.tcgetattr(slave)
            termios.tcsetattr(slave, termios.TCSANOW, [input_flags | _IUTF8, *rest])
            child = await supervisor.spawn(argv, folder, env, terminal=slave)
            return cls(master, os.ttyname(slave), child, Path(argv[0]).name)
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
                while len(data) < CHUNK_BYTES and (more := os.read(self._master, CHUNK_BYTES)):
                    data += more
            except BlockingIOError:
                if not data:
                    await self._until_readable()
                    continue
            except OSError:
                pass  # Linux reports the end as an error
            return bytes(data)
        return b""

    def resize(self, size: TerminalSize) -> None:
        if not self._closed:
            termios.tcsetwinsize(self._master, (size.rows, size.columns))

    def foreground(self) -> str:
        """The name of the program that has the keyboard."""
        with contextlib.suppress(OSError, ValueError, psutil.Error):
            if not self._closed and (group := os.tcgetpgrp(self._master)):
                self._name = psutil.Process(self._member_of(group)).name()
        return self._name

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
        await self._child.end(HANG_UP_SECONDS)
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
            del self._unwritten[: os.write(self._master, self._unwritten[:CHUNK_BYTES])]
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
