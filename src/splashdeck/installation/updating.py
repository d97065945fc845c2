"""Upgrades a Python environment's Splashdeck from where it came. It is on no index, where its name may be anyone's."""

import importlib
import importlib.metadata
import json
import re
import shlex
import site
import subprocess
import sys
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import splashdeck
from splashdeck.installation.packages import removal_of, replaced_by_hand
from splashdeck.installation.receipts import ReceiptBook
from splashdeck.installation.server import NAME
from splashdeck.installation.stored import active_work
from splashdeck.model.installation import Updated
from splashdeck.model.problems import blocked, usage
from splashdeck.system import instance
from splashdeck.system.executables import which
from splashdeck.system.paths import DataFolder
from splashdeck.system.program import Bundle
from splashdeck.system.spellings import path_of_url

_AGAIN = "Install it again from its git URL, or from a clone: uv tool install --force git+URL"


@dataclass(frozen=True)
class Environment:
    python: Path
    prefix: Path
    packages: Path
    """The folder that the running code is in."""

    @classmethod
    def running(cls) -> "Environment":
        return cls(Path(sys.executable), Path(sys.prefix), Path(splashdeck.__file__).parent.parent)

    def distribution(self) -> importlib.metadata.Distribution | None:
        importlib.invalidate_caches()
        return next(iter(importlib.metadata.distributions(name=NAME, path=[str(self.packages)])), None)


@dataclass(frozen=True)
class Upgrade:
    installer: str
    source: str
    command: tuple[str, ...]
    env: dict[str, str] = field(default_factory=dict)
    forced: tuple[str, ...] = ()
    """For when the command replaced nothing: pip passes over a new commit whose version is the same."""


def upgrade_for(where: Environment, env: Mapping[str, str]) -> Upgrade:
    if bundle := Bundle.around(where.prefix):
        raise replaced_by_hand(bundle)
    found = where.distribution()
    origin = json.loads(found.read_text("direct_url.json") or "{}") if found else {}
    if not found or origin.get("dir_info", {}).get("editable"):
        raise usage(
            f"This Splashdeck is an editable install, which runs from the checkout at {where.packages}.",
            "Update that checkout with git.",
        )
    source = _source(origin)
    if (receipt := where.prefix / "uv-receipt.toml").is_file():
        return _of_uv_tool(receipt, source, env)
    # Older pips refuse a name before a URL that has no host.
    wanted = f"{NAME}{extras} @ {source}" if (extras := _extras(found, where)) else source
    if (installer := (found.read_text("INSTALLER") or "").strip()) not in ("pip", "uv"):
        raise usage(f"Splashdeck was installed by {installer or 'an unknown tool'}.", "Update it with that.")
    name, install, variables = _install_command(installer, where, env)
    if installer == "uv":
        return Upgrade(name, source, (*install, "--reinstall-package", NAME, wanted), variables)
    forced = () if "dir_info" in origin else (*install, "--force-reinstall", "--no-deps", wanted)
    return Upgrade(name, source, (*install, "--upgrade", wanted), variables, forced)


def removal_for(where: Environment) -> str:
    """How the user removes the program itself."""
    if bundle := Bundle.around(where.prefix):
        return removal_of(bundle)
    if not (found := where.distribution()):
        return f"delete the checkout that holds {where.packages}"
    if (where.prefix / "uv-receipt.toml").is_file():
        return f"uv tool uninstall {where.prefix.name}"
    if (where.prefix / "pipx_metadata.json").is_file():
        return f"pipx uninstall {where.prefix.name}"
    python, installer = shlex.quote(str(where.python)), (found.read_text("INSTALLER") or "").strip()
    commands = {"uv": f"uv pip uninstall --python {python} {NAME}", "pip": f"{python} -m pip uninstall {NAME}"}
    return commands.get(installer, f"use {installer or 'the tool that installed it'}")


def require_rest(data: DataFolder) -> None:
    """A daemon loads code as it needs it, and so would mix two versions in the middle of a task."""
    if work := active_work(data):
        raise blocked("Splashdeck cannot be updated while it is at work.", "\n".join(f"- {one}" for one in work))


def update(where: Environment, upgrade: Upgrade, data: DataFolder, env: Mapping[str, str]) -> Updated:
    """The installer's output goes to standard error. Nothing of ours may be imported after it has run."""

    def run(command: tuple[str, ...]) -> int:
        # Not in the present folder, whose project could name other sources.
        code = subprocess.call(command, env={**env, **upgrade.env}, cwd="/", stdout=2)
        return code if code >= 0 else 128 - code

    before, is_set_up = _edition(where), bool(ReceiptBook(data).read().claims)
    status = run(upgrade.command)
    if not status and upgrade.forced and _edition(where) == before:
        status = run(upgrade.forced)
    steps = {
        "The daemon still runs the old code. Run: splashdeck stop": instance.is_claimed(data),
        "Run `splashdeck setup` to renew the skill, then restart the agents that delegate.": is_set_up,
    }
    left = tuple(step for step, applies in steps.items() if applies and not status)
    return Updated(upgrade.installer, upgrade.source, before, _edition(where), status, left)


def _edition(where: Environment) -> str:
    if not (found := where.distribution()):
        return "none"
    commit = json.loads(found.read_text("direct_url.json") or "{}").get("vcs_info", {}).get("commit_id")
    return f"{found.version} ({commit[:7]})" if commit else found.version


def _source(origin: dict[str, Any]) -> str:
    if not (url := origin.get("url")):
        raise usage("This Splashdeck has no record of where it was installed from.", _AGAIN)
    if urlsplit(url).scheme == "file" and not (path := Path(path_of_url(url))).exists():
        raise usage(f"Splashdeck was installed from {path}, which is no longer there.", _AGAIN)
    if vcs := origin.get("vcs_info"):
        url = f"{vcs['vcs']}+{url}" + (f"@{revision}" if (revision := vcs.get("requested_revision")) else "")
    return f"{url}#subdirectory={inner}" if (inner := origin.get("subdirectory")) else str(url)


def _install_command(
    installer: str, where: Environment, env: Mapping[str, str]
) -> tuple[str, tuple[str, ...], dict[str, str]]:
    """Its name for the user, its words, and its variables."""
    if (where.prefix / "pipx_metadata.json").is_file() and (pipx := which("pipx", env.get("PATH"))):
        # `pipx upgrade` would link the command anew, into a folder that it has not noted.
        return "pipx", (pipx, "runpip", where.prefix.name, "install"), {"PIPX_HOME": str(where.prefix.parent.parent)}
    if installer == "uv":
        return "uv pip", (_find("uv", env), "pip", "install", "--python", str(where.python)), {}
    for_user = ("--user",) if where.packages == Path(site.getusersitepackages()) else ()
    return "pip", (str(where.python), "-P", "-m", "pip", "install", *for_user), {}


def _of_uv_tool(receipt: Path, source: str, env: Mapping[str, str]) -> Upgrade:
    """uv goes by its receipt, which also has the extras, the added packages and the constraints."""
    tool = tomllib.loads(receipt.read_text(encoding="utf-8"))["tool"]
    own = next((one for one in tool["requirements"] if isinstance(one, dict) and one["name"] == NAME), {})
    if own.keys().isdisjoint(("git", "directory", "path", "url")):
        raise usage(f"{receipt} names no source for Splashdeck, so uv would look for it on an index.", _AGAIN)
    commands = Path(tool["entrypoints"][0]["install-path"]).parent
    folders = {"UV_TOOL_DIR": str(receipt.parent.parent), "UV_TOOL_BIN_DIR": str(commands)}
    command = (_find("uv", env), "tool", "upgrade", receipt.parent.name, "--reinstall-package", NAME)
    return Upgrade("uv tool", source, command, folders)


def _extras(found: importlib.metadata.Distribution, where: Environment) -> str:
    """pip keeps no note of them, so take those whose packages are all there. One for some platforms only is no sign."""
    needs: dict[str, list[str]] = {}
    for line in found.requires or ():
        if need := re.fullmatch(r"""([\w.-]+)[^;]*;\s*extra\s*==\s*["']([\w.-]+)["']""", line):
            needs.setdefault(need[2], []).append(need[1])

    def is_there(name: str) -> bool:
        return any(True for _ in importlib.metadata.distributions(name=name, path=[str(where.packages)]))

    extras = [extra for extra, names in needs.items() if all(map(is_there, names))]
    return f"[{','.join(extras)}]" if extras else ""


def _find(program: str, env: Mapping[str, str]) -> str:
    if not (path := which(program, env.get("PATH"))):
        raise blocked(f"Splashdeck was installed by {program}, which was not found.", "Put its folder on PATH.")
    return path
