"""Opens the data folder's one window, or brings it forward."""

import os
import subprocess
import time
from collections.abc import Mapping

from splashdeck.desktop import needs, visits
from splashdeck.desktop.visits import Visit
from splashdeck.model.problems import failed
from splashdeck.system import instance
from splashdeck.system.executables import BESIDE
from splashdeck.system.paths import DataFolder, open_private
from splashdeck.system.program import PYTHON

ANSWER_SECONDS = 20


def hand_over(data: DataFolder, visit: Visit) -> bool:
    """Whether a window that is open has taken the visit. Otherwise it waits for a new one."""
    visits.ask(data, visit)
    deadline = time.monotonic() + ANSWER_SECONDS
    while visits.is_waiting(data):
        if not instance.is_claimed(data.window):
            return False
        if time.monotonic() > deadline:
            raise failed("A window is open, but it does not answer.", "Close it, and try again.")
        time.sleep(0.05)
    return True


def show(data: DataFolder, env: Mapping[str, str]) -> None:
    """Until the window is closed. It closes by itself when its input does, as on our SIGKILL."""
    log = data.window.root / "window.log"
    with os.fdopen(open_private(log, os.O_WRONLY | os.O_TRUNC), "wb") as file:
        command = [*PYTHON, "-m", "splashdeck.desktop", str(data.root)]
        # In a session of its own, so that Ctrl+C closes it in good order, with its place and storage saved.
        window = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=file, stderr=file, env=env, cwd=data.root, **BESIDE
        )
    with window:
        code = window.wait()
    if code:
        raise needs.explain(log.read_text(encoding="utf-8", errors="replace"), needs.missing_libraries(env), log)
