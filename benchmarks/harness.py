"""What the benchmarks share: a scratch world, a process's CPU and memory, and a way to print a table."""

import contextlib
import tempfile
import time
from pathlib import Path

from tests.support.world import World


@contextlib.contextmanager
def world_in(folder):
    with tempfile.TemporaryDirectory(dir=folder) as root, contextlib.closing(World(Path(root))) as world:
        yield world


def table(*columns):
    """Prints the head, and gives what prints a row: a cell for each column, and then any target."""

    def row(*cells, target="", met=None):
        verdict = {None: "", True: ": met", False: ": MISSED"}[met]
        print(f"| {' | '.join(cells)} | {target}{verdict} |", flush=True)

    print(f"\n| {' | '.join(columns)} | Target |\n{'|---' * (len(columns) + 1)}|")
    return row


def cpu_of(process):
    """With the children that it has waited for, such as git. A running agent is not among them."""
    own_clock = ~process.pid << 3 | 2  # as clock_getcpuclockid gives; /proc counts only hundredths
    return time.clock_gettime(own_clock) + sum(process.cpu_times()[2:4])


def mib_of(process, field="VmRSS"):
    """`VmHWM` is the peak."""
    return int(Path(f"/proc/{process.pid}/status").read_text().partition(f"{field}:")[2].split()[0]) / 1024
