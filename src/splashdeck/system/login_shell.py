"""The PATH that the user's own terminal has, which a service or a desktop launcher lacks."""

import asyncio
import contextlib
import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path

from splashdeck.model.problems import DeckError
from splashdeck.system.executables import which
from splashdeck.system.processes import Supervisor

TIMEOUT_SECONDS = 4
# Plain words and semicolons mean the same in sh, fish and csh. `printenv` joins fish's list with colons.
_QUESTION = "echo; echo splashdeck-path-begins; /usr/bin/printenv PATH; echo splashdeck-path-ends"
_ANSWER = re.compile(r"splashdeck-path-begins\r?\n(.*?)\r?\n[^\n]*splashdeck-path-ends", re.DOTALL)


if sys.platform == "win32":
    import winreg

    LOGIN_OPTIONS: tuple[str, ...] = ()
    _STORED = (
        (winreg.HKEY_LOCAL_MACHINE, r"SYSTEM\CurrentControlSet\Control\Session Manager\Environment"),
        (winreg.HKEY_CURRENT_USER, "Environment"),
    )

    def shell_of(env: Mapping[str, str]) -> str:
        found = (which(name, env.get("PATH")) for name in ("pwsh", "powershell"))
        return next(filter(None, found), None) or env.get("COMSPEC") or "cmd"

    async def login_path(supervisor: Supervisor, env: Mapping[str, str]) -> list[str] | None:
        """A new terminal gets its PATH from the registry, which is where installers add to it."""
        folders = []
        for hive, name in _STORED:
            with contextlib.suppress(OSError), winreg.OpenKey(hive, name) as key:
                folders += winreg.ExpandEnvironmentStrings(winreg.QueryValueEx(key, "Path")[0]).split(os.pathsep)
        return list(dict.fromkeys(filter(None, folders))) or None

else:
    import pwd

    LOGIN_OPTIONS: tuple[str, ...] = ("-l",)

    def shell_of(env: Mapping[str, str]) -> str:
        try:
            return env.get("SHELL") or pwd.getpwuid(os.getuid()).pw_shell or "/bin/sh"
        except KeyError:
            return "/bin/sh"

    async def login_path(supervisor: Supervisor, env: Mapping[str, str]) -> list[str] | None:
        """None if the shell gives no answer in time."""
        shell = which(shell_of(env))
        if shell is None:
            return None
        # Version managers such as nvm live in the rc file, which only an interactive shell reads, and which
        # Bash skips as a login shell unless a profile loads it.
        ways = [["-i", "-l"], ["-i"]] if Path(shell).name == "bash" else [["-i", "-l"]]
        answers = await asyncio.gather(*(_ask(supervisor, [shell, *flags, "-c", _QUESTION], env) for flags in ways))
        folders = [folder for answer in answers for folder in answer.split(os.pathsep) if folder]
        return list(dict.fromkeys(folders)) or None


async def _ask(supervisor: Supervisor, argv: list[str], env: Mapping[str, str]) -> str:
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            finished = await supervisor.run(argv, Path("/"), env)
    except (TimeoutError, DeckError):
        return ""
    found = _ANSWER.search(finished.output)
    return found[1] if found else ""
