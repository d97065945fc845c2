"""What a check and its setup can see of the machine, and where they find the checkout."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from splashdeck.git.command import Git
from splashdeck.git.disposable import Disposable, remove
from splashdeck.model.problems import blocked
from splashdeck.model.sandbox import Enforced
from splashdeck.model.settings import CheckSettings
from splashdeck.system.files import TEMPORARY_VARIABLES, has_link_at
from splashdeck.system.paths import home_of
from splashdeck.system.sandbox.confinement import Confinement, Mount, real
from splashdeck.system.sandbox.credentials import credential_paths
from splashdeck.system.sandbox.sandbox import NoSandbox, Sandbox, find_sandbox
from splashdeck.system.spellings import is_full
from splashdeck.system.threads import whole
from splashdeck.verify.builds import seed_cargo
from splashdeck.verify.lending import Loan, active_environments
from splashdeck.verify.runners.watch import READABLE

_NOT_A_TEST = re.compile(r"/(dev|proc|sys|etc|usr)(/.*)?|(/var)?/tmp|.*/s?bin/[^/]*")
_CLEANS = re.compile(r"\bclean\b|\brm\b.*\btarget\b")
_SHORT_PATH = Path("/var/tmp")


@dataclass(frozen=True)
class Rules:
    """What a contract and the user's settings say of where checks run."""

    sandbox: Sandbox | NoSandbox
    confinement: Confinement
    """What holds for all that is confined. Each checkout gets another private folder."""
    data: Path
    """Holds the workers' folders."""
    settings: CheckSettings = field(default_factory=CheckSettings)
    no_network: bool = False
    hidden_checks: Sequence[str] = ()
    exposed_since: float | None = None
    """Since when the agent could write in the user's own checkout."""

    @classmethod
    async def usual(cls, env: Mapping[str, str], checkouts: Path) -> "Rules":
        confinement = Confinement(checkouts, hidden=credential_paths(env))
        return cls(await find_sandbox(env, checkouts), confinement, checkouts)

    @property
    def enforced(self) -> Enforced:
        if isinstance(self.sandbox, NoSandbox) and self.no_network:
            raise blocked(f"Nothing can keep the checks off the network: {self.sandbox.why}", self.sandbox.hint)
        return self.sandbox.enforced(network=self.settings.network and not self.no_network)


def words_of(check: str, env: Mapping[str, str]) -> list[str]:
    """As the paths that they may be: without an option's name or a test's, and with the home written out."""
    lexer = shlex.shlex(check, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    try:
        words = list(lexer)
    except ValueError:
        words = check.split()
    texts = (re.sub(r"^[\w-]+=|::.*", "", word) for word in words)
    return [re.sub(r"^(~|\$HOME|\$\{HOME\})(?=/)", lambda _: str(home_of(env)), text) for text in texts]


def files_of_hidden(checks: Sequence[str], top: Path, env: Mapping[str, str]) -> list[Path]:
    """What hidden checks name outside the repository, programs aside."""
    named = real(
        Path(word)
        for check in checks
        for word in words_of(check, env)
        if is_full(word) and not _NOT_A_TEST.fullmatch(word) and os.access(word, os.F_OK)
    )
    needed = real((top, home_of(env), *map(Path, env.get("PATH", "").split(os.pathsep))))
    return [path for path in named if top not in path.parents and not any(n.is_relative_to(path) for n in needed)]


class Walls:
    """Around one use of a checkout. With mounts, that takes the place of the user's own, at the same path."""

    def __init__(self, rules: Rules, git: Git, checkout: Disposable, scratch: Path) -> None:
        """`scratch` is a new folder, which a check can read."""
        self._rules = rules
        self._git = git
        self._checkout = checkout
        self._scratch = scratch
        self._sandbox = rules.sandbox if isinstance(rules.sandbox, Sandbox) else None
        self._has_mounts = bool(self._sandbox and self._sandbox.has_mounts)
        self.top = git.folder if self._has_mounts else checkout.root
        """The checkout, as a check sees it."""
        self._mounts = [Mount(checkout.root, self.top, writable=True)] if self._has_mounts else []
        self._builds: list[Mount] = []
        self._readable = [*READABLE, scratch / "shown"]
        self._elsewhere = [path for path in _checkouts_of(checkout.repository) if path != checkout.root]
        self._tests = files_of_hidden(rules.hidden_checks, git.folder, git.env)
        self.shown.mkdir(parents=True)
        self.private = scratch / "private"
        """Holds its temporary files."""
        if not self._has_mounts and os.access(_SHORT_PATH, os.W_OK):
            self.private = short_folder(checkout.area)
            self.private.mkdir(mode=0o700)
        for environment in active_environments(git.env):
            if not environment.is_relative_to(git.folder) and not environment.is_relative_to(rules.data):
                self._readable.append(environment)

    @property
    def shown(self) -> Path:
        return self._scratch / "shown"

    def seen_at(self, folder: Path) -> Path:
        """Make a folder of the user's readable, and say where."""
        if self._has_mounts and folder.is_relative_to(self.top):
            (target := self.shown / f"lent-{len(self._mounts)}" / folder.name).mkdir(parents=True)
            self._mounts.append(Mount(folder, target))
            return target
        self._readable.append(folder)
        return folder

    def keeps_from_sight(self, path: Path) -> bool:
        """Whether it is a file of the user's that is hidden, and that a setting may show."""
        rules, env = self._rules, self._git.env
        temporary = map(Path, ("/tmp", "/var/tmp", env.get("TMPDIR") or "/tmp"))
        hiding = (*rules.confinement.hidden, *self._elsewhere, *temporary)
        never = (self._git.folder, rules.data, *self._tests)
        inside = [any(path.is_relative_to(folder) for folder in folders) for folders in (hiding, never)]
        return bool(self._sandbox) and inside == [True, False] and "\0" not in str(path) and os.access(path, os.F_OK)

    async def lend_builds(self) -> None:
        if self._sandbox and self._sandbox.has_overlays and self._rules.exposed_since is None:
            places = await whole(seed_cargo, self.top, self._checkout.root, self._checkout.files)
            self._builds = [Mount(self.top / place, self.top / place, overlay=True) for place in places]

    async def lend(self, loan: Loan) -> None:
        python = (loan.source / "bin/python").resolve()
        if python.is_file() and len(python.parents) > 3 and not python.is_relative_to(loan.source):
            self._readable.append(python.parents[1])
        # Node's tools write caches in node_modules, which a plain mount would refuse.
        if self._sandbox and self._has_mounts and (self._sandbox.has_overlays or not loan.is_modules):
            self._mounts.append(Mount(loan.source, self.top / loan.place, overlay=loan.is_modules))
        else:
            _make_folder(self._checkout.root, loan.place.parent)
            await whole(loan.link, self._git.folder, self._checkout.root, self.seen_at(loan.source))

    async def enter(
        self,
        argv: Sequence[str],
        below: Path,
        env: Mapping[str, str],
        *,
        network: bool,
        writable: Sequence[Path] = (),
        hidden_check: bool = False,
    ) -> tuple[Sequence[str], Path, Mapping[str, str]]:
        """How to start `argv` in a folder of the checkout: the command, its folder and its environment."""
        private = self.private
        if not self._sandbox:
            (temporary := private / "tmp").mkdir(parents=True, exist_ok=True)
            return argv, self.top / below, {**env, **dict.fromkeys(TEMPORARY_VARIABLES, str(temporary))}
        env = {**env, "TMPDIR": self._git.env.get("TMPDIR") or "/tmp"}
        if _CLEANS.search(argv[-1]):
            self._builds = []  # a mount cannot be removed
        mounts = (*self._mounts, *self._builds)
        for mount in mounts[1:]:
            if mount.target.is_relative_to(self.top):
                _make_folder(self._checkout.root, mount.target.relative_to(self.top))
        usual, shown = self._rules.confinement, self._tests if hidden_check else []
        hidden = (*usual.hidden, self._git.folder, *self._elsewhere, *self._tests)
        confinement = replace(
            usual,
            private=private,
            writable=(*usual.writable, *writable, *(() if self._has_mounts else (self.top,))),
            readable=(*usual.readable, *self._readable, *shown),
            hidden=tuple(path for path in hidden if path not in shown),
            mounts=mounts,
            network=network,
        )
        return await whole(self._sandbox.wrap, confinement, argv, self.top / below, env), self._scratch, env


def short_folder(area: Path) -> Path:
    """Programs make sockets in their temporary folder, and a socket's path has room for only about 100 bytes."""
    return _SHORT_PATH / area.name


def _make_folder(root: Path, place: Path) -> None:
    """With no link on the way, which an earlier program may have left."""
    for folder in (root / step for step in (*reversed(place.parents), place)):
        if has_link_at(folder) or not folder.is_dir():
            remove(folder)
            folder.mkdir()


def _checkouts_of(common: Path) -> list[Path]:
    """The repository's own folder, whose settings may hold a login, and all its worktrees."""
    found = [common.parent if common.name == ".git" else common]
    for note in common.glob("worktrees/*/gitdir"):
        try:
            found.append((note.parent / os.fsdecode(note.read_bytes().removesuffix(b"\n"))).parent)
        except OSError:
            continue
    return found
