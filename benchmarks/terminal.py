"""Measures the terminal interface in tmux."""

import contextlib
import os
import re
import select
import shlex
import statistics
import subprocess
import sys
import time
from pathlib import Path

import psutil

from benchmarks.harness import cpu_of, mib_of, table, world_in
from tests.support.load_agent import END_MARK
from tests.support.tmux import tmux

ROUNDS = 7
IDLE_SECONDS = 10
KEY_SECONDS = 0.02
SESSION = ("splashdeck --agent load", "What should")
WELCOME = ("splashdeck", "Start a session")


class Wire:
    """A control client of tmux, which sends keys and hears output with no process to start and nothing to poll."""

    def __init__(self, client):
        self._client, self._heard = client, b""

    def command(self, *words):
        os.write(self._client.stdin.fileno(), f"{shlex.join(words)}\n".encode())

    def time(self, keys, expected):
        """Seconds from sending the keys until the program has written the text."""
        started, since = time.monotonic(), len(self._heard)
        self.command("send-keys", *keys)
        while not self.has(expected, since):
            assert select.select([self._client.stdout], [], [], 60)[0], f"Never shown: {expected}"
            self._heard += os.read(self._client.stdout.fileno(), 1 << 16)
        return time.monotonic() - started

    def has(self, text, since=0):
        # tmux cuts the output into lines of its own, also inside a word.
        return text.encode() in re.sub(rb"\n%output %\d+ ", b"", self._heard[since:])


class Run:
    """The real program, from its first screen on."""

    def __init__(self, terminal, wire, command, first_words):
        self.terminal, self.wire = terminal, wire
        terminal.type(command)
        self.first_screen = wire.time(["Enter"], first_words)
        self.process = terminal.programs[0]
        self.start_cpu = cpu_of(self.process)

    def prepare(self, prompt):
        self.terminal.type(prompt)
        self.terminal.sees(prompt)
        time.sleep(1)


@contextlib.contextmanager
def running(world, start=SESSION):
    with tmux(world, (140, 40)) as terminal:
        command = ["tmux", "-u", "-S", terminal.value("socket_path"), "-C", "attach", "-f", "ignore-size"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=world.env) as client:
            try:
                terminal.until(lambda: terminal.run("list-clients"))
                yield Run(terminal, Wire(client), *start)
            finally:
                client.kill()


def floor(world, prompt):
    command = [sys.executable, Path(__file__).with_name("floor.py"), prompt, *world.load_command]
    return float(subprocess.run(command, env=world.env, capture_output=True, check=True).stderr)


def turn(world, daemon, prompt, most, row):
    samples = []
    for _ in range(ROUNDS + 1):
        with running(world) as run:
            run.prepare(prompt)
            before = cpu_of(run.process), cpu_of(daemon)
            wall = run.wire.time(["Enter"], END_MARK)
            run.terminal.sees(END_MARK, "Finished")
            # The last save, and the index.
            time.sleep(1.5)
            spent = cpu_of(run.process) - before[0], cpu_of(daemon) - before[1]
            samples.append((*spent, floor(world, prompt), wall, mib_of(run.process, "VmHWM")))
    face, core, least, wall, mib = map(statistics.median, zip(*samples[1:], strict=True))
    ratio = (face + core) / least
    row(f"`{prompt}` on screen, wall", f"{wall:.2f} s")
    row("The same, CPU of the interface + the daemon", f"{face:.2f} + {core:.2f} s")
    row(f"The same, over the floor ({least:.3f} s)", f"{ratio:.1f}", target=f"at most {most}", met=ratio <= most)
    row("The same, the interface's peak RSS", f"{mib:.0f} MiB", target="at most 140 MiB", met=mib <= 140)


def first_screen(world, name, start, row):
    samples = []
    for _ in range(ROUNDS + 1):
        with running(world, start) as run:
            samples.append((run.first_screen, run.start_cpu))
    wall, spent = map(statistics.median, zip(*samples[1:], strict=True))
    row(f"{name}, wall (CPU {spent:.2f} s)", f"{wall:.2f} s", target="at most 0.7 s", met=wall <= 0.7)


def typing_in_a_flood(world, row):
    delays = []
    for _ in range(ROUNDS):
        with running(world) as run:
            run.prepare("flood 20000")
            run.wire.command("send-keys", "Enter")
            # Each letter is new, so that it cannot be taken for an earlier one.
            for letter in filter(str.isalpha, map(chr, range(0x100, 0x2AF))):
                time.sleep(KEY_SECONDS)
                delays.append(run.wire.time(["-l", letter], letter) * 1000)
                if run.wire.has(END_MARK):
                    break
    p50, p95 = (statistics.quantiles(delays, n=20, method="inclusive")[at] for at in (9, 18))
    name = f"A key's echo during `flood 20000`, p95 of {len(delays)} (median {p50:.0f}, worst {max(delays):.0f})"
    row(name, f"{p95:.0f} ms", target="at most 50 ms", met=p95 <= 50)


def idle(world, row):
    with running(world) as run:
        run.prepare("talk 20")
        run.wire.time(["Enter"], END_MARK)
        time.sleep(3)
        before = cpu_of(run.process)
        time.sleep(IDLE_SECONDS)
        share, mib = (cpu_of(run.process) - before) / IDLE_SECONDS, run.process.memory_info().rss / 2**20
    row("The idle interface, CPU and RSS", f"{share:.1%}, {mib:.0f} MiB")


def measure(world, row):
    daemon = psutil.Process(world.daemon().pid)
    # A client keeps the daemon from leaving between runs.
    with world.calling():
        first_screen(world, "First screen: the welcome, with its agents", WELCOME, row)
        first_screen(world, "First screen: a new session, by `--agent`", SESSION, row)
        turn(world, daemon, "flood 20000", 20, row)
        turn(world, daemon, "tools 2000", 25, row)
        typing_in_a_flood(world, row)
        idle(world, row)


def main():
    with world_in(None) as world:
        measure(world, table("In a terminal", "Measured"))
