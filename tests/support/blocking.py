"""Notices a daemon that holds up its event loop, by what it does there and not by the clock.

Once it serves, a callback on the loop may not wait for a process, a thread, a lock, a name, a connection or the
disk's flush. A test with large input can also limit the files that one callback works through, and its CPU.
"""

import asyncio
import concurrent.futures
import contextlib
import functools
import os
import subprocess
import sys
import threading
import time
import traceback
from pathlib import Path

_WAITS = {
    *("os.system", "sqlite3.connect", "urllib.Request", "http.client.connect"),
    *("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr", "socket.getnameinfo"),
}
_FILES = {"open", "os.listdir", "os.scandir", "os.remove", "os.rename", "os.rmdir", "os.mkdir", "os.link", "os.symlink"}
_EVENTS = frozenset({*_WAITS, *_FILES, "fcntl.flock", "socket.connect"})


class Watch:
    def __init__(self, report, most_files=None, most_seconds=None):
        """Findings are added to the file `report`."""
        self._report, self._most_files, self._most_seconds = report, most_files, most_seconds
        self._thread = self._files = None
        """The second is None between callbacks."""

    def install(self):
        """For the rest of this process's life. It looks only `during` something."""
        sys.addaudithook(self._on_event)
        self._wrap(time, "sleep", lambda seconds: seconds)
        self._wrap(os, "fsync", lambda *_: True)
        self._wrap(subprocess.Popen, "wait", lambda process, timeout=None: process.returncode is None)
        self._wrap(threading.Thread, "join", lambda *_, **__: True)
        self._wrap(concurrent.futures.Future, "result", lambda future, timeout=None: not future.done())
        run = asyncio.Handle._run

        def watched(handle):
            if threading.get_ident() != self._thread:
                return run(handle)
            self._files, began = 0, self._most_seconds and time.thread_time()
            try:
                return run(handle)
            finally:
                self._files = None
                if began and (used := time.thread_time() - began) > self._most_seconds:
                    self._write(f"{used:.2f} s of CPU in {_named(handle)}\n")

        asyncio.Handle._run = watched

    def during(self, work):
        """A coroutine function that is watched while it runs, with all else on its loop."""

        @functools.wraps(work)
        async def watched(*arguments):
            self._thread = threading.get_ident()
            try:
                return await work(*arguments)
            finally:
                self._thread = self._files = None

        return watched

    @property
    def _is_in_callback(self):
        return self._files is not None and threading.get_ident() == self._thread

    def _wrap(self, owner, name, waits):
        """For what raises no audit event."""
        function = getattr(owner, name)

        @functools.wraps(function)
        def watched(*arguments, **options):
            if self._is_in_callback and waits(*arguments, **options):
                self._found(f"{owner.__name__}.{name}")
            return function(*arguments, **options)

        setattr(owner, name, watched)

    def _on_event(self, event, arguments):
        if event not in _EVENTS or not self._is_in_callback:
            return
        if event == "fcntl.flock":
            import fcntl  # which Windows lacks

            is_blocking = not arguments[1] & (fcntl.LOCK_NB | fcntl.LOCK_UN)
        elif event == "socket.connect":
            is_blocking = arguments[0].getblocking()
        elif event in _FILES:
            # The number of processes is the machine's, and so a matter of chance. A module is loaded only once.
            if self._most_files is None or str(arguments[0]).startswith(("/proc", sys.prefix, sys.base_prefix)):
                return
            self._files += 1
            event = f"More than {self._most_files} files at once"
            is_blocking = self._files == self._most_files + 1
        else:
            is_blocking = True
        if is_blocking:
            self._found(event)

    def _found(self, what):
        files, self._files = self._files, None
        stack = traceback.extract_stack()[:-2]
        callback = max(
            index for index, frame in enumerate(stack) if frame.name == "_run" and "asyncio" in frame.filename
        )
        self._write(f"{what}\n{''.join(traceback.format_list(stack[callback + 1 :]))}")
        self._files = files

    def _write(self, text):
        with contextlib.suppress(OSError), Path(self._report).open("a") as report:
            report.write(f"On the event loop: {text}\n")


def _named(handle):
    task = getattr(handle._callback, "__self__", None)
    if not isinstance(task, asyncio.Task):
        return repr(handle)[:300]
    names, step = [], task.get_coro()
    while hasattr(step, "cr_await"):
        names.append(step.__qualname__)
        step = step.cr_await
    return " > ".join(names)


def watch_daemon(**settings):
    """In a process that is about to become one. Nobody waits for a daemon's loop before it serves."""
    from splashdeck.daemon.server import Server

    watch = Watch(**settings)
    watch.install()
    Server.main_loop = watch.during(Server.main_loop)


def require_none(report):
    found = report.read_text() if report.exists() else ""
    assert not found, f"{found}Move that to a thread: `asyncio.to_thread`, or `whole` from system/threads.py."
