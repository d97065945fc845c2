"""Finds the daemon of a data folder, starts it on demand, and stops it."""

import contextlib
import os
import subprocess
import time
from collections.abc import Iterator, Mapping

import msgspec

from splashdeck.model.base import new_id
from splashdeck.model.problems import DeckError, Problem, failed
from splashdeck.system import instance
from splashdeck.system.executables import BESIDE
from splashdeck.system.instance import Address
from splashdeck.system.lifetime import KILL, ask_to_stop, start_lasting
from splashdeck.system.paths import DataFolder, open_private
from splashdeck.system.program import PYTHON
from splashdeck.system.worker_access import require_no_worker

WAIT_SECONDS = 60


def daemon_command(data: DataFolder, *options: str) -> list[str]:
    require_no_worker()
    run = [f"--run={data.run}"] if data.run else []
    return [*PYTHON, "-m", "splashdeck.daemon", "--data-dir", str(data.root), *run, *options]


def ensure_daemon(data: DataFolder, env: Mapping[str, str] | None = None) -> Address:
    require_no_worker()
    deadline = time.monotonic() + WAIT_SECONDS
    while (address := instance.running(data)) is None:
        if time.monotonic() > deadline:
            raise failed("The daemon did not become ready.", f"See {data.log}")
        if data.run:
            raise failed("The daemon of this run has stopped.", f"See {data.log}")
        if instance.is_claimed(data):
            time.sleep(0.05)
        elif not _start_service(data):
            _start(data, env)
    return address


@contextlib.contextmanager
def single_run(data: DataFolder, env: Mapping[str, str] | None = None) -> Iterator[DataFolder]:
    """Start a daemon with no history beside the user's own. It leaves once its input closes, as on our SIGKILL."""
    run = DataFolder(data.root, new_id())
    command = daemon_command(run, "--on-demand")
    daemon = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env, **BESIDE)
    assert daemon.stdin
    try:
        _await_ready(daemon, run)
        yield run
    finally:
        daemon.stdin.close()
        daemon.wait()


def stop_daemon(data: DataFolder) -> Address | None:
    """Not through the API, so that it works on a daemon of any version. Returns the one that was stopped."""
    require_no_worker()
    from splashdeck.api.service import stop_service

    first = instance.running(data)
    stop_service(data)
    deadline, stopped = time.monotonic() + WAIT_SECONDS, None
    while instance.is_claimed(data):
        address = instance.running(data)
        if address and stopped and address != stopped:
            break
        if address and not stopped:
            ask_to_stop((stopped := address).pid, address.stop_event)
        if time.monotonic() > deadline:
            raise failed("The daemon did not stop.", f"Run: {KILL} {stopped.pid}" if stopped else f"See {data.log}")
        time.sleep(0.02)
    return stopped or first


def _start_service(data: DataFolder) -> bool:
    from splashdeck.api.service import start_service

    return start_service(data)


def _start(data: DataFolder, env: Mapping[str, str] | None) -> None:
    data.prepare()
    with os.fdopen(open_private(data.log, os.O_WRONLY | os.O_APPEND), "ab") as log:
        command = daemon_command(data, "--on-demand")
        daemon = start_lasting(command, env, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=log)
    _await_ready(daemon, data)


def _await_ready(daemon: subprocess.Popen[bytes], data: DataFolder) -> None:
    """The daemon says `ready`, or its problem as JSON, and closes its output."""
    assert daemon.stdout
    with daemon.stdout:
        # On Windows a virtual environment's python.exe starts the real one, and holds the pipe open meanwhile.
        answer = daemon.stdout.read(len(b"ready"))
        answer += b"" if answer == b"ready" else daemon.stdout.read()
    if answer.startswith(b"{"):
        raise DeckError(msgspec.json.decode(answer, type=Problem))
    if not answer and daemon.wait():
        raise failed("The daemon failed to start.", f"See {data.log}")
