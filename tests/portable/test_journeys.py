"""The real command and daemon, from start to stop, with no sandbox."""

import ctypes
import re
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from splashdeck.api.events import TerminalOutput
from splashdeck.model.terminals import TerminalSize
from splashdeck.system import instance
from tests.support.commands import api
from tests.support.live import live
from tests.support.steps import HANG, edit, say, shell
from tests.support.world import is_alive, wait_until

ON_WINDOWS = sys.platform == "win32"
UNDER_WINE = ON_WINDOWS and hasattr(ctypes.WinDLL("ntdll"), "wine_get_version")


@pytest.fixture(autouse=True)
def _unconfined(world):
    world.configure("[sandbox]\nenabled = false")


def test_a_daemon_starts_on_demand_runs_a_turn_lands_a_task_and_stops_in_order(world):
    world.play(say("Grüße ✓"))
    result = world.cli("exec", "Greet me")
    assert (result.code, result.out.strip()) == (0, "Grüße ✓"), result.err
    daemon = instance.running(world.data)
    second = world.cli("serve", "--port", 0)
    assert (second.code, "already runs" in second.err) == (2, True)

    world.play(edit("colour.txt", "colour = blue\n", ask=False))
    result = world.cli("run", "Make it blue", "--verify", "grep -q blue colour.txt", "--json")
    assert result.code == 0, result.out + result.err
    landed = world.cli("apply", result.json["task"])
    assert (landed.code, (world.repo / "colour.txt").read_text()) == (0, "colour = blue\n"), landed.err

    assert world.cli("stop", "--json").json["pid"] == daemon.pid
    # A daemon that is killed leaves its address.
    assert not world.data.address.exists()
    wait_until(lambda: not any(map(is_alive, (daemon.pid, *world.agent_pids()))))


def test_a_killed_daemon_takes_its_agent_along_and_frees_its_lock(world):
    world.manner({"stubborn": True})
    world.play(HANG)
    running = world.start("exec", "Go")
    wait_until(world.prompts)
    assert list(map(is_alive, world.agent_pids())) == [True]
    world.kill_daemon()
    wait_until(lambda: not any(map(is_alive, world.agent_pids())))
    result = world.finish(running)
    assert (result.code, "The daemon went away" in result.err) == (1, True)


def test_a_run_with_no_history_takes_its_daemon_along(world):
    result = world.cli("exec", "--no-history", "Echo")
    assert (result.code, result.out.strip(), list(world.data.runs.iterdir())) == (0, "Echo", []), result.err


def test_serve_leaves_in_order_when_its_command_is_ended(world):
    serving = world.start("serve", "--port", 0)
    assert b"Splashdeck is at" in serving.stdout.readline()
    serving.terminate()
    wait_until(lambda: not instance.is_claimed(world.data))
    assert not world.data.address.exists()


async def test_a_terminal_runs_commands_takes_ctrl_c_and_ends_with_all_that_it_started(world):
    world.env["SPLASHDECK_SHELL"] = world.env["COMSPEC"] if ON_WINDOWS else "/bin/sh"
    if UNDER_WINE:
        # Wine 8 gives a program on a pseudo-console no standard streams until it opens them itself.
        (world.bin / "shell.cmd").write_text('@"%COMSPEC%" <CON >CON 2>&1\n')
        world.env["SPLASHDECK_SHELL"] = str(world.bin / "shell.cmd")
    (world.repo / "job.py").write_text(
        "import os, sys, time\n"
        f"if {UNDER_WINE}: sys.stdout = open('CONOUT$', 'w', encoding='utf-8')\n"
        "try:\n"
        "    print(f'pid:{os.getpid()}:{os.get_terminal_size(sys.stdout.fileno()).columns}:\\u00e9', flush=True)\n"
        "    while True: time.sleep(0.05)\n"
        "except KeyboardInterrupt:\n"
        "    print('interrupted', flush=True)\n"
        "    time.sleep(300)\n"
    )
    async with live(world) as session:

        def shown():
            return "".join(event.text for event in session.events if isinstance(event, TerminalOutput))

        id = (await session.call(api.OpenTerminal(session.id, TerminalSize(90, 30)))).id
        await session.call(api.AttachTerminal(id, TerminalSize(111, 30)))
        await session.until(lambda: re.search(r"[>$#]", shown()))
        await session.call(api.WriteTerminal(id, f'"{sys.executable}" -I -S job.py\r'))
        job = await session.until(lambda: re.search(r"pid:(\d+):(\d+):é", shown()))
        if not UNDER_WINE:  # where a console keeps its first size, and cmd.exe itself leaves at Ctrl+C
            assert job[2] == "111"
            await session.call(api.WriteTerminal(id, "\x03"))
            await session.until(lambda: "interrupted" in shown())
        assert "python" in "".join(await session.call(api.CloseTerminal(id))).lower()
        await session.call(api.CloseTerminal(id, force=True))
        assert not is_alive(int(job[1]))


if ON_WINDOWS:

    def test_a_command_needs_no_streams_and_its_daemon_gets_a_console(world):
        """As the Start menu runs one, and as `>NUL` does."""
        command = [Path(sys.executable).with_name("pythonw.exe"), "-P", "-m", "splashdeck", "status"]
        bare = subprocess.STARTUPINFO(dwFlags=subprocess.STARTF_USESTDHANDLES)
        assert subprocess.call(command, env=world.env, startupinfo=bare) == 0
        assert psutil.Process(instance.running(world.data).pid).cmdline()[0].endswith("python.exe")
        nowhere = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
        world.play(edit("colour.txt", "colour = blue\n", ask=False))
        assert world.start("run", "Go", "--verify", "grep -q blue colour.txt", **nowhere).wait() == 0

else:

    def test_a_daemon_may_open_more_files_than_macos_allows_at_first(world):
        command = [
            "sh",
            "-c",
            'ulimit -Sn 256; exec "$@"',
            "sh",
            sys.executable,
            "-P",
            "-m",
            "splashdeck",
            "exec",
            "Go",
        ]
        world.play(shell("ulimit -Sn > limit"), say("Done."))
        subprocess.run(command, cwd=world.repo, env=world.env, stdin=subprocess.DEVNULL, check=True)
        assert (world.repo / "limit").read_text() == "1024\n"


if sys.platform != "linux":  # where tests/cli/test_demo.py runs it

    def test_the_demo_lands_its_fix_and_leaves_nothing(world):
        result = world.cli("demo", "--no-open")
        assert (result.code, "Landed on main" in result.out) == (0, True), result.out + result.err
        assert list((world.root / "tmp").iterdir()) == []
