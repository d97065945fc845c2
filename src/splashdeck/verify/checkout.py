"""One tree, checked out and given its dependencies, in which checks run."""

import os
import shlex
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from splashdeck.git.command import Git
from splashdeck.git.diffs import TreeChange, tree_changes
from splashdeck.git.disposable import Disposable
from splashdeck.model.base import new_id
from splashdeck.model.checks import CheckResult
from splashdeck.model.problems import DeckError, blocked
from splashdeck.model.reports import Report
from splashdeck.model.sandbox import Enforced
from splashdeck.system.display import without_colours
from splashdeck.system.executables import SHELL
from splashdeck.system.files import remove_tree
from splashdeck.system.import_path import import_root
from splashdeck.system.ports import free_port, with_port
from splashdeck.system.processes import Finished, Supervisor
from splashdeck.system.space import explained
from splashdeck.system.threads import whole
from splashdeck.verify.environment import OFFLINE, filtered, leading, relocated
from splashdeck.verify.hints import Lacks, hint_for
from splashdeck.verify.imports import Imports
from splashdeck.verify.lending import MODULES, Loans, installed_in, near, with_programs
from splashdeck.verify.runners.files import MAX_BYTES, read_start
from splashdeck.verify.runners.watch import Watch
from splashdeck.verify.setup import Setup
from splashdeck.verify.walls import Rules, Walls

_LEAST_SPARE_BYTES = 256 << 10
SPARE_BYTES = 1024**3
_CANNOT_ENTER = ("bwrap: ", "sandbox-exec: ")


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
        self,
        supervisor: Supervisor,
        subject: Subject,
        tree: str,
        files: Disposable,
        walls: Walls,
        rules: Rules,
        enforced: Enforced,
    ) -> None:
        self._supervisor = supervisor
        self._subject = subject
        self._tree = tree
        self._files = files
        self._walls = walls
        self._rules = rules
        self._network = enforced.network
        self._lacks = Lacks(
            network=not enforced.network, writing=bool(enforced.by), is_out_of_sight=walls.keeps_from_sight
        )
        self._env: Mapping[str, str] = {}
        self._installed: list[Path] = []
        self.root = files.root
        """On disk. A check may see it at another path."""
        self.seen_at = walls.top

    async def prepare(self, setup: Setup | None, loans: Loans) -> None:
        subject, walls = self._subject, self._walls
        changes = await tree_changes(subject.git, subject.base, self._tree)
        await self._files.give_repository(walls.seen_at, (str(loan.place) for loan in loans.lent))
        await walls.lend_builds()
        env, commands = self._filtered(), setup.recipe.setup if setup else ()
        if setup:
            # The worktree's own port may be in use by its development server.
            port = free_port(())
            env = with_port(env, port)
            await self._set_up(setup, with_port(self._filtered(setup=True), port))
        lent = await self._borrow(loans, changes)
        self._installed = [*lent, *(await whole(installed_in, self.root, self._files.folders) if commands else ())]
        env |= {} if self._network else OFFLINE
        env |= {"UV_NO_SYNC": "1"} if any(place.name != MODULES for place in lent) else {}
        env |= {"PYTHONPYCACHEPREFIX": str(walls.top / ".git/compiled")} if loans.recompile else {}
        self._env = await self._importing_own(env, lent, changes)
        self._lacks = replace(
            self._lacks,
            variables=_withheld(subject, env),
            has_setup=bool(commands),
            changed=[change.path for change in changes],
            withheld=[str(loan.place) for loan in loans.withheld],
        )

    async def run(self, check: str, *, hidden: bool = False) -> Ran:
        """Files of the tree that it changes are put back afterwards. Only a `hidden` one can read hidden files."""
        subject, walls, scratch = self._subject, self._walls, self._files.area / new_id()
        env = with_programs(self._env, self._installed, walls.top, near(subject.subfolder, check))
        try:
            scratch.mkdir()
            watch = await Watch.begin(scratch, self.root, self.root / subject.subfolder, env)
            start = await walls.enter(
                (SHELL, "-c", check),
                subject.subfolder,
                watch.env,
                network=self._network,
                writable=[scratch],
                hidden_check=hidden,
            )
            done = await self._finish(check, start, subject.until)
            report = await watch.report(subject.git, self._tree, [walls.top])
        finally:
            await whole(remove_tree, scratch)
        rewrote, output = await self._files.undo_rewrites(), without_colours(done.output)
        hint = hint_for(check, done.code, output, self._lacks)
        result = CheckResult(check, done.code, round(done.seconds, 2), output, rewrote, done.timed_out, hint=hint)
        return Ran(result, report)

    async def capture(self, command: str, folder: Path, until: float) -> tuple[CheckResult, str]:
        """Run a tool in a folder. Its report is what it wrote to $SPLASHDECK_REPORT, or else its standard output."""
        walls, scratch = self._walls, self._files.area / new_id()
        report, printed = scratch / "report", scratch / "printed"
        env = with_programs(self._env, self._installed, walls.top, [folder]) | {"SPLASHDECK_REPORT": str(report)}
        # The shell enters the folder, since the work may have removed it.
        script = f"cd {shlex.quote(f'./{folder}')} && exec >{shlex.quote(str(printed))} || exit\n{command}"
        try:
            scratch.mkdir()
            start = await walls.enter((SHELL, "-c", script), Path(), env, network=self._network, writable=[scratch])
            done = await self._finish(command, start, min(until, self._subject.until))
            said = await whole(lambda: read_start(report, MAX_BYTES) or read_start(printed, MAX_BYTES))
        finally:
            await whole(remove_tree, scratch)
        rewrote, output = await self._files.undo_rewrites(), without_colours(done.output)
        result = CheckResult(command, done.code, round(done.seconds, 2), output, rewrote, done.timed_out)
        return result, said.decode(errors="replace")

    async def _finish(
        self, command: str, start: tuple[Sequence[str], Path, Mapping[str, str]], until: float
    ) -> Finished:
        is_full = _disk_watch(self.root, self._walls.private)
        done = await self._supervisor.run(*start, until=until, must_end=is_full)
        if done.code and is_full():
            raise blocked(f"`{command}` was ended, since the disk was filling up.", "Check what it writes.")
        if done.code and self._lacks.writing and done.output.startswith(_CANNOT_ENTER):
            hint = "See what is confined with: splashdeck sandbox policy"
            raise blocked("The sandbox could not be entered.", hint, done.output)
        return done

    def _filtered(self, *, setup: bool = False) -> dict[str, str]:
        git, settings = self._subject.git, self._rules.settings
        more = (*settings.env, *(settings.setup_env if setup else ()))
        env = filtered(git.env, more, network=self._network, setup=setup)
        if not git.folder.is_relative_to(self._rules.data):
            env = relocated(env, self._rules.data, None)
        env = relocated(env, git.folder, self._walls.top)
        packages = import_root(self.root / self._subject.subfolder)
        return leading(env, "PYTHONPATH", [self._walls.top / packages.relative_to(self.root)] if packages else [])

    async def _set_up(self, setup: Setup, env: Mapping[str, str]) -> None:
        await setup.copy_to(self._files.inside)
        for command in setup.recipe.setup:
            start = await self._walls.enter((SHELL, "-c", command), setup.below, env, network=True)
            lacks = Lacks(_withheld(self._subject, env), writing=self._lacks.writing, is_setup=True)
            await setup.run_as(
                self._supervisor, command, start, lacks=lacks, must_end=_disk_watch(self.root, self._walls.private)
            )
        await self._files.undo_rewrites()

    async def _borrow(self, loans: Loans, changes: Sequence[TreeChange]) -> list[Path]:
        lent = []
        for loan in loans.lent:
            if added := next((c.path for c in changes if c.is_new and Path(c.path).is_relative_to(loan.place)), None):
                raise blocked(
                    f"This work would commit {added}, but checks need your own {loan.place} there.",
                    "Remove it from the work, or have git ignore it.",
                )
            is_clear = self._files.files.isdisjoint(map(str, loan.place.parents))
            if is_clear and not os.path.lexists(self.root / loan.place):
                await self._walls.lend(loan)
                lent.append(loan.place)
        return lent

    async def _importing_own(
        self, env: Mapping[str, str], lent: Sequence[Path], changes: Sequence[TreeChange]
    ) -> dict[str, str]:
        subject, walls, files = self._subject, self._walls, self._files.files

        async def probe(arguments: tuple[str, ...], env: Mapping[str, str]) -> list[str]:
            """In each environment that a check may use."""
            outputs = []
            folders = [subject.subfolder, *(place.parent for place in self._installed if place.name != MODULES)]
            choices = (with_programs(env, self._installed, walls.top, [folder]) for folder in folders)
            for one in {choice.get("VIRTUAL_ENV"): choice for choice in choices}.values():
                start = await walls.enter((SHELL, "-c", *arguments), Path(), one, network=False)
                outputs.append((await self._supervisor.run(*start, until=subject.until)).output)
            return outputs

        former = files - {c.path for c in changes if c.is_new} | {c.path for c in changes if c.letter == "D"}
        return await Imports(probe, walls.top, lent, walls.shown / "removed").confirmed(env, files, former)


def _withheld(subject: Subject, env: Mapping[str, str]) -> set[str]:
    """The walls give each command a TMPDIR."""
    return subject.git.env.keys() - {*env, "TMPDIR"}


def _disk_watch(*folders: Path) -> Callable[[], bool]:
    """Tells whether the disk is about to fill, which would cost the user's other work and our own store."""
    least = {folder.parent: min(SPARE_BYTES, shutil.disk_usage(folder.parent).free // 4) for folder in folders}
    if min(least.values()) < _LEAST_SPARE_BYTES:
        # Whatever failed there would be blamed on the work.
        raise DeckError(explained(blocked("Nothing was run: No space left on device.").problem, least))
    return lambda: any(shutil.disk_usage(folder).free < room for folder, room in least.items())
