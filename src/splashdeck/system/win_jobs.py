"""A Windows program in a Job Object of its own, which ends with all its descendants when our handle to it closes.

Windows closes that handle however this process dies, so no keeper is needed. The program is created inside the job,
not put there afterwards, and the job lets nothing break away. `subprocess` cannot ask for that, nor for a
pseudo-console, so `CreateProcessW` is called here.
"""

import sys

assert sys.platform == "win32"

import _winapi
import asyncio
import contextlib
import ctypes
import os
import subprocess
import threading
import time
from asyncio import windows_utils
from collections.abc import Callable, Iterator, Mapping, Sequence
from ctypes import byref, c_size_t, c_void_p, sizeof
from ctypes.wintypes import DWORD, HANDLE, WORD
from pathlib import Path

import psutil

from splashdeck.model.base import new_id
from splashdeck.system.executables import prepared
from splashdeck.system.ledger import OWNER_VARIABLE, Ledger
from splashdeck.system.win_api import checked, kernel
from splashdeck.system.win_commands import environment_block

kernel.CreateJobObjectW.restype = HANDLE

ENDED = -9
"""The code of a program that we ended, as on other platforms."""
_PROCESS_LIST, _EXTENDED_LIMITS = 3, 9
_KILL_ON_CLOSE, _NO_CRASH_DIALOG = 0x2000, 0x400
_HANDLE_LIST, _JOB_LIST, _PSEUDO_CONSOLE = 0x20002, 0x2000D, 0x20016
_UNICODE_ENVIRONMENT, _EXTENDED_STARTUP = 0x400, 0x80000
_MOST_LISTED = 4096
_DYING_SECONDS = 5


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION"""

    _fields_ = (
        ("times", ctypes.c_int64 * 2),
        ("flags", DWORD),
        ("working_set", c_size_t * 2),
        ("processes", DWORD),
        ("affinity", c_size_t),
        ("classes", DWORD * 2),
        ("io", ctypes.c_uint64 * 6),
        ("memory", c_size_t * 4),
    )


class _Members(ctypes.Structure):
    """JOBOBJECT_BASIC_PROCESS_ID_LIST"""

    _fields_ = (("assigned", DWORD), ("listed", DWORD), ("pids", c_size_t * _MOST_LISTED))


class _Startup(ctypes.Structure):
    """STARTUPINFOEXW"""

    _fields_ = (
        ("size", DWORD),
        ("texts", c_void_p * 3),
        ("window", DWORD * 7),
        ("flags", DWORD),
        ("show", WORD * 2),
        ("reserved", c_void_p),
        ("streams", HANDLE * 3),
        ("attributes", c_void_p),
    )


class _Created(ctypes.Structure):
    """PROCESS_INFORMATION"""

    _fields_ = (("process", HANDLE), ("thread", HANDLE), ("pid", DWORD), ("thread_id", DWORD))


class Job:
    def __init__(
        self, argv: Sequence[str], cwd: Path, env: Mapping[str, str], streams: Sequence[int], console: int | None
    ) -> None:
        """`streams` are the three standard handles, or none for a program on a pseudo-console."""
        line, variables = prepared(argv, env)
        self._handle: HANDLE | None = HANDLE(checked(kernel.CreateJobObjectW(None, None)))
        self._stopped = False
        try:
            limits = _Limits(flags=_KILL_ON_CLOSE | _NO_CRASH_DIALOG)
            checked(kernel.SetInformationJobObject(self._handle, _EXTENDED_LIMITS, byref(limits), sizeof(limits)))
            self._process = _create(line, cwd, environment_block(variables), self._handle, streams, console)
        except BaseException:
            kernel.CloseHandle(self._handle)
            raise

    def family(self) -> list[psutil.Process]:
        found = []
        for pid in self._pids():
            with contextlib.suppress(psutil.Error):
                found.append(psutil.Process(pid))
        return found

    def stop(self) -> None:
        if self._handle:
            self._stopped = self._stopped or _winapi.WaitForSingleObject(self._process, 0) == _winapi.WAIT_TIMEOUT
            kernel.TerminateJobObject(self._handle, 1)

    async def watch(self) -> int:
        """The program's exit code, once its descendants are gone too."""
        try:
            await in_own_thread(lambda: _winapi.WaitForSingleObject(self._process, _winapi.INFINITE))
            self.stop()
            # Until they have gone, their files cannot be removed.
            deadline = time.monotonic() + _DYING_SECONDS
            while self._pids() and time.monotonic() < deadline:
                await asyncio.sleep(0.01)
            code = _winapi.GetExitCodeProcess(self._process)
            _winapi.CloseHandle(self._process)
            return ENDED if self._stopped else code
        finally:
            kernel.CloseHandle(self._handle)
            self._handle = None

    def _pids(self) -> list[int]:
        members = _Members()
        if self._handle:
            kernel.QueryInformationJobObject(self._handle, _PROCESS_LIST, byref(members), sizeof(members), None)
        return list(members.pids[: members.listed])


class Pipes:
    """Our ends of a program's standard streams."""

    def __init__(self) -> None:
        self.stdin: asyncio.StreamWriter | None = None
        self.stdout: asyncio.StreamReader | None = None
        self.stderr: asyncio.StreamReader | None = None
        self._transports: list[asyncio.BaseTransport] = []

    async def connect(self, theirs: contextlib.ExitStack, *, talk: bool, errors: bool) -> list[int]:
        """The program's ends, which `theirs` closes. Ours then close by themselves once the program has gone."""

        def lend(handle: int) -> int:
            theirs.callback(_winapi.CloseHandle, handle)
            return handle

        async def reader() -> tuple[asyncio.StreamReader, int]:
            ours, end = windows_utils.pipe(overlapped=(True, False))
            stream = asyncio.StreamReader(limit=1)  # reading pauses until we ask for more
            lend(end)
            pipe = windows_utils.PipeHandle(ours)
            transport, _ = await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(stream), pipe)
            self._transports.append(transport)
            return stream, end

        loop = asyncio.get_running_loop()
        # Both ways, since asyncio reads from a pipe that it writes to, to learn of its closing.
        source, ours = windows_utils.pipe(overlapped=(False, True), duplex=True)
        lend(source)
        if talk:
            transport, protocol = await loop.connect_write_pipe(
                lambda: asyncio.StreamReaderProtocol(asyncio.StreamReader()), windows_utils.PipeHandle(ours)
            )
            self.stdin = asyncio.StreamWriter(transport, protocol, None, loop)
            self._transports.append(transport)
        else:
            _winapi.CloseHandle(ours)
        self.stdout, output = await reader()
        self.stderr, error = await reader() if errors else (None, output)
        return [source, output, error]

    def close(self) -> None:
        for transport in self._transports:
            transport.close()

    async def communicate(self) -> None:
        for stream in filter(None, (self.stdout, self.stderr)):
            while await stream.read(1 << 20):
                pass
        self.close()
        await asyncio.sleep(0)  # in which they close


async def start(
    ledger: Ledger, argv: Sequence[str], cwd: Path, env: Mapping[str, str], talk: bool, console: int | None
) -> tuple[Job, Pipes]:
    """Nothing goes in the ledger, since nothing can be left behind."""
    pipes, variables = Pipes(), {**env, "PWD": str(cwd), OWNER_VARIABLE: new_id() + new_id()}
    try:
        with contextlib.ExitStack() as theirs:
            streams = [] if console else await pipes.connect(theirs, talk=talk, errors=talk)
            # A virus scanner can hold a start up for seconds.
            return await asyncio.to_thread(Job, argv, cwd, variables, streams, console), pipes
    except BaseException:
        pipes.close()
        raise


def after(wait: Callable[[], object], then: Callable[[], object]) -> None:
    """In a thread of its own: a wait of any length would use a pool up, and keep this process from leaving."""
    loop = asyncio.get_running_loop()

    def run() -> None:
        with contextlib.suppress(OSError):
            wait()
        with contextlib.suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(then)

    threading.Thread(target=run, daemon=True).start()


async def in_own_thread(wait: Callable[[], object]) -> None:
    done = asyncio.Event()
    after(wait, done.set)
    await done.wait()


def _create(line: str, cwd: Path, block: str, job: HANDLE, streams: Sequence[int], console: int | None) -> int:
    distinct = list(dict.fromkeys(streams))
    for handle in distinct:
        os.set_handle_inheritable(handle, True)
    jobs, handles = (HANDLE * 1)(job), (HANDLE * len(distinct))(*distinct)
    given = (_PSEUDO_CONSOLE, console, sizeof(HANDLE)) if console else (_HANDLE_LIST, *_place(handles))
    flags = _UNICODE_ENVIRONMENT | _EXTENDED_STARTUP | (0 if console else subprocess.CREATE_NO_WINDOW)
    created = _Created()
    with _attributes((_JOB_LIST, *_place(jobs)), given) as attributes:
        # On a pseudo-console the streams are null. Left unsaid, they would be our own.
        startup = _Startup(sizeof(_Startup), flags=subprocess.STARTF_USESTDHANDLES, attributes=attributes)
        startup.streams = (HANDLE * 3)(*streams)
        command, variables = ctypes.create_unicode_buffer(line), ctypes.create_unicode_buffer(block)
        arguments = (None, command, None, None, bool(streams), flags, variables, str(cwd))
        checked(kernel.CreateProcessW(*arguments, byref(startup), byref(created)))
    _winapi.CloseHandle(created.thread)
    return int(created.process)


def _place(array: ctypes.Array[HANDLE]) -> tuple[int, int]:
    return ctypes.addressof(array), sizeof(array)


@contextlib.contextmanager
def _attributes(*attributes: tuple[int, int, int]) -> Iterator[int]:
    needed = c_size_t()
    kernel.InitializeProcThreadAttributeList(None, len(attributes), 0, byref(needed))
    room = ctypes.create_string_buffer(needed.value)
    checked(kernel.InitializeProcThreadAttributeList(room, len(attributes), 0, byref(needed)))
    try:
        for kind, value, size in attributes:
            checked(
                kernel.UpdateProcThreadAttribute(room, 0, c_size_t(kind), HANDLE(value), c_size_t(size), None, None)
            )
        yield ctypes.addressof(room)
    finally:
        kernel.DeleteProcThreadAttributeList(room)
