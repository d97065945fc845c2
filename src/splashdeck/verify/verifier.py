"""One verification, from a snapshot to a verdict with its evidence."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from splashdeck.git.diffs import tree_changes
from splashdeck.git.snapshots import dangling_pointers, with_reverted
from splashdeck.model.base import now
from splashdeck.model.checks import CheckResult, Verification
from splashdeck.model.preparation import Preparation, some_of
from splashdeck.model.problems import DeckError
from splashdeck.model.verdicts import INSTALL_FOLDERS, judge, not_in_snapshot, steers_checks
from splashdeck.verify.bench import Bench, Subject


class Verifier:
    def __init__(self, bench: Bench, preparation: Callable[[], Preparation | None] = lambda: None) -> None:
        """`preparation` tells what setup did to the folder that is being checked."""
        self._bench = bench
        self._setup = bench.setup
        self._preparation = preparation

    async def verify(self, subject: Subject, checks: Sequence[str]) -> Verification:
        changes = await tree_changes(subject.git, subject.base, subject.tree)
        changed = tuple(change.path for change in changes)
        reason = "Nothing changed, so there is nothing to check."
        unchecked = Verification(now(), subject.base, subject.tree, changed, "unverified", reason)
        if left_out := [*subject.left_out, *await dangling_pointers(subject.git, subject.tree, changes)]:
            return replace(unchecked, reason=not_in_snapshot(left_out[0]))
        if not changes:
            return unchecked
        prepared = self._preparation()
        if prepared and prepared.tree == subject.tree:
            return replace(unchecked, reason=f"Nothing changed but what setup did, to {some_of(prepared.changed)}.")
        private = await self._setup.private_files() if self._setup else set()
        if exposed := tuple(change.path for change in changes if change.is_new and change.path in private):
            reason = f"This work would commit {some_of(exposed)}, which `copy` brings from your checkout."
            return replace(unchecked, reason=f"{reason} Have git ignore it again.")
        commands = (*checks, *(self._setup.recipe.setup if self._setup else ()))
        steering = [change for change in changes if steers_checks(change.path, commands, is_new=change.is_new)]
        base_results: tuple[CheckResult, ...] = ()
        try:
            results = await self._run(subject, subject.tree, checks)
            if steering and judge(results, ())[0] == "passed":
                base_results = await self._run(
                    subject, await with_reverted(subject.git, subject.tree, steering), checks
                )
        except DeckError as error:
            return replace(unchecked, reason="The checks could not run.", problem=error.problem)
        own = subject.git.folder / subject.subfolder
        lacking = [] if self._setup else [name for name in INSTALL_FOLDERS if (own / name).is_dir()]
        verdict, reason = judge(results, base_results, lacking)
        if by_setup := tuple(path for path in (prepared.changed if prepared else ()) if path in changed):
            reason += f" The work includes what setup did to {some_of(by_setup)}."
        restored = tuple(change.path for change in steering) if base_results else ()
        return Verification(
            now(), subject.base, subject.tree, changed, verdict, reason, results, restored, base_results
        )

    async def _run(self, subject: Subject, tree: str, checks: Sequence[str]) -> tuple[CheckResult, ...]:
        if not checks:
            return ()
        results = []
        async with self._bench.checkout(subject, tree) as checkout:
            for check in checks:
                results.append((await checkout.run(check)).result)
                if results[-1].timed_out:
                    break
        return tuple(results)
