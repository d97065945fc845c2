"""The daemon and the command line, beside their peer and the floor."""

import asyncio
import resource
import shlex
import statistics
import subprocess
import sys
import time
from pathlib import Path

import psutil

from benchmarks.harness import table, world_in
from tests.support import real_agents
from tests.support import steps as s
from tests.support.commands import api
from tests.support.live import live
from tests.support.load_agent import END_MARK
from tests.support.world import SPLASHDECK, is_alive, wait_until

ROUNDS = 7
IDLE_SECONDS = 10
ACPX = str(real_agents.MODULES / ".bin/acpx")


def cpu_so_far(daemon):
    """Of our children and of the daemon, each with the descendants that it has waited for."""
    ours = resource.getrusage(resource.RUSAGE_CHILDREN)
    wait_until(lambda: not daemon.children())
    return ours.ru_utime + ours.ru_stime + sum(daemon.cpu_times()[:4])


def median_cpu(world, daemon, commands, expected):
    """The commands take turns, so that a change in the machine's load reaches all alike."""
    env = world.env | {"PATH": f"{real_agents.TOOLS / 'node/bin'}:{world.env['PATH']}"}
    samples = [[] for _ in commands]
    for _ in range(ROUNDS + 1):
        for command, times in zip(commands, samples, strict=True):
            before = cpu_so_far(daemon)
            done = subprocess.run(command, cwd=world.repo, env=env, stdin=subprocess.DEVNULL, capture_output=True)
            assert done.returncode == 0, done.stderr
            assert expected in done.stdout.decode()
            times.append(cpu_so_far(daemon) - before)
    return [statistics.median(times[1:]) for times in samples]


def turn(world, daemon, prompt, row, most=None):
    agent = world.load_command
    commands = (
        [SPLASHDECK, "exec", prompt, "--agent", "load"],
        [ACPX, "--agent", shlex.join(agent), "exec", prompt],
        [sys.executable, str(Path(__file__).with_name("floor.py")), prompt, *agent],
    )
    ours, peer, floor = median_cpu(world, daemon, commands, END_MARK)
    cells = (f"{ours:.2f} s", f"{peer:.2f} s", f"{floor:.2f} s", f"{ours / peer:.2f}")
    row(
        f'`exec "{prompt}"`, CPU',
        *cells,
        target=f"ratio at most {most}" if most else "",
        met=most and ours / peer <= most,
    )


def version(world, daemon, row):
    commands = ([SPLASHDECK, "--version"], [ACPX, "--version"], [sys.executable, "-c", "print('.')"])
    ours, peer, floor = median_cpu(world, daemon, commands, ".")
    cells = (f"{ours:.3f} s", f"{peer:.3f} s", f"{floor:.3f} s", f"{ours / peer:.2f}")
    row("`--version`, CPU", *cells, target="at most 0.1 s", met=ours <= 0.1)


def idle(daemon, name, row):
    def wakeups():
        statuses = (task.read_text() for task in Path(f"/proc/{daemon.pid}/task").glob("*/status"))
        return sum(
            int(line.split()[1]) for status in statuses for line in status.split("\n") if "ctxt_switches" in line
        )

    time.sleep(2)
    before = wakeups()
    time.sleep(IDLE_SECONDS)
    woken, mib = wakeups() - before, daemon.memory_info().rss / 2**20
    row(f"Idle daemon {name}, RSS", f"{mib:.0f} MiB", "", "", "", target="at most 60 MiB", met=mib <= 60)
    row(f"Idle daemon {name}, wake-ups in {IDLE_SECONDS} s", str(woken), "", "", "", target="none", met=woken == 0)


async def stop_and_kill(world, row):
    world.manner({"stubborn": True})
    async with live(world) as session:
        world.play(s.SPAWN_ORPHAN, s.HANG)
        await session.send()
        await session.until(lambda: len(world.agent_pids()) == 2)
        started = time.monotonic()
        await session.call(api.Cancel(session.id))
        seconds = time.monotonic() - started
        assert not any(map(is_alive, world.agent_pids()))
        row(
            "Stop of an agent that ignores it, wall",
            f"{seconds:.1f} s",
            "",
            "",
            "",
            target="at most 5 s",
            met=seconds <= 5,
        )

        world.play(s.repeat(1000, s.say("x"), s.sleep(0.05)))
        entry = await session.send() + 1
        await session.until(lambda: entry in session.entries and len(session.entries[entry].text) >= 58)
        world.kill_daemon()
    lost = (len(session.entries[entry].text) - len(world.messages(session.id)[-1][1])) * 0.05
    row("Output lost to SIGKILL of the daemon", f"{lost:.1f} s", "", "", "", target="at most 2 s", met=lost <= 2)


def main():
    row = table("", "Splashdeck", "acpx", "Floor", "Splashdeck / acpx")
    with world_in(None) as world:
        daemon = psutil.Process(world.daemon().pid)
        idle(daemon, "when new", row)
        version(world, daemon, row)
        turn(world, daemon, "flood 20000", row, most=0.5)
        turn(world, daemon, "tools 2000", row)
        idle(daemon, "after those turns", row)
        asyncio.run(stop_and_kill(world, row))
