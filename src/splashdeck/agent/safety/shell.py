"""Starts a command, confined as far as its leave says."""

import asyncio
import contextlib
import fnmatch
import functools
import itertools
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from subprocess import DEVNULL
from typing import TYPE_CHECKING

from splashdeck.agent.context import Context
from splashdeck.agent.safety.bounds import Bounds
from splashdeck.agent.safety.loopback import Loopback, through_inner
from splashdeck.agent.tools.base import ToolError
from splashdeck.git.listing import is_heap
from splashdeck.model.tools import BARE_MARK, STEERING
from splashdeck.system.executables import bash
from splashdeck.system.git_marks import has_repository, keeping_place
from splashdeck.system.secret_shapes import holds_a_secret
from splashdeck.system.threads import whole

if TYPE_CHECKING:
    from splashdeck.system.processes import Child
    from splashdeck.system.sandbox.sandbox import NoSandbox, Sandbox

_UNATTENDED = {"TERM": "dumb", "NO_COLOR": "1", "PAGER": "cat", "GIT_PAGER": "cat", "GIT_EDITOR": "true"}
_UNATTENDED |= {"GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0", "PYTHONUNBUFFERED": "1"}
_MOST_FOLDERS = 2000
_APART = "[No other command can reach a server of this job. Start one in the same command as its client.]"
_ON_THE_HOST = "[To reach a server of this job, a command needs network set.]"


@dataclass(frozen=True)
class Leave:
    """What one command may do."""

    writes: bool
    network: bool
    unconfined: bool


@dataclass(frozen=True)
class Started:
    child: "Child"
    may_lift: bool
    """It is confined, in a mode where the model may ask for more."""
    clear_up: Callable[[], list[str]]
    """For when it has ended. Gives what the model should be told."""
    note: str = ""
    """For the model, about a job."""


class Shell:
    def __init__(self, context: Context, bounds: Bounds) -> None:
        self._context, self._bounds = context, bounds
        self._found: Sandbox | NoSandbox | None = None
        self._opening = asyncio.Lock()
        self._loopbacks: dict[bool, Loopback | None] = {}
        """By whether they can write: or a command in read-only mode could have an earlier job write for it."""

    async def close(self) -> None:
        await asyncio.gather(*(each.close() for each in self._loopbacks.values() if each))

    async def why_unconfined(self) -> str | None:
        """None if commands can be confined. It is settled once, so that no command runs under less than was said."""
        from splashdeck.system.sandbox.sandbox import NoSandbox, find_sandbox

        if self._context.handed.confined:
            from splashdeck.system.sandbox.inner import landlock_version

            return None if landlock_version() else "Only the worker's sandbox holds here, which has the network."
        if self._found is None:
            scratch = self._bounds.scratch
            if self._bounds.walls.enabled:
                self._found = await find_sandbox(self._bounds.trusted(self._context.env), scratch.folder("probe"))
            else:
                self._found = NoSandbox("It is turned off under [sandbox].")
            asyncio.get_running_loop().run_in_executor(None, scratch.sweep)
        return self._found.why if isinstance(self._found, NoSandbox) else None

    async def start(self, command: str, leave: Leave, *, is_job: bool = False) -> Started:
        from splashdeck.system.ledger import Ledger
        from splashdeck.system.processes import Supervisor

        context, note = self._context, ""
        program = bash(self._bounds.trusted(context.env)["PATH"])
        argv: Sequence[str] = (program, "-c", command)
        env = {**context.env, **_UNATTENDED}
        env = env if leave.unconfined else self._without_secrets(env)
        unheld: dict[Path, Path | None] = {}
        with contextlib.ExitStack() as places:
            if is_confined := not leave.unconfined and await self.why_unconfined() is None:
                try:
                    async with self._opening:
                        loopback = None if leave.network else await self._loopback(leave, env, opens=is_job)
                    note = _ON_THE_HOST if leave.network else "" if loopback else _APART
                    for root in self._bounds.roots if leave.writes and not context.handed.confined else ():
                        places.enter_context(keeping_place(root))
                    argv, unheld = await self._confined(argv, leave, env, loopback)
                except OSError as error:
                    raise ToolError(f"Cannot prepare the sandbox, so nothing was run: {error.strerror}.") from None
            supervisor = Supervisor(Ledger(self._bounds.scratch.folder("children")))
            child = await supervisor.spawn(argv, context.folder, env, talk=False)
            clear_up = functools.partial(self._clear_up, unheld, places.pop_all())
        return Started(child, is_confined and leave.writes, clear_up, note)

    def _clear_up(self, unheld: dict[Path, Path | None], kept: contextlib.ExitStack) -> list[str]:
        from splashdeck.system.sandbox.unheld import put_back

        # A folder on the way may have become a link, and nothing must be renamed at its other end.
        links = {path: next(filter(os.path.islink, reversed(path.parents)), None) for path in unheld}
        with kept:
            aside = put_back({link or path: None if link else unheld[path] for path, link in links.items()})
        lead = "A sandboxed command may not make that file or folder, so it was renamed"
        told = [f"{lead}: {self._bounds.shown(path)}" for path in aside]
        for words in told:
            self._context.client.notice("warning", words)
        return [f"[{words}. If the work needs it, run this again with elevated set.]" for words in told]

    async def _loopback(self, leave: Leave, env: dict[str, str], *, opens: bool) -> Loopback | None:
        """The first job opens it. Until then, and where that fails, each command has one of its own."""
        if (known := self._loopbacks.get(leave.writes)) and not known.is_open:
            await known.close()
            del self._loopbacks[leave.writes]
        if opens and leave.writes not in self._loopbacks:
            made = self._loopbacks[leave.writes] = await Loopback.open()
            if made and not await self._works_in(made, env):
                await made.close()
                self._loopbacks[leave.writes] = None
        return self._loopbacks.get(leave.writes)

    async def _works_in(self, loopback: Loopback, env: dict[str, str]) -> bool:
        """Some systems let bubblewrap make namespaces, but not inside another's."""
        leave = Leave(writes=False, network=False, unconfined=False)
        argv, _ = await self._confined(("/bin/sh", "-c", ":"), leave, env, loopback)
        trial = await asyncio.create_subprocess_exec(*argv, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL, env=env)
        return await trial.wait() == 0

    async def _confined(
        self, argv: Sequence[str], leave: Leave, env: dict[str, str], loopback: Loopback | None
    ) -> tuple[Sequence[str], dict[Path, Path | None]]:
        if self._context.handed.confined:
            env["TMPDIR"] = str(self._bounds.scratch.folder("tmp"))
            return self._narrowed(argv, leave, loopback), {}
        if not loopback:
            return await whole(self._wrapped, argv, leave, env)
        # The network that bubblewrap then leaves it is the session's.
        argv, unheld = await whole(self._wrapped, argv, replace(leave, network=True), env)
        return through_inner({"join": loopback.address, "only": True}, argv), unheld

    def _without_secrets(self, env: dict[str, str]) -> dict[str, str]:
        """Whatever a command prints goes to the provider. What the user lets checks have, it has too."""
        passed = self._context.handed.settings.checks.env
        return {
            name: value
            for name, value in env.items()
            if not holds_a_secret(name, value) or any(fnmatch.fnmatchcase(name, each) for each in passed)
        }

    def _narrowed(self, argv: Sequence[str], leave: Leave, loopback: Loopback | None) -> Sequence[str]:
        """A worker's sandbox holds already. It leaves the network, the worktree and the agent's own state."""
        scratch = self._bounds.scratch
        # Whatever a record of children names is killed, by a process that is not narrowed.
        unwritable = (scratch.folder("children"), scratch.outputs(), *(() if leave.writes else self._bounds.roots))
        rules: dict[str, object] = {
            "network": leave.network,
            "join": loopback and loopback.address,
            "unreadable": [os.path.realpath(self._context.state)],
            "unwritable": list(map(str, unwritable)),
            "guarded": [str(self._context.folder / name) for name in STEERING if name != ".git"],
        }
        return through_inner(rules, argv)

    def _wrapped(
        self, argv: Sequence[str], leave: Leave, env: dict[str, str]
    ) -> tuple[Sequence[str], dict[Path, Path | None]]:
        """And what is guarded, though no mount can hold it."""
        from splashdeck.system.sandbox.confinement import Confinement
        from splashdeck.system.sandbox.sandbox import Sandbox
        from splashdeck.system.sandbox.unheld import not_mountable

        assert isinstance(self._found, Sandbox)
        bounds, walls = self._bounds, self._bounds.walls
        folders = (*bounds.roots, *map(Path, walls.writable))
        guarded = [*(root / name for root in bounds.roots for name in STEERING), *self._nested]
        guarded += [root / BARE_MARK for root in bounds.roots if not has_repository(root)]
        readable = (
            *map(Path, filter(None, (*walls.readable, walls.attachments))),
            *(place for place in bounds.checkouts if not any(map(place.is_relative_to, folders))),
            *guarded,
            *bounds.programs,
            bounds.scratch.outputs(),
        )
        rules = Confinement(
            bounds.scratch.folder("sandbox"),
            writable=folders if leave.writes else (),
            # A link must not be a way to show what is hidden.
            readable=(*(() if leave.writes else folders), *filter(self._may_show, readable)),
            hidden=tuple(path for path in bounds.hidden if os.access(path, os.F_OK)),
            network=leave.network,
        )
        starts = tuple(f"{root}/".replace("//", "/") for root in bounds.roots)
        within = (path for path in bounds.hidden if str(path).startswith(starts))
        in_place = (Path(os.path.realpath(path.parent), path.name) for path in (*guarded, *within))
        unheld = not_mountable(in_place) if leave.writes else {}
        return self._found.wrap(rules, argv, self._context.folder, env), unheld

    def _may_show(self, path: Path) -> bool:
        return self._bounds.place(Path(os.path.realpath(path))) != "hidden"

    @functools.cached_property
    def _nested(self) -> list[Path]:
        """The `.git` of submodules and other repositories inside, as far as a short search finds them."""
        return [mark for root in self._bounds.roots for mark in _git_marks(root)]


def _git_marks(root: Path) -> Iterator[Path]:
    folders = [root]
    for folder in itertools.islice(folders, _MOST_FOLDERS):
        with contextlib.suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if entry.name == ".git":
                    yield Path(entry.path)
                elif entry.is_dir(follow_symlinks=False) and not is_heap(entry.name):
                    folders.append(Path(entry.path))
