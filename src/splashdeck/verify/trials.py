"""Runs a contract's checks on the work, and on each other tree that can tell something of it."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import msgspec

from splashdeck.model.checking.runs import Run
from splashdeck.model.checks import LISTED, CheckResult, Failure, Tally
from splashdeck.model.words import clipped
from splashdeck.verify.baselines import Baselines
from splashdeck.verify.bench import Bench
from splashdeck.verify.checkout import Checkout, Subject

Runs = tuple[Run, ...]
OnStep = Callable[[str, str], None]
"""Told what is being done, and which check runs, if one does."""

_PATIENCE_SECONDS = 30
_PATIENCE_TIMES = 5


@dataclass
class Runner:
    bench: Bench
    subject: Subject
    checks: Sequence[str]
    hidden: Sequence[str]
    on_step: OnStep
    _work_seconds: float = 0

    async def on_work(self) -> Runs:
        began = asyncio.get_running_loop().time()
        runs = await self.on(self.subject.tree, "Checking the work")
        self._work_seconds = asyncio.get_running_loop().time() - began
        return runs

    async def on(
        self, tree: str, doing: str, *, twice: bool = True, may_hang: bool = False, hidden: bool = True
    ) -> Runs:
        """Code that `may_hang` lacks the work, whose purpose may be to end a hang, so it gets only part of the time."""
        subject, runs = self.subject, []
        if may_hang:
            patience = _PATIENCE_SECONDS + _PATIENCE_TIMES * self._work_seconds
            subject = replace(subject, until=min(subject.until, asyncio.get_running_loop().time() + patience))
        if not (commands := [*self.checks, *(self.hidden if hidden else ())]):
            return ()
        self.on_step(doing, "")
        async with self.bench.checkout(subject, tree) as checkout:
            # Hidden checks come last, so that no other can print what they leave behind.
            for number, command in enumerate(commands):
                is_hidden = number >= len(self.checks)
                shown = "a hidden check" if is_hidden else command
                self.on_step(doing, shown)
                run = await _run(checkout, command, hidden=is_hidden)
                if twice and run.failed & run.executed and not run.result.timed_out:
                    self.on_step("Running a failed test again", shown)
                    again = await _run(checkout, command, hidden=is_hidden)
                    run = run if again.result.timed_out else replace(run, again=again)
                runs.append(run)
                if run.result.timed_out:
                    break
        return tuple(runs)

    async def on_base(self, baselines: Baselines | None, *, twice: bool) -> tuple[Runs, bool]:
        """With whether an earlier run served. A hidden check's files may change at any time, so none serves for it."""
        tree = await self.subject.git.text("rev-parse", f"{self.subject.base}^{{tree}}")

        async def make() -> Runs:
            return await self.on(tree, "Checking the base", twice=twice, may_hang=True)

        if baselines is None or self.hidden:
            return await make(), False
        return await baselines.get((tree, self.checks, twice, await self.bench.fingerprint(self.subject)), make)


async def _run(checkout: Checkout, command: str, *, hidden: bool) -> Run:
    ran = await checkout.run(command, hidden=hidden)
    run = Run(ran.result, ran.report)
    return replace(run, result=_with_tests(run)) if ran.report else run


def _with_tests(run: Run) -> CheckResult:
    failing = [run.cases[id] for id in sorted(run.failed)[:LISTED]]
    return msgspec.structs.replace(
        run.result,
        tests=Tally(len(run.passed), len(run.failed), len(run.ids("skipped"))),
        failures=tuple(Failure(clipped(case.id), case.message) for case in failing),
    )
