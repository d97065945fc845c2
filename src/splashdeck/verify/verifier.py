"""One verification, from a snapshot to a verdict with its evidence."""

import asyncio
from collections.abc import Callable, Collection, Sequence

from msgspec.structs import replace

from splashdeck.git.diffs import TreeChange, tree_changes
from splashdeck.git.snapshots import dangling_pointers
from splashdeck.model.acceptance import with_facts
from splashdeck.model.base import now
from splashdeck.model.checking.edits import is_allowed
from splashdeck.model.checks import LISTED, CheckSource, Verification
from splashdeck.model.preparation import Preparation
from splashdeck.model.problems import DeckError
from splashdeck.model.scan_verdicts import observations, remarks
from splashdeck.model.scans import Scan, Scanned, Scanner
from splashdeck.model.verdicts import Facts, case_groups, judge, not_in_snapshot, own_tests
from splashdeck.model.words import some_of
from splashdeck.verify.baselines import Baselines
from splashdeck.verify.bench import Bench
from splashdeck.verify.checkout import Subject
from splashdeck.verify.inquiry import Inquiry
from splashdeck.verify.trials import OnStep, Runner


class Verifier:
    def __init__(
        self,
        bench: Bench,
        preparation: Callable[[], Preparation | None] = lambda: None,
        baselines: Baselines | None = None,
    ) -> None:
        """`preparation` tells what setup did to the folder that is being checked."""
        self._bench = bench
        self._setup = bench.setup
        self._preparation = preparation
        self._baselines = baselines

    async def verify(
        self,
        subject: Subject,
        checks: Sequence[str],
        *,
        source: CheckSource = "named",
        hidden: Sequence[str] = (),
        allowed: Sequence[str] = (),
        facts: Sequence[str] = (),
        guards: Sequence[str] = (),
        drafted: Sequence[str] = (),
        scans: Collection[Scanned] = (),
        scanners: Sequence[Scanner] = (),
        consented: bool = False,
        on_step: OnStep = lambda doing, check: None,
    ) -> Verification:
        """Where there is no sandbox, a scan's tool runs only if the user `consented` to what is detected."""
        changes = await tree_changes(subject.git, subject.base, subject.tree)
        changed = tuple(change.path for change in changes)
        unchecked = Verification(now(), subject.base, subject.tree, changed, "unverified", "The checks could not run.")
        if reason := await self._why_not_to_check(subject, changes):
            return replace(unchecked, reason=reason)
        runner = Runner(self._bench, subject, with_facts(checks, facts), tuple(hidden), on_step)
        inquiry = Inquiry(runner, self._baselines, changes, source, facts, guards, drafted)
        scanned: list[Scan] = []
        try:
            async with self._bench.reusing():
                await inquiry.conduct()
                if scans:
                    from splashdeck.verify.scans.scanning import Scanning

                    scanning = Scanning(runner, self._baselines, await inquiry.work())
                    scanned = await scanning.conduct(scans, scanners, consented=consented)
            enforced = await self._bench.enforced(subject) if inquiry.trials else None
        except DeckError as error:
            return replace(unchecked, problem=error.problem)
        outside = [path for path in changed if not is_allowed(path, allowed)]
        verdict, reason, findings = judge(
            Facts(inquiry.trials, source, outside, [*inquiry.noted, *observations(scanned)], not (checks or hidden))
        )
        reason += remarks(scanned, reason)
        prepared = self._preparation()
        if by_setup := tuple(path for path in (prepared.changed if prepared else ()) if path in changed):
            reason += f" The work includes what setup did to {some_of(by_setup)}."
        shown = [trial for trial in inquiry.trials if not trial.is_hidden]
        return Verification(
            now(),
            subject.base,
            subject.tree,
            changed,
            verdict,
            reason,
            results=tuple(trial.work.result for trial in shown),
            restored=inquiry.restored[:LISTED],
            base_results=tuple(trial.ground.result for trial in shown if trial.trusted),
            enforced=enforced,
            findings=findings,
            tests=case_groups(inquiry.trials),
            reruns=tuple(run.result for trial in shown for run in (trial.work.again, trial.afresh) if run),
            baseline=tuple(trial.base.result for trial in shown if trial.base),
            baseline_reused=inquiry.baseline_reused,
            without_change=tuple(trial.without_change.result for trial in shown if trial.without_change),
            hidden_results=tuple(trial.work.last.result for trial in inquiry.trials if trial.is_hidden),
            out_of_time=verdict == "unverified" and asyncio.get_running_loop().time() >= subject.until,
            scans=tuple(scanned),
            own_tests=own_tests(inquiry.trials),
        )

    async def _why_not_to_check(self, subject: Subject, changes: Sequence[TreeChange]) -> str | None:
        if left_out := [*subject.left_out, *await dangling_pointers(subject.git, subject.tree, changes)]:
            return not_in_snapshot(left_out[0])
        if not changes:
            return "Nothing changed, so there is nothing to check."
        prepared = self._preparation()
        if prepared and prepared.tree == subject.tree:
            return f"Nothing changed but what setup did, to {some_of(prepared.changed)}."
        private = await self._setup.private_files() if self._setup else set()
        if exposed := tuple(change.path for change in changes if change.is_new and change.path in private):
            reason = f"This work would commit {some_of(exposed)}, which `copy` brings from your checkout."
            return f"{reason} Have git ignore it again."
        return None
