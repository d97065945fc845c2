"""One verification, from a snapshot to a verdict with its evidence."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from splashdeck.git.command import Git
from splashdeck.git.diffs import tree_changes
from splashdeck.git.repository import commit_tree
from splashdeck.git.snapshots import with_reverted
from splashdeck.git.worktrees import add_worktree, remove_worktree
from splashdeck.model.base import new_id, now
from splashdeck.model.problems import DeckError
from splashdeck.model.tasks import CheckResult, Verification
from splashdeck.model.verdicts import judge, steers_checks
from splashdeck.system.display import without_colours
from splashdeck.system.processes import Supervisor

SHELL = "/bin/sh"


class Verifier:
    def __init__(self, supervisor: Supervisor, checkouts: Path) -> None:
        self._supervisor = supervisor
        self._checkouts = checkouts

    async def verify(self, git: Git, subfolder: Path, base: str, tree: str, checks: Sequence[str]) -> Verification:
        """`git` is at the top of the user's checkout, and the checks run in `subfolder` of a copy."""
        changes = await tree_changes(git, base, tree)
        changed = tuple(change.path for change in changes)
        nothing = Verification(
            now(), base, tree, changed, "unverified", "Nothing changed, so there is nothing to check."
        )
        if not changes:
            return nothing
        steering = [change for change in changes if steers_checks(change.path, checks, is_new=change.is_new)]
        base_results: tuple[CheckResult, ...] = ()
        try:
            results = await self._run(git, subfolder, base, tree, checks)
            if steering and judge(results, ())[0] == "passed":
                base_results = await self._run(git, subfolder, base, await with_reverted(git, tree, steering), checks)
        except DeckError as error:
            return replace(nothing, reason=f"The checks could not run. {error.problem.message}", problem=error.problem)
        restored = tuple(change.path for change in steering) if base_results else ()
        return Verification(now(), base, tree, changed, *judge(results, base_results), results, restored, base_results)

    async def tidy(self, env: Mapping[str, str]) -> None:
        """Remove the checkouts that a killed daemon left."""
        for checkout in list(self._checkouts.iterdir()):
            git = Git(checkout, env)
            common = await git.attempt("rev-parse", "--path-format=absolute", "--git-common-dir")
            await remove_worktree(git.at(os.fsdecode(common.output).removesuffix("\n") or checkout), checkout)

    async def _run(
        self, git: Git, subfolder: Path, base: str, tree: str, checks: Sequence[str]
    ) -> tuple[CheckResult, ...]:
        if not checks:
            return ()
        checkout = self._checkouts / new_id()
        await add_worktree(git, self._supervisor, checkout, await commit_tree(git, tree, base, "Snapshot\n"), None)
        try:
            folder, results = checkout / subfolder, []
            env = _environment(git.env, git.folder, checkout, folder)
            for check in checks:
                done = await self._supervisor.run((SHELL, "-c", check), folder, env)
                results.append(CheckResult(check, done.code, round(done.seconds, 2), without_colours(done.output)))
            return tuple(results)
        finally:
            await remove_worktree(git, checkout)


def _environment(env: Mapping[str, str], original: Path, checkout: Path, folder: Path) -> dict[str, str]:
    """The caller's, but Python must import the snapshot's code, where an editable install points at the user's."""
    places = [Path(place) for place in env.get("PYTHONPATH", "").split(os.pathsep) if place]
    moved = [checkout / place.relative_to(original) for place in places if place.is_relative_to(original)]
    if any((folder / name).is_file() for name in ("pyproject.toml", "setup.py", "setup.cfg")):
        moved.append(folder / "src" if (folder / "src").is_dir() else folder)
    return {**env, "PYTHONPATH": os.pathsep.join(map(str, [*moved, *places]))} if moved else dict(env)
