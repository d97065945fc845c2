"""Which paths a session may read and write. The file tools and the shell's sandbox both go by this."""

import functools
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

import splashdeck
from splashdeck.agent.context import Context
from splashdeck.agent.safety.repository import checkout_of, common_folder, project_of
from splashdeck.agent.safety.scratch import Scratch
from splashdeck.agent.tools.base import ToolError
from splashdeck.model.sandbox import Walls
from splashdeck.model.tools import BARE_MARK, STEERING
from splashdeck.system.catalogue import built_in
from splashdeck.system.git_marks import has_repository
from splashdeck.system.paths import DataFolder, config_file, home_of
from splashdeck.system.sandbox.confinement import real
from splashdeck.system.sandbox.walls import common_walls, state_places
from splashdeck.system.spellings import below, folded, is_full, why_unfit

_KERNEL = ("/proc", "/dev", "/run", "/.vol", "/.nofollow", "/.resolve")
"""By the last three, macOS opens any file under another name."""
_PACKAGE = Path(splashdeck.__file__).parent

Place = Literal["inside", "outside", "hidden"]


class Bounds:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.roots = (context.folder, *context.extra_folders)
        self.project = project_of(context.folder)
        self.scratch = Scratch(context.env)

    @functools.cached_property
    def walls(self) -> Walls:
        handed = self._context.handed
        walls = handed.walls or _own_walls(self._context)
        return replace(walls, readable=(*walls.readable, *handed.additions.extensions.folders))

    @functools.cached_property
    def hidden(self) -> list[Path]:
        return real((*map(Path, self.walls.hidden), self._context.state))

    @functools.cached_property
    def programs(self) -> list[Path]:
        """Splashdeck's own, where a root holds them. Each command is started by them, outside its sandbox."""
        ours = real((_PACKAGE, Path(sys.prefix), Path(sys.base_prefix)))
        return [path for path in ours if _under(path, self.roots)]

    @functools.cached_property
    def checkouts(self) -> list[Path]:
        """What git needs besides the roots. It is settled before any command could change it."""
        tops = [top for root in self.roots if (top := checkout_of(root))]
        return [*tops, *filter(None, map(common_folder, tops))]

    def resolve(self, given: str) -> Path:
        if not given or "\0" in given:
            raise ToolError("The path is empty, or holds a NUL character.")
        if given == "~" or given.startswith("~/"):
            given = f"{home_of(self._context.env)}{given[1:]}"
        if why := why_unfit(given, self.roots):
            raise ToolError(f"{given} cannot be used as a path: {why}.")
        return Path(os.path.realpath(self.roots[0] / given))

    def shown(self, path: Path) -> str:
        text, top = str(path), str(self.roots[0])
        return "." if text == top else below(text, top)

    def place(self, path: Path) -> Place:
        """The deepest rule holds, and of two for one path the one that hides."""
        if self.scratch.is_output(path):
            return "inside"
        inside, shown, hidden = self._rules
        for up in map(str, (path, *path.parents)):
            if folded(up) in hidden:
                return "hidden"
            if up in inside or up in shown:
                return "inside" if up in inside or _under(path, self.roots) else "outside"
        return "outside"

    def sieve(self, base: Path) -> Callable[[str], bool]:
        """Whether a path from `base` is not hidden. Quicker than `place`, for many."""
        lead = f"{folded(base).rstrip('/')}/"
        deeper = tuple(path.removeprefix(lead) for path in self._rules[2] if path.startswith(lead))
        return lambda name: not folded(name).startswith(deeper) or self.place(base / name) != "hidden"

    def require_readable(self, path: Path) -> None:
        if self.place(path) == "hidden":
            raise ToolError(
                f"{path} is hidden from agents, as are all credentials, processes and Splashdeck's own data. "
                "No answer can grant it. Go on without it."
            )

    def require_writable(self, path: Path) -> None:
        self.require_readable(path)
        if not _under(path, self.roots):
            raise ToolError(
                f"{path} is outside the folders that you may write: {', '.join(map(str, self.roots))}. "
                "The user can add one with --add-dir."
            )
        root = max((root for root in self.roots if path.is_relative_to(root)), key=lambda root: len(root.parts))
        spelled = folded(f"/{root.name}/{path.relative_to(root)}/")
        linked = real(root / name for root in self.roots for name in STEERING)
        is_bare_mark = path.parent == root and path.name.upper() == BARE_MARK and not has_repository(root)
        if is_bare_mark or any(f"/{name}/" in spelled for name in STEERING) or _under(path, (*linked, *self.programs)):
            raise ToolError(
                f"{self.shown(path)} decides what runs outside the sandbox, so you may not change it. "
                "Tell the user what it should hold."
            )

    def trusted(self, env: Mapping[str, str]) -> dict[str, str]:
        """For finding the programs that run outside the sandbox, which no command may have put in place."""
        writable = real((*self.roots, *map(Path, self.walls.writable)))

        def kept(path: str) -> str:
            folders = (folder for folder in path.split(os.pathsep) if is_full(folder))
            return os.pathsep.join(each for each in folders if not _under(real([Path(each)])[0], writable))

        found = {name: kept(env.get(name, "")) for name in ("PATH", "SPLASHDECK_PATH")}
        return {**env, **found, "PATH": found["PATH"] or os.defpath}

    @functools.cached_property
    def _rules(self) -> tuple[set[str], set[str], set[str]]:
        walls = self.walls
        inside = (*self.roots, *real([Path(walls.attachments)] if walls.attachments else []))
        shown = real((*map(Path, (*walls.readable, *walls.writable, "/run/media")), *self.checkouts))
        hidden = {folded(path) for path in (*map(str, self.hidden), *_KERNEL)}
        return set(map(str, inside)), set(map(str, shown)), hidden


def _under(path: Path, folders: Iterable[Path]) -> bool:
    return any(path.is_relative_to(folder) for folder in folders)


def _own_walls(context: Context) -> Walls:
    """Under another client, where no daemon has worked them out."""
    env, settings = context.env, context.handed.settings.sandbox
    logins = [path for agent in built_in().values() for path in state_places(agent.state_folders, env, {})]
    data = DataFolder.find(Path(given) if (given := env.get("SPLASHDECK_DATA_DIR")) else None)
    folders = env.get("PATH", "").split(os.pathsep)
    rules = common_walls(env, settings, config_file(env), data, data.root, logins=logins, search_path=folders)
    writable, readable, hidden = (tuple(map(str, each)) for each in (rules.writable, rules.readable, rules.hidden))
    return Walls(settings.enabled, writable, readable, hidden, str(data.root))
