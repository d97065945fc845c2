"""What the link to a host costs: the same work on one daemon, reached directly and through a real ssh on loopback."""

import asyncio
import contextlib
import statistics
import tempfile
import time
from pathlib import Path

import psutil

from tests.support.commands import api
from tests.support.far import far_from
from tests.support.load_agent import END_MARK
from tests.support.world import World, wait_until

ROUNDS = 7
CALLS = 200


def cpu_of_all():
    """`scripts/offline` shows only our own processes. One that has ended counts in its parent."""
    total = 0
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def flood(world, far, *more):
    daemon, cpu, wall = psutil.Process(far.daemon().pid), cpu_of_all(), time.monotonic()
    assert END_MARK in world.cli("exec", "flood 20000", "--agent", "load", "--cwd", far.repo, *more).out
    wall = time.monotonic() - wall
    wait_until(lambda: not daemon.children())
    return cpu_of_all() - cpu, wall


async def round_trip(opening):
    async with opening as client:
        times = []
        for _ in range(CALLS):
            began = time.monotonic()
            await client.call(api.ListProjects())
            times.append(time.monotonic() - began)
    return statistics.median(times) * 1000


def main():
    with tempfile.TemporaryDirectory() as folder, far_from(near := World(Path(folder))) as far:
        far.save()
        near.daemon()
        rounds = [(*flood(far, far), *flood(near, far, "--host", "box")) for _ in range(ROUNDS + 1)][1:]
        cpu, wall, far_cpu, far_wall = map(statistics.median, zip(*rounds, strict=True))
        direct, relayed = asyncio.run(round_trip(far.client())), asyncio.run(round_trip(far.relayed()))
    print("\n| A host | Directly | Through the link | Ratio |\n|---|---|---|---|")
    print(f'| `exec "flood 20000"`, CPU of all processes | {cpu:.2f} s | {far_cpu:.2f} s | {far_cpu / cpu:.2f} |')
    print(f"| The same, wall | {wall:.2f} s | {far_wall:.2f} s | {far_wall / wall:.2f} |")
    print(f"| One call, wall | {direct:.1f} ms | {relayed:.1f} ms | {relayed / direct:.0f} |")
