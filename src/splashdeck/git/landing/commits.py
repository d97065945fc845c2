"""Makes the commit that lands: the user's own, by identity, hooks and signature, and of exactly one tree."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from splashdeck.git.command import Git
from splashdeck.git.kept import kept
from splashdeck.git.landing.hooks import AFTER, BEFORE, VERIFYING, Confine, Hooks
from splashdeck.git.landing.target import Target
from splashdeck.git.repository import commit_tree, with_identity
from splashdeck.model.base import new_id
from splashdeck.model.landings import Refused
from splashdeck.model.problems import DeckError
from splashdeck.model.settings import LandingSettings
from splashdeck.model.words import some_of
from splashdeck.system.files import passing_file
from splashdeck.system.processes import Supervisor

HOOKS_PREFIX = "hooks-"


class Made(NamedTuple):
    commit: str
    signed: bool
    hooks: tuple[str, ...]
    skipped: tuple[str, ...]


@dataclass(frozen=True)
class Committer:
    target: Target
    hooks: Hooks
    signs: bool
    signing_seconds: float
    checkouts: Path

    @classmethod
    async def of(
        cls,
        target: Target,
        user: Git,
        supervisor: Supervisor,
        settings: LandingSettings,
        checkouts: Path,
        confine: Confine | None = None,
    ) -> "Committer":
        """`user` is in the user's own checkout, whose hooks count."""
        hooks = await Hooks.find(await with_identity(user), supervisor, settings.hook_seconds, confine)
        signs = await target.git.ask("config", "--type=bool", "commit.gpgSign") == "true"
        return cls(target, hooks, signs, settings.signing_seconds, checkouts)

    def plain(self) -> "Committer":
        """With no hook and no signature."""
        return replace(self, hooks=replace(self.hooks, files={}), signs=False)

    @property
    def takes_time(self) -> bool:
        return self.signs or any(name in self.hooks.files for name in BEFORE)

    async def commit(self, tree: str, parent: str, message: str, *, no_verify: bool) -> Made:
        skipped = tuple(name for name in VERIFYING if no_verify and name in self.hooks.files)
        names = tuple(name for name in BEFORE if name in self.hooks.files and name not in skipped)
        if names:
            message = await self._through_hooks(names, tree, message)
        sign = self._sign if self.signs else commit_tree
        return Made(await sign(self.target.git, tree, parent, message), self.signs, names, skipped)

    async def after(self, parent: str, commit: str) -> tuple[str, ...]:
        """Run the post-commit hook, once the branch has moved. Gives what there is to tell of that."""
        hooks = self.hooks
        if AFTER not in hooks.files:
            return ()
        if hooks.confine:
            # It is there to act outside any sandbox.
            return (f"Your {AFTER} hook was not run, since an agent asked for this landing.",)
        try:
            if changed := tuple(await hooks.changed_by(AFTER, parent, commit)):
                return (f"Your {AFTER} hook was not run, since this commit changes {some_of(changed)}.",)
            if self.target.is_checked_out:
                await hooks.run(AFTER, hooks.git.at(self.target.git.folder))
            else:
                async with hooks.checkout(self.target.ref, commit, self._new_folder()) as git:
                    await hooks.run(AFTER, git)
        except DeckError as error:
            return (f"{error.problem.message}\n{error.problem.detail}".strip(),)
        return ()

    async def _through_hooks(self, names: tuple[str, ...], tree: str, message: str) -> str:
        async with self.hooks.checkout(self.target.ref, tree, self._new_folder()) as git:
            file = await self.hooks.message_file(git)
            file.write_text(message, encoding="utf-8")
            arguments = {"prepare-commit-msg": (str(file), "message"), "commit-msg": (str(file),)}
            for name in names:
                await self.hooks.run(name, git, *arguments.get(name, ()))
                await self.hooks.require_unchanged(name, git, tree)
            # A link could lead to what the sandbox hides.
            left = file.read_bytes() if file.is_file() and not file.is_symlink() else b""
            if not (edited := await git.raw("stripspace", stdin=left)):
                raise Refused("hook", "Your hooks left the commit message empty.", "Give another with --message.")
            return edited.decode(errors="replace")

    async def _sign(self, git: Git, tree: str, parent: str, message: str) -> str:
        git = await with_identity(git)
        with passing_file(message.encode()) as file:
            command = ("commit-tree", "--gpg-sign", "-p", parent, "-F", str(file), tree)
            finished = await kept(git, self.hooks.supervisor, *command, seconds=self.signing_seconds)
        if not finished.code and (found := re.search(rf"^[0-9a-f]{{{len(tree)}}}$", finished.output, re.MULTILINE)):
            return found[0]
        late = f"Signing the commit took more than {self.signing_seconds:g} s."
        hint = "Nothing was changed. Check your signing key, and unlock it first, since nothing can be asked here."
        told = late if finished.timed_out else "git could not sign the commit."
        raise Refused("other", told, hint, finished.output.strip())

    def _new_folder(self) -> Path:
        return self.checkouts / f"{HOOKS_PREFIX}{new_id()}"


async def describe(git: Git, commit: str) -> tuple[str, str]:
    """Its author and its subject."""
    told = await git.raw("log", "-1", "--no-show-signature", "--encoding=UTF-8", "--format=%an <%ae>%n%s", commit, "--")
    author, _, subject = told.decode(errors="replace").strip().partition("\n")
    return author, subject
