"""Where checks run: a separate checkout of one tree, made ready and then thrown away."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from pathlib import Path

from splashdeck.git.command import Git
from splashdeck.git.disposable import Disposable, discard
from splashdeck.git.repository import commit_tree
from splashdeck.model.base import new_id
from splashdeck.model.problems import blocked
from splashdeck.model.sandbox import Enforced
from splashdeck.system.files import remove_tree
from splashdeck.system.processes import Supervisor
from splashdeck.system.threads import whole
from splashdeck.verify.checkout import Checkout, Subject
from splashdeck.verify.environment import filtered
from splashdeck.verify.fingerprint import digest
from splashdeck.verify.lending import Loans, active_environments, loans_for, unedited
from splashdeck.verify.setup import Setup
from splashdeck.verify.walls import Rules, Walls, short_folder

_AREA = "splashdeck-check-"


class Bench:
    def __init__(
        self,
        supervisor: Supervisor,
        checkouts: Path,
        setup: Setup | None = None,
        rules: Callable[[], Awaitable[Rules]] | None = None,
    ) -> None:
        self.setup = setup
        self._supervisor = supervisor
        self._checkouts = checkouts
        self._ask_rules = rules
        self._rules: Rules | None = None
        self._loans: tuple[str, Loans] | None = None
        self._spare: list[Disposable] | None = None

    async def enforced(self, subject: Subject) -> Enforced:
        return (await self._rules_for(subject)).enforced

    async def fingerprint(self, subject: Subject) -> str:
        """It differs whenever the same check on the same tree may well give another result."""
        rules, top = await self._rules_for(subject), subject.git.folder
        settings, walls, loans = rules.settings, rules.confinement, await self._loans_for(subject)
        env = filtered(subject.git.env, (*settings.env, *settings.setup_env), network=True, setup=bool(self.setup))
        recipe = self.setup and (self.setup.recipe, self.setup.below)
        facts = (rules.enforced, walls.writable, walls.readable, walls.hidden, recipe, top, subject.subfolder, loans)
        copied = [top / name for name in await self.setup.private_files()] if self.setup else []
        return await whole(
            digest, facts, env, [*(loan.source for loan in loans.lent), *active_environments(env)], copied
        )

    @contextlib.asynccontextmanager
    async def reusing(self) -> AsyncIterator[None]:
        """Within it, a checkout that is done with is cleaned for the next, which then costs only what differs."""
        self._spare, self._loans = (spare := list[Disposable]()), None
        try:
            yield
        finally:
            self._spare = None
            for files in spare:
                await discard(files.area, files.git)

    @contextlib.asynccontextmanager
    async def checkout(self, subject: Subject, tree: str) -> AsyncIterator[Checkout]:
        """Raises a `DeckError` where checks could give no evidence, as after a setup that fails."""
        rules, git = await self._rules_for(subject), subject.git
        enforced = rules.enforced
        async with self._files(git, await commit_tree(git, tree, subject.base, "Snapshot\n")) as files:
            scratch = files.area / new_id()
            try:
                walls = Walls(rules, git, files, scratch)
                checkout = Checkout(self._supervisor, subject, tree, files, walls, rules, enforced)
                try:
                    async with asyncio.timeout_at(subject.until if self.setup else None):
                        await checkout.prepare(self.setup, await self._loans_for(subject))
                except TimeoutError:
                    raise blocked(
                        "Setup failed: it was still running when the time ran out.", "Raise --timeout."
                    ) from None
                yield checkout
            except OSError as error:
                what = f"Cannot prepare the checkout: {error.strerror} ({error.filename or files.area})."
                raise blocked(what, "Check its permissions, and the free disk space.") from None
            finally:
                for folder in (scratch, short_folder(files.area)):
                    await whole(remove_tree, folder)

    async def tidy(self, env: Mapping[str, str]) -> None:
        """Remove the checkouts that a killed daemon left, and nothing else: a user may have chosen any data folder."""
        for area in list(self._checkouts.glob(f"{_AREA}*")):
            await whole(remove_tree, short_folder(area))
            await discard(area, Git(area, env))

    @contextlib.asynccontextmanager
    async def _files(self, git: Git, commit: str) -> AsyncIterator[Disposable]:
        files = self._spare.pop() if self._spare else None
        try:
            if files and not await files.move_to(commit):
                await discard(files.area, git)
                files = None
            if not files:
                files = Disposable(git, self._supervisor, self._checkouts / f"{_AREA}{new_id()}")
                await files.make(commit)
            yield files
            if self._spare is not None:
                self._spare.append(files)
                files = None
        finally:
            if files:
                await discard(files.area, git)

    async def _rules_for(self, subject: Subject) -> Rules:
        if not self._rules:
            self._rules = await (
                self._ask_rules() if self._ask_rules else Rules.usual(subject.git.env, self._checkouts)
            )
        return self._rules

    async def _loans_for(self, subject: Subject) -> Loans:
        if not self._loans or self._loans[0] != subject.tree:
            found = await loans_for(subject.git, subject.base, subject.tree)
            if self.setup and self.setup.recipe.setup:
                chosen = active_environments(subject.git.env)
                found = [loan for loan in found if subject.git.folder / loan.place in chosen]
            self._loans = subject.tree, await whole(unedited, found, (await self._rules_for(subject)).exposed_since)
        return self._loans[1]
