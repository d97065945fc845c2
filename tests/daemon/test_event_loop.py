import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import blocking, preloaded
from tests.support import steps as s

FILES = 300
PLANTED = """
import asyncio, concurrent.futures, fcntl, os, runpy, socket, sqlite3, subprocess, sys, threading, time

watch = runpy.run_path(sys.argv[1])["Watch"]("report", most_files=20, most_seconds=0.3)
watch.install()
file = open("file", "w")

def spin():
    began = time.thread_time()
    while time.thread_time() - began < 0.31:
        pass

BLOCKS = (
    lambda: time.sleep(0.001),
    lambda: os.fsync(file.fileno()),
    lambda: subprocess.run(["true"]),
    lambda: fcntl.flock(file, fcntl.LOCK_EX),
    lambda: sqlite3.connect(":memory:"),
    lambda: socket.getaddrinfo("127.0.0.1", 0),
    lambda: [os.listdir() for _ in range(21)],
    spin,
)

async def main():
    await asyncio.sleep(0)
    for block in BLOCKS:
        await asyncio.to_thread(block)
    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    assert not os.path.exists("report")
    for block in BLOCKS:
        await asyncio.sleep(0)
        block()
    await asyncio.sleep(0)

asyncio.run(watch.during(main)())
"""


def test_each_kind_of_block_is_noticed_on_the_loop_and_none_in_a_thread(tmp_path):
    subprocess.run([sys.executable, "-c", PLANTED, Path(blocking.__file__)], cwd=tmp_path, check=True)
    *waits, busy = (part.split("\n")[0] for part in (tmp_path / "report").read_text().split("On the event loop: ")[1:])
    assert waits == [
        *("time.sleep", "os.fsync", "Popen.wait", "fcntl.flock", "sqlite3.connect", "socket.getaddrinfo"),
        "More than 20 files at once",
    ]
    assert "s of CPU in main" in busy


def test_a_daemon_that_a_command_starts_is_watched(world, monkeypatch):
    monkeypatch.setattr(preloaded, "watching", {"report": str(report := world.root / "report"), "most_files": 0})
    assert world.cli("status").code == 0
    with pytest.raises(AssertionError, match=r"(?s)More than 0 files at once.*splashdeck/daemon/"):
        blocking.require_none(report)


def test_no_step_of_large_work_holds_the_loop(world):
    """The `world` fixture fails the test for what the watch finds."""
    preloaded.watching |= {"most_files": FILES * 2 // 3, "most_seconds": 0.5}
    world.commit({f"part-{number}/file.txt": "old\n" for number in range(FILES)})
    rewrite = s.shell("for file in part-*/file.txt; do echo new > $file; done"), s.say("Done.")
    with world.calling() as call:
        talker = call("sessions/create", folder=str(world.repo), agent="load")["id"]
        call("sessions/connect", id=talker)
        for prompt in ("flood 20000", "talk 1000"):
            call("sessions/turn", id=talker, text=prompt)
        assert "ENDMARK" in json.dumps(call("library/export", id=talker, format="markdown"))

        id = call("sessions/create", folder=str(world.repo), worktree=True)["id"]
        world.play(*rewrite)
        call("sessions/turn", id=id, text="Rewrite them")
        assert len(call("work/changes", id=id)["files"]) == FILES
        for undo in (False, True):
            plan = call("rewind/preview", id=id, undo=undo)
            done = call("rewind/apply", id=id, entry=plan["point"]["entry"], undo=undo, files=plan["files"]["id"])
            assert done["files"] == FILES
        call("archive/put", id=id)
        call("archive/restore", id=id)
    assert world.cli("verify", id, "--verify", "true").code == 0
    world.call("work/apply", id=id)
    assert (world.repo / "part-0/file.txt").read_text() == "new\n"
