"""Starts the command and the daemon as forks of one interpreter that has imported them already.

Importing is most of what a short run costs. A fork is still a process of its own, with its own arguments, environment,
folder, streams, signals and exit code, and it runs the product's own entry point. This file is also the server.
"""

import atexit
import contextlib
import gc
import importlib
import json
import os
import pkgutil
import runpy
import select
import signal
import socket
import subprocess
import sys
import threading
import types
from pathlib import Path

import msgspec

import splashdeck
from splashdeck.api import launcher
from splashdeck.system import lifetime

_LEFT_OUT = (
    "splashdeck.desktop.window",
    "splashdeck.desktop.qt",
    "splashdeck.agent",
    "splashdeck.providers",
    "splashdeck.demo",
    "splashdeck.mcp",
    "splashdeck.tui",
    "splashdeck.verify.runners.probes",
)
_IMPORTED_LATE = (
    "uvicorn.lifespan.off",
    "uvicorn.protocols.http.auto",
    "uvicorn.protocols.websockets.websockets_sansio_impl",
)
_READ_AT_START = ("PYTHON", "LANG", "LC_", "LD_", "TZ")
_ENV = {"LANG": "C.UTF-8"}
_OPTIONS = {"stdin", "stdout", "stderr", "cwd", "text", "start_new_session"}
_ORDER_BYTES = 1 << 17

_server = None
"""The socket that takes orders. The server leaves when all who hold it have gone."""
watching = None
"""The settings of a `blocking.Watch` for each daemon from now on, also one that a command starts."""


def start(command, *, env=None, **options):
    """As `subprocess.Popen`, and just that wherever a fork would differ from a fresh interpreter."""
    env = {name: str(value) for name, value in (os.environ if env is None else env).items()}
    read_at_start = {name: value for name, value in env.items() if name.startswith(_READ_AT_START)}
    can_fork = (
        read_at_start == _ENV and options.keys() <= _OPTIONS and len(json.dumps([command, env])) < _ORDER_BYTES / 2
    )
    return (_Fork if can_fork else subprocess.Popen)(command, env=env, **options)


class _Fork(subprocess.Popen):
    def __init__(self, command, *, env, cwd=None, start_new_session=False, **options):
        self._order = json.dumps([command, env, str(Path(cwd or "").absolute()), start_new_session, watching]).encode()
        super().__init__(command, **options)

    def _execute_child(self, *arguments):
        """Popen has made the pipes: two ends for each stream, and -1 for one that is inherited."""
        ends = arguments[10:16]
        streams = [number if end == -1 else end for number, end in enumerate((ends[0], ends[3], ends[5]))]
        server = _server or _start_server()
        self._reports, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            socket.send_fds(server, [self._order], [theirs.fileno(), server.fileno(), *streams])
        self._close_pipe_fds(*ends)
        self.pid = int(self._reports.recv(16))

    def wait(self, timeout=None):
        if self.returncode is None:
            if not select.select([self._reports], [], [], timeout and max(timeout, 0))[0]:
                raise subprocess.TimeoutExpired(self.args, timeout)
            self.returncode = int(self._reports.recv(16, socket.MSG_PEEK))  # left there, for any other thread
        return self.returncode

    def poll(self):
        with contextlib.suppress(subprocess.TimeoutExpired):
            return self.wait(0)


def _start_server():
    global _server
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs:
        subprocess.Popen([sys.executable, "-P", __file__, str(theirs.fileno())], env=_ENV, pass_fds=[theirs.fileno()])
    assert ours.recv(16), "The product cannot be imported. The reason is in the captured stderr."
    _server = ours
    return ours


# In the server


def _preload(package):
    for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
        if module.name not in _LEFT_OUT and ".win_" not in module.name:
            imported = importlib.import_module(module.name)
            if module.ispkg:
                _preload(imported)


def _warm():
    """Fill the caches that each fork would fill in the same way, from the product's code alone."""
    from splashdeck.system.catalogue import built_in
    from splashdeck.system.config import Config

    built_in()
    Config(Path(os.devnull))
    records = [msgspec.Struct]
    for record in records:
        records += record.__subclasses__()
        with contextlib.suppress(TypeError, NameError):  # some are never decoded
            msgspec.json.Decoder(record)


def _serve(orders):
    _preload(splashdeck)
    for name in _IMPORTED_LATE:
        importlib.import_module(name)
    _warm()
    # The command line looks at its terminal as it is imported, so only what it depends on stays.
    for name in [name for name in sys.modules if name.startswith("splashdeck.cli.")]:
        del sys.modules[name]
    del sys.modules["splashdeck.cli"], splashdeck.cli
    # So that a daemon which a command starts is a fork too.
    launcher.subprocess = lifetime.subprocess = types.SimpleNamespace(**vars(subprocess) | {"Popen": start})
    gc.freeze()
    signal.signal(signal.SIGCHLD, _reap)
    orders.send(b"ready")
    while (received := socket.recv_fds(orders, _ORDER_BYTES, 5))[0]:
        order, descriptors, *_ = received
        if not os.fork():
            orders.close()
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            _attend(json.loads(order), *descriptors)
        for descriptor in descriptors:
            os.close(descriptor)


def _reap(*_):
    with contextlib.suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def _attend(order, reports, server, *streams):
    """Be the parent of one fork, which reports its own id. Then report its exit code."""
    if not (pid := os.fork()):
        _become(*order, reports, server, streams)
    for descriptor in (server, *streams):
        os.close(descriptor)
    code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    with contextlib.suppress(OSError):
        os.write(reports, b"%d" % code)
    os._exit(0)


def _become(command, env, cwd, new_session, watch, reports, server, streams):
    global _server, watching
    watching = watch
    _server = socket.socket(fileno=server)
    _server.set_inheritable(False)
    for number, descriptor in enumerate(streams):
        os.dup2(descriptor, number)
        os.close(descriptor)
    sys.stdin = sys.__stdin__ = os.fdopen(0, errors="surrogateescape", newline="\n", closefd=False)
    sys.stdout = sys.__stdout__ = os.fdopen(1, "w", errors="surrogateescape", closefd=False)
    sys.stderr = sys.__stderr__ = os.fdopen(2, "w", 1, errors="backslashreplace", closefd=False)
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    if new_session:
        os.setsid()
    os.write(reports, b"%d" % os.getpid())
    os.close(reports)
    is_daemon = command[0] == sys.executable
    sys.argv = command[command.index("-m") + 1 :] if is_daemon else command
    Path("/proc/self/comm").write_text("daemon" if is_daemon else "splashdeck")  # for ps and perf
    if is_daemon and watching:
        _blocking["watch_daemon"](**watching)
    try:
        code = sys.modules["splashdeck.daemon.__main__" if is_daemon else "splashdeck.__main__"].main()
    except SystemExit as leaving:
        code = leaving.code
    # What Python does as it leaves, short of taking every module apart. After an exception it does so itself.
    threading._shutdown()
    atexit._run_exitfuncs()
    gc.collect()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code or 0)


if __name__ == "__main__":
    _blocking = runpy.run_path(str(Path(__file__).with_name("blocking.py")))
    _serve(socket.socket(fileno=int(sys.argv[1])))
