"""Measures our own cost for a task."""

import statistics
import time

import psutil

from benchmarks.harness import table, world_in
from benchmarks.snapshots import SETTLING_SECONDS, cpu
from tests.support import steps as s
from tests.support.world import wait_until

FILES, TESTS = 5000, 500
ROUNDS = 5
MOST_SECONDS = 2


def fill(world):
    for number in range(FILES - 1):
        folder = "tests" if number < TESTS else "src"
        (file := world.repo / f"{folder}/part_{number // 50}/file_{number}.py").parent.mkdir(
            parents=True, exist_ok=True
        )
        file.write_text(f"value = {number}\n" * 20)
    time.sleep(SETTLING_SECONDS)
    world.git("add", "--all")
    world.git("-c", "gc.auto=0", "commit", "--quiet", "-m", "Many files")
    world.git("gc", "--quiet")


def cpu_for(daemon, work):
    """Of the command, the daemon, and all that they start: git, keepers, the sandbox and the agent."""

    def so_far():
        wait_until(lambda: not daemon.children())
        return cpu() + sum(daemon.cpu_times()[:4])

    before = so_far()
    work()
    return so_far() - before


def task(world, edited):
    world.play(*(s.edit(name, "value = 'new'\n") for name in edited))
    result = world.cli("run", "Change a value", "--verify", "true", "--json")
    assert (result.code, result.json["verdict"]) == (0, "passed"), result.err
    assert result.json["verification"]["enforced"]["by"]


def measure(outer, row):
    """The task and `git worktree add` take turns, so that a change in the machine's load reaches both alike."""
    with world_in(outer.root) as world:
        fill(world)
        daemon, samples = psutil.Process(world.daemon().pid), []
        code, test = "src/part_20/file_1000.py", "tests/part_0/file_0.py"
        for round in range(ROUNDS):
            # On a new base each time, so that no earlier baseline is of use.
            world.commit({"colour.txt": f"{round}\n"})
            works = (
                lambda: world.git("worktree", "add", "--quiet", "--detach", world.root / f"plain-{round}"),  # noqa: B023
                lambda: task(world, [code]),
                lambda: task(world, [code, test]),
            )
            samples.append([cpu_for(daemon, work) for work in works])
    plain, usual, with_test = map(statistics.median, zip(*samples, strict=True))
    row("One `git worktree add`, CPU", f"{plain:.2f} s")
    figures = f"{usual:.2f} s, or {usual / plain:.1f} times that"
    target = f"at most {MOST_SECONDS} s"
    row(f"A task on {FILES:,} files with the check `true`, CPU", figures, target=target, met=usual <= MOST_SECONDS)
    row("The same where a test is edited too", f"{with_test:.2f} s, or {with_test / plain:.1f} times that")


def main():
    with world_in(None) as world:
        measure(world, table("Tasks", "Measured"))
