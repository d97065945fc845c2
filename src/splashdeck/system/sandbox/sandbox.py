"""The sandbox of this machine: whether one works, and a command line that enters it."""

import asyncio
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from splashdeck.model.sandbox import Enforced
from splashdeck.system.executables import which
from splashdeck.system.files import remove_tree
from splashdeck.system.sandbox import bubblewrap, seatbelt
from splashdeck.system.sandbox.caches import with_caches
from splashdeck.system.sandbox.confinement import HAS_A_SANDBOX, Confinement, Mount
from splashdeck.system.sandbox.credentials import SOCKET_VARIABLES

SANDBOX_VARIABLE = "SPLASHDECK_SANDBOX"
_PROBE_SECONDS = 30
_NOT_INSTALLED = "bubblewrap is not installed."
_INSTALL = "Install your system's bubblewrap package, as with: sudo apt install bubblewrap"
_ALLOW = (
    "Allow unprivileged user namespaces: on Ubuntu, give bwrap an AppArmor profile with `userns,`; elsewhere, set the "
    "sysctl user.max_user_namespaces above 0 and kernel.unprivileged_userns_clone to 1. A container must permit them."
)


@dataclass(frozen=True)
class NoSandbox:
    why: str
    hint: str = ""

    def enforced(self, *, network: bool = True) -> Enforced:
        return Enforced(None, True, self.why)


@dataclass(frozen=True)
class Sandbox:
    by: Literal["bubblewrap", "seatbelt"]
    program: str
    has_overlays: bool = False

    @property
    def has_mounts(self) -> bool:
        return self.by == "bubblewrap"

    def enforced(self, *, network: bool) -> Enforced:
        return Enforced(self.by, network)

    def wrap(self, confinement: Confinement, argv: Sequence[str], cwd: Path, env: Mapping[str, str]) -> tuple[str, ...]:
        """The command that runs `argv` confined; start it with `env`. With mounts, `cwd` need exist only inside."""
        confinement.private.mkdir(mode=0o700, parents=True, exist_ok=True)
        confinement, variables = with_caches(confinement, env, overlays=self.has_overlays)
        variables |= {**confinement.variables, SANDBOX_VARIABLE: self.by}
        if self.by == "seatbelt":
            (temporary := confinement.private / "tmp").mkdir(exist_ok=True)
            rules = seatbelt.arguments(replace(confinement, writable=(*confinement.writable, temporary)))
            unset = [word for name in SOCKET_VARIABLES for word in ("-u", name)]
            # zsh ignores the first. So do the shims behind git, make and cc, which then complain at each start.
            places = {"TMPDIR": temporary, "TMPPREFIX": temporary / "zsh", "xcrun_db": temporary / "xcrun_db"}
            settings = [f"{name}={value}" for name, value in {**variables, **places}.items()]
            enter = ("/bin/sh", "-c", 'cd "$0" && exec "$@"', str(cwd))
            return (self.program, *rules, "--", "/usr/bin/env", *unset, *settings, *enter, *argv)
        kept = {name: value for name, value in env.items() if name not in (*SOCKET_VARIABLES, "OLDPWD", "PWD")}
        kept |= confinement.variables
        unset = [word for name in SOCKET_VARIABLES if name in env for word in ("--unsetenv", name)]
        settings = [word for name, value in variables.items() for word in ("--setenv", name, value)]
        return (self.program, *bubblewrap.arguments(confinement, argv, cwd, kept), *unset, *settings, "--", *argv)


_working: dict[tuple[str, Path], Sandbox] = {}


async def find_sandbox(env: Mapping[str, str], scratch: Path) -> Sandbox | NoSandbox:
    """Tried in `scratch`, where private folders will lie. Only success is remembered, so a repair needs no restart."""
    if not HAS_A_SANDBOX:
        return NoSandbox("Splashdeck has no sandbox for Windows.", "To have one, run Splashdeck inside WSL 2.")
    by: Literal["bubblewrap", "seatbelt"] = "seatbelt" if sys.platform == "darwin" else "bubblewrap"
    folders = os.pathsep.join((env.get("SPLASHDECK_PATH", ""), env.get("PATH", os.defpath))).split(os.pathsep)
    path = os.pathsep.join(folder for folder in folders if folder.startswith("/"))
    if not (program := which("/usr/bin/sandbox-exec" if by == "seatbelt" else "bwrap", path)):
        return NoSandbox("sandbox-exec is missing.") if by == "seatbelt" else NoSandbox(_NOT_INSTALLED, _INSTALL)
    if (program, scratch) not in _working:
        if isinstance(found := await asyncio.to_thread(_probe, Sandbox(by, program), scratch), NoSandbox):
            return found
        _working[program, scratch] = found
    return _working[program, scratch]


def _probe(sandbox: Sandbox, scratch: Path) -> Sandbox | NoSandbox:
    folder = Path(tempfile.mkdtemp(prefix="probe-", dir=scratch)).resolve()
    (lower := folder / "lower").mkdir()
    plain = Confinement(folder / "private")
    layered = replace(plain, mounts=(Mount(lower, lower, overlay=True),))
    try:
        if sandbox.has_mounts and not _fault(sandbox, layered, folder, 'echo > "$0/lower/file"'):
            return replace(sandbox, has_overlays=True)
        if not (fault := _fault(sandbox, plain, folder, "true")):
            return sandbox
    finally:
        remove_tree(folder)
    if sandbox.by == "seatbelt":
        return NoSandbox(f"Seatbelt does not work here ({fault}).", "Start Splashdeck outside any other sandbox.")
    if any(sign in fault.lower() for sign in ("namespace", "uid map", "not permitted", "permission denied")):
        return NoSandbox(f"bubblewrap may not make its namespaces here ({fault}).", _ALLOW)
    return NoSandbox(f"bubblewrap does not work here ({fault}).", _INSTALL)


def _fault(sandbox: Sandbox, confinement: Confinement, folder: Path, script: str) -> str:
    env = {"HOME": str(folder / "home"), "PATH": os.defpath}
    argv = sandbox.wrap(confinement, ("/bin/sh", "-c", script, str(folder)), Path(os.sep), env)
    try:
        done = subprocess.run(argv, env=env, input=b"", capture_output=True, timeout=_PROBE_SECONDS, check=False)
    except (OSError, subprocess.TimeoutExpired) as error:
        return getattr(error, "strerror", None) or "it gave no answer"
    said = done.stderr.decode(errors="replace").strip().partition("\n")[0].rstrip(".")
    return (said or f"status {done.returncode}") if done.returncode else ""
