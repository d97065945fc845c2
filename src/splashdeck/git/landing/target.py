"""A branch that is to move, and the checkout whose files must move with it."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from splashdeck.git.branches import checkouts_on, is_being_rewritten
from splashdeck.git.command import Git, listed
from splashdeck.git.diffs import shown_path
from splashdeck.git.landing.checkout import Seen, State, Step, look, obstacles
from splashdeck.git.landing.entries import UNMERGED, Entry, differing, entries_of, tree_with
from splashdeck.git.landing.journal import Journal, Move
from splashdeck.git.layout import own_folder
from splashdeck.git.repository import commit_tree, current_branch, pin, require_no_merge, resolve
from splashdeck.model.landings import Refused
from splashdeck.model.words import some_of

_LISTED = 50


@dataclass(frozen=True)
class Loose:
    """Uncommitted work that a move takes account of."""

    included: str | None = None
    """A commit of the user's uncommitted changes. A file that is still as it has it may be replaced."""
    keeper: str = ""
    """The task under whose refs what is replaced that way is kept."""
    left: Mapping[bytes, State] = field(default_factory=dict)
    """What to leave in the checkout, where that is not what the branch will have."""


@dataclass(frozen=True)
class Target:
    git: Git
    """In its checkout, or else in the user's own."""
    ref: str
    is_checked_out: bool = True

    @classmethod
    async def find(cls, git: Git, branch: str, *, aside: bool) -> "Target":
        """Only with `aside` may the branch be checked out elsewhere, or nowhere."""
        if (current := await current_branch(git)) != branch:
            if await is_being_rewritten(git, branch):
                raise _refused(f"A rebase or bisection of {branch} is under way.", "Finish or abort it first.")
            if not aside:
                message = f"{git.folder} is on {current or 'no branch'}, but this work is for {branch}."
                raise _refused(message, f"Switch to {branch}, then try again.")
            if (folder := await _other_checkout(git, branch)) is None:
                return cls(git, f"refs/heads/{branch}", is_checked_out=False)
            git = git.at(folder)
        await require_no_merge(git)
        if (await own_folder(git) / "rebase-apply").exists():
            raise _refused(f"`git am` or a rebase is under way in {git.folder}.", "Finish or abort it first.")
        return cls(git, f"refs/heads/{branch}")

    async def tip(self) -> str | None:
        return await resolve(self.git, self.ref)

    async def require_room(self, old: str, tree: str, loose: Loose) -> None:
        if self.is_checked_out:
            await self._plan(old, tree, loose)

    async def move(self, old: str, new: str, reason: str, loose: Loose) -> tuple[str, ...]:
        """From `old`, or not at all. Gives the files that were left, since the user edited them at the last moment."""
        seen, steps = None, None
        if self.is_checked_out:
            seen, steps, displaced = await self._plan(old, new, loose)
            if displaced:
                await self._keep(old, displaced, f"{loose.keeper}/displaced-{new}")
        places = (bytes(self.git.folder), bytes(await own_folder(self.git)))
        async with Journal.begun(self.git, Move(*places, os.fsencode(self.ref), old, new, reason, steps)) as journal:
            return tuple(map(shown_path, await journal.carry_out(seen)))

    async def displaced_by(self, keeper: str, commit: str, now: str) -> dict[bytes, State]:
        """The uncommitted work that landing `commit` took in, as far as it still fits on the commit `now`."""
        if not (kept := await resolve(self.git, f"refs/splashdeck/{keeper}/displaced-{commit}")):
            return {}
        files, staged, old, new = [await entries_of(self.git, one) for one in (kept, f"{kept}^", f"{kept}^^", now)]
        paths = (differing(old, files) | differing(old, staged)) - differing(old, new)
        return {path: State(files.get(path), staged.get(path)) for path in paths}

    async def _plan(self, old: str, new: str, loose: Loose) -> tuple[Seen, tuple[Step, ...], dict[bytes, State]]:
        had, gets = await entries_of(self.git, old), await entries_of(self.git, new)
        spared = await self._included(loose.included, had) if loose.included else {}
        paths = differing(had, gets) | loose.left.keys()
        seen = await look(self.git, {path: had.get(path) for path in paths | spared.keys()}, old)
        displaced = {
            path: State(entry, staged)
            for path, entry in spared.items()
            if seen.holds(path, entry) and (staged := seen.state(path).staged) != UNMERGED
        }
        steps = tuple(
            Step(
                path,
                displaced.get(path, State(had.get(path), had.get(path))),
                loose.left.get(path, State(gets.get(path), gets.get(path))),
            )
            for path in sorted(paths | displaced.keys())
        )
        if found := obstacles(seen, steps):
            raise await self._in_the_way(found)
        return seen, steps, displaced

    async def _included(self, commit: str, had: Mapping[bytes, str]) -> dict[bytes, Entry]:
        """Those of its changes that have not been committed since."""
        before, after = await entries_of(self.git, f"{commit}^"), await entries_of(self.git, commit)
        return {path: after.get(path) for path in differing(before, after) - differing(before, had)}

    async def _keep(self, old: str, displaced: Mapping[bytes, State], name: str) -> None:
        """As two commits on `old`: what was staged, then the files."""
        staged = await tree_with(self.git, old, {path: state.staged for path, state in displaced.items()})
        files = await tree_with(self.git, old, {path: state.file for path, state in displaced.items()})
        first = await commit_tree(self.git, staged, old, "Staged before a landing\n")
        await pin(self.git, name, await commit_tree(self.git, files, first, "Files before a landing\n"))

    async def _in_the_way(self, found: dict[bytes, str]) -> Refused:
        named = list(found)[:_LISTED]
        asked = await self.git.attempt("check-ignore", "-z", "--stdin", stdin=listed(b"./" + path for path in named))
        ignored = {path.removeprefix(b"./") for path in asked.output.split(b"\0")}
        lines = [f"{shown_path(path)} {'is an ignored file' if path in ignored else found[path]}" for path in named]
        more = [f"and {len(found) - _LISTED} more"] if len(found) > _LISTED else []
        files = tuple(map(shown_path, named))
        message = f"{some_of(files)} in {self.git.folder} {'are' if files[1:] else 'is'} in the way."
        hint = f"Nothing was changed. Commit, stash or move {'them' if files[1:] else 'it'}, then try again."
        return Refused("checkout", message, hint, "\n".join(lines + more), files)


async def _other_checkout(git: Git, branch: str) -> Path | None:
    folders = await checkouts_on(git, branch)
    if folders[1:]:
        raise _refused(f"{branch} is checked out in both {folders[0]} and {folders[1]}.", "Switch one of them away.")
    if folders and not (folders[0] / ".git").exists():
        hint = "Put that folder back or, if it is gone for good, run: git worktree prune"
        raise _refused(f"{branch} is checked out in {folders[0]}, which is missing.", hint)
    return folders[0] if folders else None


def _refused(message: str, hint: str) -> Refused:
    return Refused("checkout", message, hint)
