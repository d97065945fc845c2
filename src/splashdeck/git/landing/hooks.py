"""Runs the user's own commit hooks on a tree, in a checkout made for that, in which the tree is staged."""

import asyncio
import contextlib
import os
import shutil
from collections.abc import AsyncIterator, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from splashdeck.git.command import Git, listed
from splashdeck.git.diffs import shown_path, tree_changes
from splashdeck.git.indexes import OPTIONS
from splashdeck.git.landing.entries import entries_of, parents_of
from splashdeck.git.landing.hook_files import HookFiles
from splashdeck.git.layout import common_folder, own_folder
from splashdeck.git.worktrees import add_submodules
from splashdeck.model.landings import Refused
from splashdeck.model.words import some_of
from splashdeck.system.display import without_colours
from splashdeck.system.files import has_link_at, link_to, remove_tree
from splashdeck.system.import_path import importing_from
from splashdeck.system.processes import Supervisor, describe_exit

BEFORE = ("pre-commit", "prepare-commit-msg", "commit-msg")
VERIFYING = ("pre-commit", "commit-msg")
AFTER = "post-commit"
_OUTPUTS = ("dist", "build", "out", "target", "coverage", "htmlcov", ".next", ".coverage", "__pycache__")
_CONFINED = " It ran in the sandbox, since an agent asked. If it needs more, the user can run `splashdeck apply`."
_WHOLE = (*OPTIONS, "-c", "core.sparseCheckout=false", "-c", "diff.autoRefreshIndex=true")

Confine = Callable[[Git, Sequence[str], Mapping[str, str], Path], contextlib.AbstractAsyncContextManager[Sequence[str]]]
"""Gives the command that runs a hook in a sandbox, where it can write to its checkout and to one more folder."""


@dataclass(frozen=True)
class Hooks:
    git: Git
    """At the top of the user's checkout."""
    supervisor: Supervisor
    seconds: float
    files: dict[str, Path]
    confine: Confine | None = None

    @classmethod
    async def find(cls, git: Git, supervisor: Supervisor, seconds: float, confine: Confine | None = None) -> "Hooks":
        # The last is our own, which turns hooks off.
        paths = (await git.text("config", "-z", "--type=path", "--get-all", "core.hooksPath")).split("\0")[:-2]
        folder = git.folder / paths[-1] if paths else await common_folder(git) / "hooks"
        files = {name: folder / name for name in (*BEFORE, AFTER)}
        runnable = {name: file for name, file in files.items() if file.is_file() and os.access(file, os.X_OK)}
        return cls(git, supervisor, seconds, {} if paths[-1:] == [""] else runnable, confine)

    async def changed_by(self, name: str, old: str, new: str) -> list[str]:
        """The files of a hook that differ between two trees."""
        changed = [os.fsdecode(change.raw_path) for change in await tree_changes(self.git, old, new)]
        return HookFiles.find(self.git.folder, [self.files[name]]).among(changed)

    @contextlib.asynccontextmanager
    async def checkout(self, ref: str, tree: str, folder: Path) -> AsyncIterator[Git]:
        """On the branch, with the user's installed packages. It is not registered, so nothing has to be pruned.

        There is one for each repository, so only whoever has the queue's turn may make it.
        """
        common = await common_folder(self.git)
        # Within the repository, since settings can depend on where that is.
        own, git = common / "splashdeck-hooks", self.git.at(folder)
        try:
            await asyncio.to_thread(remove_tree, own)
            own.mkdir(parents=True)
            folder.mkdir(parents=True)
            (own / "commondir").write_bytes(bytes(common) + b"\n")
            (own / "HEAD").write_bytes(os.fsencode(f"ref: {ref}\n"))
            (folder / ".git").write_bytes(b"gitdir: " + bytes(own) + b"\n")
            await git.raw(*_WHOLE, "read-tree", "--reset", "-u", "--no-recurse-submodules", tree)
            await add_submodules(git, self.supervisor, self.git.folder)
            await self._furnish(git, ref, tree)
            yield git
        finally:
            remove_tree(own)
            await asyncio.to_thread(remove_tree, folder)

    async def message_file(self, git: Git) -> Path:
        """Confined hooks get a folder for it, since the git folder says which settings git obeys outside."""
        folder = await own_folder(git) / ("message" if self.confine else "")
        folder.mkdir(exist_ok=True)
        return folder / "COMMIT_EDITMSG"

    async def run(self, name: str, git: Git, *args: str) -> None:
        """With no terminal and no input, as git would run it in `git`'s checkout."""
        index = await git.text("rev-parse", "--path-format=absolute", "--git-path", "index")
        path = os.pathsep.join((await git.text("--exec-path"), git.env.get("PATH", os.defpath)))
        env = {**git.env, "GIT_INDEX_FILE": index, "GIT_EDITOR": ":", "GIT_TERMINAL_PROMPT": "0", "PATH": path}
        if git.folder != self.git.folder:
            env = importing_from(env, self.git.folder, git.folder, git.folder)
        # Like git, a shell takes a file with no #! line for a script of its own.
        argv: Sequence[str] = ("/bin/sh", "-c", 'exec "$0" "$@"', str(self.files[name]), *args)
        async with contextlib.AsyncExitStack() as stack:
            if self.confine:
                messages = (await self.message_file(git)).parent
                argv = await stack.enter_async_context(self.confine(git, argv, env, messages))
            until = asyncio.get_running_loop().time() + self.seconds
            finished = await self.supervisor.run(argv, git.folder, env, until=until)
        output = without_colours(finished.output).strip()
        if finished.timed_out:
            message = f"Your {name} hook was still running after {self.seconds:g} s, and was ended."
            raise Refused("hook", message, "Raise hook_seconds under [landing] in config.toml.", output)
        if finished.code:
            hint = f"Mend what it reports.{_CONFINED if self.confine else ''}"
            raise Refused("hook", f"Your {name} hook {describe_exit(finished.code)}.", hint, output)

    async def require_unchanged(self, name: str, git: Git, tree: str) -> None:
        staged = await git.raw(*_WHOLE, "diff-index", "--cached", "--name-only", "-z", tree, "--")
        edited = await git.raw(*_WHOLE, "diff", "--name-only", "-z", "--no-renames", "--ignore-submodules=dirty")
        if files := tuple(map(shown_path, sorted(set((staged + edited).split(b"\0")[:-1])))):
            message = f"Your {name} hook changed {some_of(files)}, and only the tree that was verified may land."
            raise Refused("hook", message, "Make those changes in the worktree, and verify again.", files=files)

    async def _furnish(self, git: Git, ref: str, tree: str) -> None:
        top, steering = self.git.folder, HookFiles.find(self.git.folder, self.files.values())
        changed = [os.fsdecode(change.raw_path) for change in await tree_changes(git, ref, tree)]
        listing = await self.git.raw("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
        ignored = [os.fsdecode(path.removesuffix(b"/")) for path in listing.split(b"\0")[:-1]]
        linked = _outermost(path for path in ignored if not _is_output(PurePath(path)))
        copied = [path for path in steering.among({*changed, *steering.named}) if not _is_below(path, linked)]
        await asyncio.to_thread(_borrow, top, git.folder, linked, copied)
        # Git must go on seeing the tree's own version of these.
        replaced = {os.fsencode(path) for path in (*linked, *copied)}
        above = {parent for path in replaced for parent in parents_of(path)}
        hidden = [p for p in await entries_of(git, tree) if p in above or replaced.intersection([*parents_of(p), p])]
        await git.raw(*_WHOLE, "update-index", "--assume-unchanged", "-z", "--stdin", stdin=listed(hidden))


def _is_output(path: PurePath) -> bool:
    return path.name in _OUTPUTS or path.name.endswith("cache")


def _is_below(path: str, folders: set[str]) -> bool:
    return path in folders or any(str(parent) in folders for parent in PurePath(path).parents)


def _outermost(paths: Iterable[str]) -> set[str]:
    every = set(paths)
    return {path for path in every if not _is_below(PurePath(path).parent.as_posix(), every)}


def _borrow(top: Path, folder: Path, linked: Iterable[str], copied: Iterable[str]) -> None:
    for path in linked:
        source, place = top / path, _cleared(folder, path)
        if source.is_dir() and not has_link_at(source):
            # A rule such as `node_modules/` would not ignore a link.
            place.mkdir()
            for child in source.iterdir():
                if child.name == ".gitignore" and child.is_file():
                    shutil.copy(child, place)  # git follows no link to one
                else:
                    link_to(place / child.name, child)
        else:
            link_to(place, source)
    for path in copied:
        if (top / path).is_file():
            shutil.copy(top / path, _cleared(folder, path))
        elif os.path.lexists(folder / path):
            _cleared(folder, path)


def _cleared(folder: Path, path: str) -> Path:
    """A place with nothing in it. No link of the work's is followed to get there."""
    for place in (*(folder / parent for parent in reversed(PurePath(path).parents[:-1])), folder / path):
        if has_link_at(place) or place.is_file():
            place.unlink()
    remove_tree(place)
    place.parent.mkdir(parents=True, exist_ok=True)
    return place
