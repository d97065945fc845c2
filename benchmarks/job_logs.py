"""What it costs to keep the telling parts of a very long log of GitHub Actions, beside only splitting it into lines."""

import time
import tracemalloc
from datetime import UTC, datetime

from benchmarks.harness import table
from splashdeck.model.github.log_excerpts import KEPT_BYTES, LogKeeper
from tests.support.hub.actions import command, stamped

MIB, LOG_MIB, CHUNK = 1024**2, 512, 128 * 1024


def fed(take, chunk):
    """The CPU seconds in all, and those of the slowest chunk."""
    times = []
    for _ in range(LOG_MIB * MIB // len(chunk)):
        before = time.process_time()
        take(chunk)
        times.append(time.process_time() - before)
    return sum(times), max(times)


def measure(row):
    at, keeper = datetime.now(UTC), LogKeeper()
    chunk = stamped(at, [f"tests/test_bill.py::test_splits[{n}] \x1b[32mPASSED\x1b[0m" for n in range(2000)])[:CHUNK]
    keeper.feed(stamped(at, command("pytest")))
    (floor, _), (ours, slowest) = fed(lambda data: data.decode().splitlines(), chunk), fed(keeper.feed, chunk)
    row(
        f"CPU for {LOG_MIB} MiB, over decoding and splitting it", f"{ours:.1f} s over {floor:.1f} s: {ours / floor:.1f}"
    )
    row("The longest that the event loop is held", f"{slowest * 1000:.0f} ms")
    tracemalloc.start()
    fed(LogKeeper().feed, chunk)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    row(
        "Memory while it is read",
        f"{peak / MIB:.1f} MiB",
        target="at most twice what is kept",
        met=peak <= 2 * KEPT_BYTES,
    )


def main():
    measure(table("A job's log", "Measured"))
