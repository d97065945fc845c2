"""One run of one check: the environment that puts probes in its runners, and the report that they leave."""

import asyncio
import os
import shlex
import shutil
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from splashdeck.git.command import Git
from splashdeck.git.exact import blob_id
from splashdeck.model.reports import Report
from splashdeck.verify.runners import junit
from splashdeck.verify.runners.files import MAX_BYTES, MAX_FILES, read_start
from splashdeck.verify.runners.journals import read_journals
from splashdeck.verify.runners.probes.journal import FOLDER
from splashdeck.verify.runners.runs import Run, report_of

READABLE = (Path(sys.base_prefix).resolve(),)
"""What a sandbox must let a check read: the shims for go and cargo run in our own Python."""

_PROBES = Path(__file__).with_name("probes")
_PYTHON_STARTERS = ("python", "python3", "pytest", "py.test", "coverage", "uv", "poetry", "pdm", "pipenv", "hatch")
_CLOCK_TICK = 10_000_000  # files get their times from a coarse clock


@dataclass(frozen=True)
class Watch:
    env: Mapping[str, str]
    """The whole environment for the check."""
    _scratch: Path
    _top: Path
    _folder: Path
    _before: Mapping[Path, tuple[int, int]]

    @classmethod
    async def begin(cls, scratch: Path, top: Path, folder: Path, env: Mapping[str, str]) -> "Watch":
        """For a check that will run in `folder`, within the checkout `top`.

        `scratch` is a new folder outside the checkout, which the check can write at the same path.
        """
        added, before = await asyncio.to_thread(lambda: (_plant(scratch, env), junit.xml_files(top)))
        return cls({**env, **added}, scratch, top, folder, before)

    async def report(self, git: Git, tree: str, aliases: Sequence[Path] = ()) -> Report | None:
        """Once the check has ended. `aliases` are other paths at which it saw the checkout, which is of `tree`."""
        runs = await asyncio.to_thread(read_journals, self._scratch / "journals")
        if written := await asyncio.to_thread(self._written_xml, runs):
            listing = await git.raw("ls-tree", "-r", "-z", "--full-tree", tree)
            runs += await asyncio.to_thread(self._junit_runs, written, listing)
        return await asyncio.to_thread(report_of, runs, [self._top, self._top.resolve(), *aliases])

    def _written_xml(self, runs: Sequence[Run]) -> list[Path]:
        """A file from the time of a probed runner is that runner's own report over again, or some test's data."""
        return sorted(
            path
            for path, facts in junit.xml_files(self._top).items()
            if self._before.get(path) != facts
            and not any(run.span[0] - _CLOCK_TICK <= facts[0] <= run.span[1] for run in runs)
        )

    def _junit_runs(self, written: Sequence[Path], listing: bytes) -> list[Run]:
        entries = [entry.split(b"\t", 1) for entry in listing.split(b"\0")[:-1]]
        committed = {os.fsdecode(name): facts.split()[2].decode() for facts, name in entries}
        blobs = set(committed.values())
        runs, room = [Run("junit")] if written[MAX_FILES:] else [], MAX_BYTES
        for path in written[:MAX_FILES]:
            if str(path.relative_to(self._top)) in committed:
                continue
            # Past the limit, the start of a file still shows that a report is missing.
            data = read_start(path, max(room, 1024))
            if blob_id(data, next(iter(blobs), "")) not in blobs and (run := junit.parse(data, self._folder)):
                room -= len(data)
                runs.append(run)
        return runs


def _plant(scratch: Path, env: Mapping[str, str]) -> dict[str, str]:
    """Put the probes in `scratch`, and give the variables that lead to them."""
    journals, library, shims = scratch / "journals", scratch / "python", scratch / "bin"
    shutil.copytree(_PROBES, library / "_splashdeck", ignore=shutil.ignore_patterns("__pycache__"))
    (library / "_splashdeck/sitecustomize.py").rename(library / "sitecustomize.py")
    journals.mkdir()
    shims.mkdir()
    path, ours = env.get("PATH", os.defpath), shlex.quote(str(library))
    # `PYTHONPATH=src pytest` would lose the probe.
    restore = (
        f'case $PYTHONPATH in {ours}|{ours}:*) ;; *) export PYTHONPATH={ours}"${{PYTHONPATH:+:$PYTHONPATH}}";; esac'
    )
    for name, line in dict.fromkeys(_PYTHON_STARTERS, restore).items():
        if shutil.which(name, path=path):
            _write_shim(shims / name, line)
    return {
        FOLDER: str(journals),
        "PATH": f"{shims}:{path}",
        "PYTHONPATH": ":".join(filter(None, (str(library), env.get("PYTHONPATH")))),
    }


def _write_shim(shim: Path, line: str) -> None:
    """It runs `line`, and then the next program of its name on the PATH, which is `$real`."""
    folder = shlex.quote(str(shim.parent))
    shim.write_text(f"""#!/bin/sh
real=$(PATH=${{PATH##*{folder}:}}; command -v {shim.name})
if [ -z "$real" ] || [ "$real" -ef "$0" ]; then echo "{shim.name}: not found" >&2; exit 127; fi
{line}
exec "$real" "$@"
""")
    shim.chmod(0o755)
