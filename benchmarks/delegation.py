"""Measures how soon `delegate` gives its handle."""

import asyncio
import statistics
import time

from benchmarks.harness import table, world_in
from benchmarks.tasks import FILES, fill
from tests.support.mcp_client import hosting
from tests.support.tasks import CHECK, GREEN
from tests.support.workers import eligible

ROUNDS = 15
MOST_MS = 200


async def timed(call):
    began = time.perf_counter()
    result = await call
    return (time.perf_counter() - began) * 1000, result


async def samples(world):
    """The two calls take turns, and each delegation ends before the next begins."""
    [worker] = eligible(world, "fake")
    taken = []
    async with hosting(world) as host:
        for _ in range(ROUNDS + 1):
            worker.play(GREEN)
            floor, _ = await timed(host.error("cancel"))
            ours, made = await timed(host.call("delegate", repo=str(world.repo), request="Go green", checks=[CHECK]))
            assert (await host.outcome(made["handle"]))["verdict"] == "passed"
            taken.append((floor, ours))
    return zip(*taken[1:], strict=True)


def measure(outer, row):
    for name, prepare in (("one file", None), (f"{FILES:,} files", fill)):
        with world_in(outer.root) as world:
            if prepare:
                prepare(world)
            floors, ours = asyncio.run(samples(world))
        floor, usual = statistics.median(floors), statistics.median(ours)
        figures = f"{usual:.0f} ms, at worst {max(ours):.0f}"
        row(f"`delegate` to its handle, {name}", figures, target=f"at most {MOST_MS} ms", met=usual <= MOST_MS)
        row(f"The same, over a tool call that does nothing ({floor:.1f} ms)", f"{usual / floor:.1f}")


def main():
    with world_in(None) as world:
        measure(world, table("Delegation", "Measured"))
