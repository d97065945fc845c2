"""Runs the benchmarks that are named, or all of them. Start it with `scripts/benchmark`."""

import importlib
import os
import sys
import time

from tests.support import real_agents

NAMES = (
    *("daemon", "web", "terminal", "scale", "growth", "library", "snapshots", "tasks", "delegation", "plans"),
    *("github", "job_logs", "pulls", "builtin", "hosts", "verifier", "secret_scan"),
)


def main(names):
    if unknown := [name for name in names if name not in NAMES]:
        sys.exit(f"There is no benchmark {unknown[0]}. There are: {', '.join(NAMES)}.")
    real_agents.require_offline()
    print(f"{os.cpu_count()} cores, Python {sys.version.split()[0]}")
    for name in names or NAMES:
        print(f"\n## {name}, from a load average of {os.getloadavg()[0]:.1f}", flush=True)
        began = time.monotonic()
        importlib.import_module(f"benchmarks.{name}").main()
        print(f"\nIt took {time.monotonic() - began:.0f} s.", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
