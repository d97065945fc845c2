"""Fuzzes each property of tests/parsers with atheris, one at a time: `fuzz.py [CPU_SECONDS [WORD...]]`.

The words choose among their names. Corpora, logs and failing inputs are kept in .tools/fuzz, or in FUZZ_DIR.
`TEST.property(Loaded(THOSE_BYTES))` repeats a failure.
"""

import importlib
import os
import re
import signal
import sys
import time
from pathlib import Path
from random import Random

import atheris

ROOT = Path(__file__).parents[1]
KEPT = Path(os.environ.get("FUZZ_DIR", ROOT / ".tools/fuzz"))
FLAGS = ("-timeout=20", "-rss_limit_mb=1024", "-max_len=1024", "-print_final_stats=1")


def targets():
    sys.path.insert(0, str(ROOT))
    with atheris.instrument_imports(include=["splashdeck"]):
        modules = [importlib.import_module(f"tests.parsers.{file.stem}") for file in ROOT.glob("tests/parsers/*.py")]
    return {name: test.property for each in modules for name, test in vars(each).items() if hasattr(test, "property")}


def fuzz(name, check, seconds):
    """In a fork, since libFuzzer ends its process."""
    from tests.support.properties import Loaded

    def run(data):
        check(Loaded(data))
        if time.process_time() > seconds:
            os.kill(os.getpid(), signal.SIGUSR1)  # asks libFuzzer to finish

    (corpus := KEPT / name).mkdir(parents=True, exist_ok=True)
    for seed in range(8):
        (corpus / f"seed-{seed}").write_bytes(Random(seed).randbytes(512))
    with (log := KEPT / f"{name}.log").open("wb") as file:
        if not (child := os.fork()):
            os.dup2(file.fileno(), 1)
            os.dup2(file.fileno(), 2)
            atheris.Setup([name, *FLAGS, f"-artifact_prefix={corpus}-", str(corpus)], run)
            atheris.Fuzz()
            os._exit(0)
    has_failed = os.waitpid(child, 0)[1] != 0
    runs = sum(map(int, re.findall(rb"number_of_executed_units: (\d+)", log.read_bytes())))
    print(f"{runs:>9,} {f'FAILED: see {log}' if has_failed else name}", flush=True)
    return runs, has_failed


def main(seconds="15", *words):
    chosen = {name: check for name, check in sorted(targets().items()) if any(word in name for word in words or [""])}
    results = [fuzz(name, check, float(seconds)) for name, check in chosen.items()]
    runs, failures = (sum(result[place] for result in results) for place in (0, 1))
    print(f"{runs:>9,} executions of {len(chosen)} targets; {failures} failed")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
