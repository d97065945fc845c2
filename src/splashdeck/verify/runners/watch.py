"""One run of one check: the environment that puts probes in its runners, and the report that they leave."""

import asyncio
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from splashdeck.git.blobs import TreeFile, tree_files
from splashdeck.git.command import Git
from splashdeck.git.exact import blob_id
from splashdeck.model.reports import Report
from splashdeck.system.spellings import slashed
from splashdeck.verify.runners import junit
from splashdeck.verify.runners.files import MAX_BYTES, MAX_FILES, read_start
from splashdeck.verify.runners.journals import read_journals
from splashdeck.verify.runners.planting import JOURNALS, plant
from splashdeck.verify.runners.runs import MAX_CASES, Run, report_of

READABLE = (Path(sys.base_prefix).resolve(),)
"""What a sandbox must let a check read: the shims for go and cargo run in our own Python."""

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
        added, before = await asyncio.to_thread(lambda: (plant(scratch, env), junit.xml_files(top)))
        return cls({**env, **added}, scratch, top, folder, before)

    async def report(self, git: Git, tree: str, aliases: Sequence[Path] = ()) -> Report | None:
        """Once the check has ended. `aliases` are other paths at which it saw the checkout, which is of `tree`."""
        runs = await asyncio.to_thread(read_journals, self._scratch / JOURNALS)
        if written := await asyncio.to_thread(self._written_xml, runs):
            runs += await asyncio.to_thread(self._junit_runs, written, await tree_files(git, tree))
        return await asyncio.to_thread(report_of, runs, [self._top, self._top.resolve(), *aliases])

    def _written_xml(self, runs: Sequence[Run]) -> list[Path]:
        """A file from the time of a probed runner is that runner's own report over again, or some test's data."""
        return sorted(
            path
            for path, facts in junit.xml_files(self._top).items()
            if self._before.get(path) != facts
            and not any(run.span[0] - _CLOCK_TICK <= facts[0] <= run.span[1] for run in runs)
        )

    def _junit_runs(self, written: Sequence[Path], files: Iterable[tuple[bytes, TreeFile]]) -> list[Run]:
        committed = {os.fsdecode(path): file.id for path, file in files}
        blobs = set(committed.values())
        runs, room = [Run("junit")] if written[MAX_FILES:] else [], MAX_BYTES
        cases = 0
        for path in written[:MAX_FILES]:
            if slashed(path.relative_to(self._top)) in committed:
                continue
            # Past the limit, the start of a file still shows that a report is missing.
            data = read_start(path, max(room, 1024))
            if blob_id(data, next(iter(blobs), "")) not in blobs and (run := junit.parse(data, self._folder)):
                room -= len(data)
                runs.append(run)
                if (cases := cases + len(run.cases)) > MAX_CASES:
                    break
        return runs
