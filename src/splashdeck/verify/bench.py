"""Where checks run: a separate checkout of one tree, made ready and then thrown away."""

import asyncio
import contextlib
import os
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from splashdeck.git.command import Git
from splashdeck.git.diffs import shown_path
from splashdeck.git.repository import commit_tree
from splashdeck.git.worktrees import add_worktree, remove_worktree
from splashdeck.model.base import new_id
from splashdeck.model.checks import CheckResult
from splashdeck.model.problems import blocked
from splashdeck.model.reports import Report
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


@dataclass(frozen=True)
class Ran:
    result: CheckResult
    report: Report | None = None
    """None where no test runner was seen."""


class Checkout:
    def __init__(
        self, supervisor: Supervisor, subject: Subject, root: Path, commit: str, env: Mapping[str, str]
    ) -> None:
        self._supervisor = supervisor
        self._subject = subject
        self._root = root
        self._commit = commit
        self._env = env

    async def run(self, check: str) -> Ran:
        """Files of the tree that it changes are put back afterwards."""
        folder, until = self._root / self._subject.subfolder, self._subject.until
        done = await self._supervisor.run((SHELL, "-c", check), folder, self._env, until=until)
        rewrote = await _undo_rewrites(self._subject.git.at(self._root), self._commit)
        output = without_colours(done.output)
        return Ran(CheckResult(check, done.code, round(done.seconds, 2), output, rewrote, done.timed_out))


class Bench:
    def __init__(self, supervisor: Supervisor, checkouts: Path, setup: Setup | None = None) -> None:
        self.setup = setup
        self._supervisor = supervisor
        self._checkouts = checkouts

    @contextlib.asynccontextmanager
    async def checkout(self, subject: Subject, tree: str) -> AsyncIterator[Checkout]:
        """A setup that fails raises a `DeckError`."""
        git, root = subject.git, self._checkouts / f"{_CHECKOUT}{new_id()}"
        commit = await commit_tree(git, tree, subject.base, "Snapshot\n")
        await add_worktree(git, self._supervisor, root, commit, None)
        try:
            env = importing_from(git.env, git.folder, root, root / subject.subfolder, flat=True)
            if self.setup:
                # The worktree's own port may be in use by its development server.
                env = with_port(env, free_port(()))
                await self._set_up(self.setup, root, env, subject.until)
                await _undo_rewrites(git.at(root), commit)
            yield Checkout(self._supervisor, subject, root, commit, env)
        finally:
            await remove_worktree(git, root)

    async def tidy(self, env: Mapping[str, str]) -> None:
        """Remove the checkouts that a killed daemon left, and nothing else: a user may have chosen any data folder."""
        for checkout in list(self._checkouts.glob(f"{_CHECKOUT}*")):
            git = Git(checkout, env)
            common = await git.attempt("rev-parse", "--path-format=absolute", "--git-common-dir")
            await remove_worktree(git.at(os.fsdecode(common.output).removesuffix("\n") or checkout), checkout)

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
