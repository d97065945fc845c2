"""Fuzzes each property of tests/parsers with atheris, one at a time: `python scripts/fuzz.py [SECONDS [WORD...]]`.

The words choose among their names. Corpora and failing inputs are kept in .tools/fuzz, or in FUZZ_DIR.
"""

import importlib
import os
import re
import subprocess
import sys
from pathlib import Path
from random import Random

ROOT = Path(__file__).parents[1]
KEPT = Path(os.environ.get("FUZZ_DIR", ROOT / ".tools/fuzz"))
sys.path.insert(0, str(ROOT))


def targets():
    for file in sorted(ROOT.glob("tests/parsers/test_*.py")):
        for name in re.findall(r"^@holds.*\ndef (\w+)", file.read_text(encoding="utf-8"), re.MULTILINE):
            yield f"tests.parsers.{file.stem}", name


def fuzz(module, name, *flags):
    """`--one MODULE NAME FILE` repeats a failure."""
    import atheris

    from tests.support.properties import Loaded

    with atheris.instrument_imports(include=["splashdeck"]):
        check = getattr(importlib.import_module(module), name).property
    atheris.Setup([name, *flags], lambda data: check(Loaded(data)))
    atheris.Fuzz()


def main(seconds="15", *words):
    failures = total = 0
    for module, name in targets():
        if words and not any(word in f"{module}.{name}" for word in words):
            continue
        (corpus := KEPT / name).mkdir(parents=True, exist_ok=True)
        for seed in range(8):
            (corpus / f"seed-{seed}").write_bytes(Random(seed).randbytes(512))
        flags = [
            f"-max_total_time={seconds}",
            "-timeout=5",
            "-rss_limit_mb=1024",
            "-max_len=1024",
            "-print_final_stats=1",
        ]
        command = [sys.executable, __file__, "--one", module, name, *flags, f"-artifact_prefix={corpus}-", corpus]
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
        runs = sum(map(int, re.findall(r"number_of_executed_units: (\d+)", done.stdout)))
        print(f"{runs:>9,} {name}", flush=True)
        if done.returncode:
            print(done.stdout[-4000:], flush=True)
        failures, total = failures + bool(done.returncode), total + runs
    print(f"{total:>9,} executions; {failures} failed")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(fuzz(*sys.argv[2:]) if sys.argv[1:2] == ["--one"] else main(*sys.argv[1:]))
