"""The dependencies that are installed in the user's checkout, for use in another."""

import os
import re
import stat
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from splashdeck.git.command import Git
from splashdeck.system import venvs
from splashdeck.system.files import changed_ns
from splashdeck.system.spellings import slashed
from splashdeck.system.threads import whole
from splashdeck.verify.environment import leading, relocated
from splashdeck.verify.links import TOOL_CACHES, is_of_links, link_modules, thin_environment

MODULES = "node_modules"
_ENVIRONMENTS = (".venv", "venv", "env")
ACTIVE = ("VIRTUAL_ENV", "CONDA_PREFIX")


@dataclass(frozen=True)
class Loan:
    place: Path
    """From the top of a checkout."""
    source: Path

    @property
    def is_modules(self) -> bool:
        return self.place.name == MODULES

    def link(self, top: Path, root: Path, seen: Path | None = None) -> None:
        """Give `root`, a copy of `top`, a folder that works as this one does, and that git ignores.

        `seen` is where its users will find the source, if not at its own path.
        """
        target = root / self.place
        if self.is_modules:
            link_modules(self.source, seen or self.source, target, top, top / self.place)
        else:
            thin_environment(self.source, target, top, root)


@dataclass(frozen=True)
class Loans:
    lent: Sequence[Loan]
    withheld: Sequence[Loan] = ()
    """An agent may have edited these."""
    recompile: bool = False
    """It may have edited Python's compiled files."""


async def loans_for(git: Git, base: str, tree: str) -> list[Loan]:
    """Those beside the files of either tree. `git` is at the top of the user's checkout."""
    listings = [await git.text("ls-tree", "-r", "-d", "-z", "--name-only", one) for one in dict.fromkeys((base, tree))]
    tracked = set(listings[0].split("\0"))
    return await whole(_found, git.folder, {*tracked, *listings[-1].split("\0")}, tracked, git.env)


def _found(top: Path, folders: set[str], tracked: set[str], env: Mapping[str, str]) -> list[Loan]:
    marks = (f"{MODULES}/.", *(f"{name}/pyvenv.cfg" for name in _ENVIRONMENTS))
    places = {
        Path(folder, mark.partition("/")[0])
        for folder in folders
        for mark in marks
        if os.access(f"{top}/{folder}/{mark}", os.R_OK)
    }
    places |= {path.relative_to(top) for path in active_environments(env) if top in path.parents}
    outermost = (place for place in places if places.isdisjoint(place.parents) and slashed(place) not in tracked)
    return [Loan(place, (top / place).resolve()) for place in sorted(outermost)]


def active_environments(env: Mapping[str, str]) -> list[Path]:
    return [Path(env[name]) for name in ACTIVE if env.get(name) and os.path.isdir(env[name])]  # noqa: PTH112 - no error


def unedited(loans: Sequence[Loan], since: float | None) -> Loans:
    """`since` is from when an agent could write in them, if it ever could."""
    found = {loan: (False, False) if since is None else _changes_since(loan.source, since) for loan in loans}
    lent = [loan for loan in loans if not found[loan][0]]
    return Loans(lent, [loan for loan in loans if found[loan][0]], any(found[loan][1] for loan in lent))


def _changes_since(folder: Path, moment: float) -> tuple[bool, bool]:
    """Whether any installed file has been written since then, and whether any of Python's compiled ones has."""
    compiled = False
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name not in TOOL_CACHES]
        for name in (*files, *folders):
            try:
                facts = os.lstat(file := f"{parent}/{name}")
            except OSError:
                return True, compiled
            # Installers share files between projects by hard links, and each new link counts as a change.
            written = changed_ns(file, facts) / 1e9 if facts.st_nlink == 1 else facts.st_mtime
            if written > moment and not stat.S_ISDIR(facts.st_mode) and name != ".lock":
                if not parent.endswith(f"{os.sep}__pycache__"):
                    return True, compiled
                compiled = True
    return False, compiled


def near(subfolder: Path, command: str = "") -> list[Path]:
    """The folders in which a command works, the nearest first."""
    entered = re.match(r"""\s*\(?\s*cd\s+(?:'([^']+)'|"([^"]+)"|([^\s;&]+))""", command)
    return [subfolder / entered[entered.lastindex or 0], subfolder] if entered else [subfolder]


def with_programs(env: Mapping[str, str], places: Sequence[Path], top: Path, folders: Iterable[Path]) -> dict[str, str]:
    """Put the programs of the nearest of `places` on the PATH. An environment that the user activated stays first."""
    upwards = (up for folder in folders for up in (folder, *folder.parents))
    nearest = [top / place for folder in upwards for place in places if place.parent == folder]
    found = leading(env, "PATH", (place / ".bin" for place in nearest if place.name == MODULES))
    environment = next((place for place in nearest if place.name != MODULES), None)
    # Conda activates its base environment in every shell, so that one is nobody's choice.
    is_chosen = "VIRTUAL_ENV" in env or ("CONDA_PREFIX" in env and env.get("CONDA_DEFAULT_ENV") != "base")
    if environment and not is_chosen:
        found = leading(found, "PATH", [environment / venvs.PROGRAMS]) | {"VIRTUAL_ENV": str(environment)}
    return found


def installed_in(root: Path, folders: set[str]) -> list[Path]:
    """The folders of dependencies that setup has made beside a tree's own `folders`."""
    return [loan.place for loan in _found(root, folders, folders, {})]


async def lend_to_worktree(original: Git, root: Path, folder: Path, env: Mapping[str, str]) -> dict[str, str]:
    """Let a worker run the tests. Only for one in a sandbox, since links lead to the user's own files."""
    top, found = original.folder, dict(env)
    loans = await loans_for(original, "HEAD", "HEAD")
    loans = [loan for loan in loans if (above := root / loan.place.parent).is_dir() and above.resolve() == above]
    there = [loan for loan in loans if os.path.lexists(root / loan.place)]
    # What setup has installed is not to be mixed with the user's.
    own_kinds = {loan.is_modules for loan in there if not is_of_links(root / loan.place)}
    for loan in loans:
        if loan.is_modules not in own_kinds:
            if loan not in there:
                await whole(loan.link, top, root)
                there.append(loan)
            found |= {} if loan.is_modules else {"UV_NO_SYNC": "1"}
    for loan in there:
        found = relocated(found, top / loan.place, root / loan.place)
    return with_programs(found, [loan.place for loan in there], root, near(folder.relative_to(root)))
