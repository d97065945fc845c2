"""Runs one program, and ends it with all its descendants when it exits or its owner goes away.

This is a script of its own, started by `kept.py` with a socket whose other end only the daemon holds. The
socket closes when the daemon dies in any way, SIGKILL included. On Linux the keeper is a subreaper, so a descendant
that leaves its process group or loses its parent is still found. macOS has none, so there it looks for orphans by
their session and by a mark in their environment. It imports little, since every agent and check pays for its start.
"""

import marshal
import os
import select
import sys
import time

assert sys.platform != "win32"

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal

    import psutil
else:
    # `signal` adds only enums to this. With what they import, they would be a quarter of the start.
    import _signal as signal

_PR_SET_CHILD_SUBREAPER = 36
_GRACE_SECONDS = 1.0
_STRAGGLE_SECONDS = 0.1


class Keeper:
    def __init__(self, control: int) -> None:
        self._control = control
        self._child = 0
        self._code: int | None = None
        self._mark: tuple[str, str] | None = None
        self._seen: set[psutil.Process] = set()
        self._wake, wake_writer = os.pipe()
        os.set_blocking(wake_writer, False)
        signal.set_wakeup_fd(wake_writer)
        for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            signal.signal(number, lambda *_: None)

    def run(self) -> None:
        os.set_inheritable(self._control, False)
        with os.fdopen(self._control, "rb", closefd=False) as orders:
            argv, env, libraries, on_terminal, self._mark = marshal.load(orders)
        sys.path.append(libraries)
        if not self._mark:
            import ctypes

            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        try:
            self._child = self._spawn(argv, env, on_terminal)
        except (OSError, ValueError) as error:
            self._report(f"error {getattr(error, 'strerror', error)}")
            return
        # The pipes must end when the program's side of them does.
        null = os.open(os.devnull, os.O_RDWR)
        for descriptor in range(3):
            os.dup2(null, descriptor)
        self._report(f"started {self._child}")
        self._wait()
        self._sweep()
        self._report(f"exited {self._code}")

    def _spawn(self, argv: list[str], env: dict[str, str], on_terminal: bool) -> int:
        if not on_terminal:
            # Not `setsid`, which a Python built for an older C library lacks. The keeper's session has no terminal.
            return os.posix_spawn(argv[0], argv, env, setpgroup=0, setsigdef=(signal.SIGPIPE, signal.SIGXFSZ))
        import subprocess

        # Held, since a Popen that is dropped may collect the exit code itself.
        self._shell = subprocess.Popen(argv, env=env, preexec_fn=_take_terminal)
        return self._shell.pid

    def _report(self, line: str) -> None:
        try:
            os.write(self._control, f"{line}\n".encode())
        except OSError:  # the daemon has gone
            return

    def _wait(self) -> None:
        while self._reap() and self._code is None:
            ready, _, _ = select.select([self._control, self._wake], [], [])
            if self._control in ready or set(os.read(self._wake, 256)) != {signal.SIGCHLD}:
                return

    def _reap(self) -> bool:
        """Collect the dead. True while any child is left."""
        try:
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if ended[0] == self._child:
                    self._code = os.waitstatus_to_exitcode(ended[1])
        except ChildProcessError:
            return False
        return True

    def _sweep(self) -> None:
        if self._code is not None and self._reap():
            # A sandbox's first process leaves just after the program, and to list descendants costs an import.
            select.select([self._wake], [], [], _STRAGGLE_SECONDS)
        if not self._is_any_left():
            return
        self._signal_all(signal.SIGTERM)
        deadline = time.monotonic() + _GRACE_SECONDS
        while self._is_any_left():
            # Again and again, since a process may fork between the listing and the signal.
            if time.monotonic() > deadline and not self._signal_all(signal.SIGKILL):
                return
            time.sleep(0.01)

    def _is_any_left(self) -> bool:
        return self._reap() or bool(self._mark and self._family())

    def _family(self) -> "list[psutil.Process]":
        import psutil

        us = psutil.Process()
        if not self._mark:
            return us.children(recursive=True)
        (name, value), sessions = self._mark, (us.pid, self._child)
        # Remembered, since our own SIGTERM makes orphans, of which some could not be told again.
        self._seen.update(us.children(recursive=True))
        for process in psutil.process_iter(["environ"]):
            try:
                is_ours = (process.info["environ"] or {}).get(name) == value or os.getsid(process.pid) in sessions
                # To `getsid`, the kernel's id of 0 means the caller.
                if is_ours and process.pid not in (0, us.pid):
                    self._seen.update((process, *process.children(recursive=True)))
            except (OSError, psutil.Error):
                continue
        return list(filter(_is_alive, self._seen))

    def _signal_all(self, number: int) -> bool:
        """False if all that is left belongs to another user, as after `sudo`."""
        import psutil

        descendants = self._family()
        denied = 0
        for process in descendants:
            try:
                process.send_signal(number)
            except psutil.AccessDenied:
                denied += 1
            except psutil.NoSuchProcess:
                continue
        return not denied or denied < len(descendants)


def _is_alive(process: "psutil.Process") -> bool:
    import psutil

    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def _take_terminal() -> None:
    os.login_tty(0)
    # A daemon that was started in the background may have inherited these as ignored.
    for number in (signal.SIGQUIT, signal.SIGTSTP, signal.SIGTTIN, signal.SIGTTOU):
        signal.signal(number, signal.SIG_DFL)


if __name__ == "__main__":
    Keeper(int(sys.argv[1])).run()
    os._exit(0)
