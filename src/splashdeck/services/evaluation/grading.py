"""A suite's task as a repository, and its checks on a tree of that. Hidden files reach git only to grade."""

import asyncio
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from splashdeck.git.command import Git
from splashdeck.git.indexes import own_index
from splashdeck.git.repository import commit_tree
from splashdeck.model.checks import CheckResult
from splashdeck.model.evaluation import why_unsolved
from splashdeck.model.problems import DeckError
from splashdeck.services.evaluation.suites import SuiteTask
from splashdeck.services.evaluation.throwaway import FIRST_COMMIT, new_repository
from splashdeck.verify.bench import Bench
from splashdeck.verify.checkout import Subject
from splashdeck.verify.verifier import Verifier

GRADING_SECONDS = 600


@dataclass(frozen=True)
class Grader:
    task: SuiteTask
    bench: Bench
    git: Git
    """With the caller's environment, which the checks get theirs from."""
    plain: Git
    """With none of the user's git settings."""

    @classmethod
    async def lay_out(cls, task: SuiteTask, bench: Bench, git: Git) -> "Grader":
        """Makes the folder of `git` a repository with one commit, of the task's starting files."""
        plain = await new_repository(git)
        await _add(plain, task, "repo")
        await plain.raw(*FIRST_COMMIT)
        await plain.raw("checkout-index", "--all", "--index")
        return cls(task, bench, git, plain)

    async def overlaid(self, tree: str, part: str, removed: Sequence[str] = ()) -> str:
        """Through an index, where no link in the work can lead a file astray."""
        with own_index(self.plain) as (git, _):
            await git.raw("read-tree", tree)
            await git.raw("update-index", "--force-remove", "-z", "--stdin", stdin=_listed(removed))
            await _add(git, self.task, part)
            return await git.text("write-tree")

    async def run(self, tree: str, checks: Sequence[str]) -> list[CheckResult]:
        subject = self._subject(await self.git.text("rev-parse", "HEAD"), tree)
        async with self.bench.checkout(subject, tree) as checkout:
            return [(await checkout.run(check)).result for check in checks]

    async def grade(self, tree: str) -> tuple[str, Sequence[CheckResult]]:
        """Why the tree does not solve the task, if it does not. The hidden files are the base's own tests here."""
        base = await commit_tree(self.plain, await self.overlaid("HEAD", "hidden"), "HEAD", "Add the hidden files\n")
        subject = self._subject(base, await self.overlaid(tree, "hidden"))
        found = await Verifier(self.bench).verify(subject, self.task.hidden)
        if found.problem:
            raise DeckError(found.problem)
        return why_unsolved(found), (*found.results, *found.base_results)

    def _subject(self, base: str, tree: str) -> Subject:
        return Subject(self.git, Path(), base, tree, (), asyncio.get_running_loop().time() + GRADING_SECONDS)


async def _add(git: Git, task: SuiteTask, part: str) -> None:
    if files := await asyncio.to_thread(task.files, part):
        folder = (task.folder / part).resolve()
        there = git.at(folder).setting(GIT_DIR=str(git.folder / ".git"), GIT_WORK_TREE=str(folder))
        await there.raw("update-index", "--add", "--replace", "-z", "--stdin", stdin=_listed(files))


def _listed(paths: Sequence[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in paths)
