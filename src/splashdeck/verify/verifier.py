"""One verification, from a snapshot to a verdict with its evidence."""

import asyncio
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from splashdeck.git.command import Git
from splashdeck.git.diffs import shown_path, tree_changes
from splashdeck.git.repository import commit_tree
from splashdeck.git.snapshots import dangling_pointers, with_reverted
from splashdeck.git.worktrees import add_worktree, remove_worktree
from splashdeck.model.base import new_id, now
from splashdeck.model.preparation import Preparation, some_of
from splashdeck.model.problems import DeckError, blocked
from splashdeck.model.tasks import CheckResult, Verification
from splashdeck.model.verdicts import INSTALL_FOLDERS, judge, not_in_snapshot, steers_checks
from splashdeck.system.display import without_colours
from splashdeck.system.import_path import importing_from
from splashdeck.system.ports import free_port, with_port
from splashdeck.system.processes import Supervisor
from splashdeck.verify.setup import SHELL, Setup

_CHECKOUT = "splashdeck-check-"


@dataclass(frozen=True)
class Subject:
    """A snapshot to check."""

    git: Git
    """At the top of the user's checkout."""
    subfolder: Path
    """Where the checks run."""
    base: str
    tree: str
    left_out: Sequence[str]
    """Folders whose work the tree does not hold."""
    until: float
    """When time runs out, by the event loop's clock."""


class Verifier:
    def __init__(
        self,
        supervisor: Supervisor,
        checkouts: Path,
        setup: Setup | None = None,
        preparation: Callable[[], Preparation | None] = lambda: None,
    ) -> None:
        """`setup` readies each checkout. `preparation` tells what it did to the folder that is being checked."""
        self._setup = setup
        self._preparation = preparation
        self._supervisor = supervisor
        self._checkouts = checkouts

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

    async def tidy(self, env: Mapping[str, str]) -> None:
        """Remove the checkouts that a killed daemon left, and nothing else: a user may have chosen any data folder."""
        for checkout in list(self._checkouts.glob(f"{_CHECKOUT}*")):
            git = Git(checkout, env)
            common = await git.attempt("rev-parse", "--path-format=absolute", "--git-common-dir")
            await remove_worktree(git.at(os.fsdecode(common.output).removesuffix("\n") or checkout), checkout)

    async def _run(self, subject: Subject, tree: str, checks: Sequence[str]) -> tuple[CheckResult, ...]:
        if not checks:
            return ()
        git, checkout = subject.git, self._checkouts / f"{_CHECKOUT}{new_id()}"
        commit = await commit_tree(git, tree, subject.base, "Snapshot\n")
        await add_worktree(git, self._supervisor, checkout, commit, None)
        try:
            folder, results = checkout / subject.subfolder, []
            env = importing_from(git.env, git.folder, checkout, folder, flat=True)
            if self._setup:
                # The worktree's own port may be in use by its development server.
                env = with_port(env, free_port(()))
                await self._set_up(self._setup, checkout, env, subject.until)
                await _undo_rewrites(git.at(checkout), commit)
            for check in checks:
                done = await self._supervisor.run((SHELL, "-c", check), folder, env, until=subject.until)
                rewrote = await _undo_rewrites(git.at(checkout), commit)
                output = without_colours(done.output)
                results.append(CheckResult(check, done.code, round(done.seconds, 2), output, rewrote, done.timed_out))
                if done.timed_out:
                    break
            return tuple(results)
        finally:
            await remove_worktree(git, checkout)

    async def _set_up(self, setup: Setup, checkout: Path, env: Mapping[str, str], until: float) -> None:
        try:
            async with asyncio.timeout_at(until):
                await setup.copy_to(checkout)
                for command in setup.recipe.setup:
                    await setup.run(self._supervisor, command, checkout, env)
        except TimeoutError:
            raise blocked("Setup failed: it was still running when the time ran out.", "Raise --timeout.") from None


async def _undo_rewrites(checkout: Git, commit: str) -> tuple[str, ...]:
    """The snapshot's files that a check has changed. They are put back, for the next one."""

    async def differing() -> set[bytes]:
        names = await checkout.raw(
            "diff", "--name-only", "-z", "--no-renames", "--ignore-submodules=untracked", commit, "--"
        )
        return set(names.split(b"\0")[:-1])

    if names := await differing():
        await checkout.raw("read-tree", "--reset", "-u", commit)
        # With wrong line ends committed, a file differs as soon as it is checked out.
        names -= await differing()
    return tuple(map(shown_path, sorted(names)))
